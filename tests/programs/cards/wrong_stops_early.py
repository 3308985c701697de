# loses: shuffle
# diagnosis: shuffle stops a step early
def shuffle(cards):
    cards = list(cards)
    for i in range(len(cards) - 1, 1, -1):
        j = random.randint(0, i)
        cards[i], cards[j] = cards[j], cards[i]
    return cards
