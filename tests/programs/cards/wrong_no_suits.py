# loses: card_lt
# diagnosis: ignores suits
def card_lt(a, b):
    return VALUES.index(a[:-1]) > VALUES.index(b[:-1])
