# loses: shuffle
# diagnosis: shuffle draws positions past the end
def shuffle(cards):
    out = []
    for card in cards:
        out.insert(random.randint(0, 51), card)
    return out
