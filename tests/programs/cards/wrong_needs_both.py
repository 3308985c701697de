# loses: card_lt
# diagnosis: needs a lower value and a lower suit
def card_lt(a, b):
    return VALUES.index(a[:-1]) > VALUES.index(b[:-1]) and SUITS.index(a[-1]) > SUITS.index(b[-1])
