# loses: card_lt
# diagnosis: reads the value from one character
def card_lt(a, b):
    return (VALUES.index(a[0]), SUITS.index(a[1])) > (VALUES.index(b[0]), SUITS.index(b[1]))
