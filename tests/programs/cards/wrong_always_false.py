# loses: card_lt
# diagnosis: none
# score: 0
def card_lt(a, b):
    return False
