# loses: battle
# diagnosis: battle returns the card
def battle(cards):
    return min(cards, key=DECK.index)
