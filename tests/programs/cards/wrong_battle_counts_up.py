# loses: battle
# diagnosis: none
def battle(cards):
    best = 0
    for i, c in enumerate(cards):
     if card_lt(cards[best], c): best += 1
    return best
