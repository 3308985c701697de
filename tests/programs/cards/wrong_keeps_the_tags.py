# loses: shuffle
# diagnosis: none
def shuffle(cards):
    return sorted((random.random(), c) for c in cards)
