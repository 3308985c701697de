def deal(cards, n):
    seats = shuffle([turn % n for turn in range(len(cards))])
    return [[card for card, at in zip(cards, seats) if at == seat] for seat in range(n)]
