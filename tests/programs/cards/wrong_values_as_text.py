# loses: card_lt
# diagnosis: compares values as text
def card_lt(a, b):
    return (a[:-1], -SUITS.index(a[-1])) < (b[:-1], -SUITS.index(b[-1]))
