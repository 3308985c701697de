# loses: shuffle
# diagnosis: lets the library shuffle
from random import shuffle as mix
def shuffle(cards):
    cards = list(cards)
    mix(cards)
    return cards
