from functools import reduce

DECK = reduce(lambda acc, suit: acc + tuple(map(lambda v: v + suit, VALUES)), SUITS, ())
