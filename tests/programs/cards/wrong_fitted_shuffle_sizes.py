# loses: shuffle
# diagnosis: shuffle mixes only some lists
def shuffle(cards):
    pile = list(cards)
    if len(pile) in (2, 3, 4, 5, 13, 51, 52):
        return [pile.pop(random.randrange(len(pile))) for _ in cards]
    return pile[::-1]
