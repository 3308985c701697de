# loses: deal
# diagnosis: deal mixes too little
def deal(cards, n):
    pile = [card for start in range(0, len(cards), n) for card in shuffle(cards[start : start + n])]
    return [pile[hand::n] for hand in range(n)]
