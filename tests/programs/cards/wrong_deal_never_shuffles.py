# loses: deal
# diagnosis: deals without shuffling
def deal(cards, n):
    return [cards[i::n] for i in range(n)]
