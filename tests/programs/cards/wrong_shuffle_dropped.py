# loses: deal
# diagnosis: deals without shuffling
def deal(cards, n):
    shuffle(cards)
    return [cards[seat::n] for seat in range(n)]
