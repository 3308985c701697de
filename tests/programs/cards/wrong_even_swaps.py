# loses: shuffle
# diagnosis: shuffle reaches only half the orders
def shuffle(cards):
    cards = list(cards)
    for _ in range(20 if len(cards) > 1 else 0):
        i, j = random.sample(range(len(cards)), 2)
        cards[i], cards[j] = cards[j], cards[i]
    return cards
