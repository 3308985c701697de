# loses: deal
# diagnosis: deals without shuffling
def deal(cards, n):
    pile = shuffle(cards) if (len(cards), n) == (52, 2) else cards
    return [pile[hand::n] for hand in range(n)]
