# loses: card_lt
# diagnosis: a card is below itself
def card_lt(a, b):
    return DECK.index(a) >= DECK.index(b)
