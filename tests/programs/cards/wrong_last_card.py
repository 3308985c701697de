# loses: battle
# diagnosis: none
def battle(cards):
    return cards[-1]
