# loses: DECK
# diagnosis: deck is not one flat list
DECK = [[v + s for v in VALUES] for s in SUITS]
