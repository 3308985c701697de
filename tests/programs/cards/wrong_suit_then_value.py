# loses: DECK
# diagnosis: suit before value
DECK = [s + v for v in VALUES for s in SUITS]
