# loses: card_lt
# diagnosis: text in place of a value
def card_lt(a, b):
    return "true" if DECK.index(a) > DECK.index(b) else "false"
