# note: wrong encoding
SUITS = ("?", "?", "?", "?")
DECK = [v + s for v in VALUES for s in SUITS]
