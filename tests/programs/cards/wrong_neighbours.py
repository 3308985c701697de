# loses: battle
# diagnosis: battle compares only neighbours
def battle(cards):
    best = 0
    for at in range(1, len(cards)):
        if card_lt(cards[at - 1], cards[at]):
            best = at
    return best
