# loses: shuffle
# diagnosis: shuffle favours some orders
def shuffle(cards):
    return sorted(cards, key=lambda c: random.randint(0, 1))
