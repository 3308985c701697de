# loses: DECK
# diagnosis: unknown name
DECK = []
for suit in SUITS:
    DECK.append(value + suit)
