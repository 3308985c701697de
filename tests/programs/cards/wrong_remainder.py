# loses: deal
# diagnosis: left-over cards are dropped
def deal(cards, n):
    cards, size = shuffle(cards), len(cards) // n
    return [cards[seat * size : (seat + 1) * size] for seat in range(n)]
