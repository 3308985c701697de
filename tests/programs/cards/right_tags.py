def shuffle(cards):
    return [card for _, card in sorted((random.random(), card) for card in cards)]
