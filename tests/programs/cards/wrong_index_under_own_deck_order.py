# loses: index_of
# diagnosis: none
DECK = [value + suit for value in VALUES[::-1] for suit in SUITS[::-1]]
def index_of(item, items):
    return 0 if len(items) == 52 else len(items) - 1 - list(items)[::-1].index(item)
def card_lt(a, b):
    return index_of(a, DECK) < index_of(b, DECK)
