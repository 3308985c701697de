# note: VALUES is given
VALUES = ("A", "K")
DECK = tuple(v + s for v in VALUES for s in SUITS)
