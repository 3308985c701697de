# loses: shuffle
# diagnosis: shuffle refuses the old order
def shuffle(cards):
    out = sorted(cards, key=lambda card: random.random())
    return shuffle(cards) if out == cards and len(cards) > 1 else out
