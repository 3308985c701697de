# loses: deal
# diagnosis: hands overlap
def deal(cards, n):
    cards = shuffle(cards)
    return [cards[seat : seat + len(cards) // n] for seat in range(n)]
