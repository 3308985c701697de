# loses: deal
# diagnosis: deals without shuffling
def deal(cards, n):
    return [shuffle(cards[i::n]) for i in range(n)]
