# loses: DECK
# diagnosis: deck has values of its own
DECK = [v + s for v in ["A", "K", "Q", "J", *map(str, range(1, 11))] for s in SUITS]
