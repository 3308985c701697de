# loses: deal
# diagnosis: deal mixes too little
def riffle(pile):
    sides = [random.randrange(2) for _ in pile]
    packets = [pile[: sides.count(0)], pile[sides.count(0) :]]
    return [packets[side].pop(0) for side in sides]
def deal(cards, n):
    pile = riffle(list(cards))
    return [pile[hand::n] for hand in range(n)]
