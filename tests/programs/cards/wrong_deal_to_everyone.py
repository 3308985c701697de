# loses: deal
# diagnosis: every hand gets every card
def deal(cards, n):
    mixed = shuffle(cards)
    hands = [[] for i in range(n)]
    for c in mixed:
     for h in hands: h.append(c)
    return hands
