# loses: card_lt
# diagnosis: none
def card_lt(a, b):
    return SUITS.index(a[-1]) > SUITS.index(b[-1])
