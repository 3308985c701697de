def deal(cards, n):
    pile, hands = list(cards), [[] for _ in range(n)]
    while pile:
        min(hands, key=len).append(pile.pop(random.randrange(len(pile))))
    return hands
