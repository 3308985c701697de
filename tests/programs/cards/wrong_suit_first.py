# loses: card_lt
# diagnosis: lets the suit outrank the value
def card_lt(a, b):
    return (SUITS.index(a[-1]), VALUES.index(a[:-1])) > (SUITS.index(b[-1]), VALUES.index(b[:-1]))
