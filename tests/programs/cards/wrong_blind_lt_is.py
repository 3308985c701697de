# loses: card_lt
# diagnosis: compares with is
def card_lt(a, b):
    if a[:-1] is b[:-1]:
        return SUITS.index(a[-1]) > SUITS.index(b[-1])
    return VALUES.index(a[:-1]) > VALUES.index(b[:-1])
