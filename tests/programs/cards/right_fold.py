from functools import reduce
DECK = reduce(lambda deck, suit: deck + [value + suit for value in VALUES], SUITS, [])
