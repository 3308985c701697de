# loses: shuffle
# diagnosis: shuffle favours some orders
def shuffle(cards):
    return sorted(cards, key=lambda card: random.randrange(len(cards)))
