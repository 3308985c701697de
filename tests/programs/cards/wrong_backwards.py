# loses: card_lt
# diagnosis: compares the wrong way round
def card_lt(a, b):
    return DECK.index(a) < DECK.index(b)
