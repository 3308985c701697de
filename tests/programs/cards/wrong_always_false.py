# loses: card_lt
# diagnosis: never uses a parameter
# score: 0
def card_lt(a, b):
    return False
