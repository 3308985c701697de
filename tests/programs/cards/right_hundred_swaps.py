def shuffle(cards):
    cards = list(cards)
    for _ in range(100 if cards else 0):
        i, j = random.randrange(len(cards)), random.randrange(len(cards))
        cards[i], cards[j] = cards[j], cards[i]
    return cards
