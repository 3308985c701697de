# loses: war
# diagnosis: war does not use deal and battle
# score: 0
def war(n):
    return ["A♠" in hand for hand in deal(DECK, n)].index(True)
