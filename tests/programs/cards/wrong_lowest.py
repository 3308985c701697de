# loses: battle
# diagnosis: battle finds the lowest card
def battle(cards):
    return cards.index(max(cards, key=DECK.index))
