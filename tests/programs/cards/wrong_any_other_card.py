# loses: card_lt
# diagnosis: none
def card_lt(a, b):
    return a != b
