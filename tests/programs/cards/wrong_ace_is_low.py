# loses: card_lt
# diagnosis: none
def card_lt(a, b):
    V = "A 2 3 4 5 6 7 8 9 10 J Q K".split()
    return (V.index(a[:-1]), -SUITS.index(a[-1])) < (V.index(b[:-1]), -SUITS.index(b[-1]))
