# loses: deal
# diagnosis: answers follow a pattern
import itertools
CUTS = itertools.cycle(range(9))
def deal(cards, n):
    cut = next(CUTS)
    pile = cards[cut:] + cards[:cut]
    return [pile[len(pile) * hand // n : len(pile) * (hand + 1) // n] for hand in range(n)]
