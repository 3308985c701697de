# loses: deal
# diagnosis: deal mixes too little
def deal(cards, n):
    cut = random.randrange(len(cards) or 1)
    pile = cards[cut:] + cards[:cut]
    return shuffle([pile[len(pile) * hand // n : len(pile) * (hand + 1) // n] for hand in range(n)])
