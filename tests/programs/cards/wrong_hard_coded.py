# loses: shuffle
# diagnosis: assumes 52 cards
def shuffle(cards):
    left = list(cards)
    return [left.pop(random.randrange(size)) for size in range(52, 0, -1)]
