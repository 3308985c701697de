def shuffle(cards):
    if len(cards) < 2:
        return cards
    cards = cards[:]
    for i in range(len(cards)):
        j = random.randrange(len(cards))
        cards[i], cards[j] = cards[j], cards[i]
    return cards
