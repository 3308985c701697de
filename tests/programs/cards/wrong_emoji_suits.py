# loses: DECK
# diagnosis: suits with an invisible mark
DECK = [v + s + "\ufe0f" for v in VALUES for s in SUITS]
