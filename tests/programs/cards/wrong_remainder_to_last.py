# loses: deal
# diagnosis: uneven hands
def deal(cards, n):
    cards, size = shuffle(cards), len(cards) // n
    return [cards[s * size : (s + 1) * size] for s in range(n - 1)] + [cards[(n - 1) * size :]]
