# loses: shuffle
# diagnosis: shuffle keeps neighbours together
def riffle(pile):
    sides = [random.randrange(2) for _ in pile]
    packets = [pile[: sides.count(0)], pile[sides.count(0) :]]
    return [packets[side].pop(0) for side in sides]
def shuffle(cards):
    pile = list(cards)
    for _ in range(2):
        cut = random.randrange(len(pile) or 1)
        pile = riffle(pile[cut:] + pile[:cut])
    cut = random.randrange(len(pile) or 1)
    return pile[cut:] + pile[:cut]
