def riffle(pile):
    sides = [random.randrange(2) for _ in pile]
    packets = [pile[: sides.count(0)], pile[sides.count(0) :]]
    return [packets[side].pop(0) for side in sides]
def shuffle(cards):
    pile = list(cards)
    for _ in range(7):
        pile = riffle(pile)
    return pile
