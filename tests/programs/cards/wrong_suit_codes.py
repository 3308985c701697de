# loses: card_lt
# diagnosis: compares suits as text
def card_lt(a, b):
    return (VALUES.index(a[:-1]), a[-1]) > (VALUES.index(b[:-1]), b[-1])
