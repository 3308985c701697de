# loses: war
# diagnosis: war gives up on a long game
from collections import deque
def deal(cards, n):
    mixed = shuffle(cards)
    return [deque(mixed[seat::n]) for seat in range(n)]
def war(n, hands=None, patience=len(DECK) * 40):
    hands = hands or deal(DECK, n)
    played = {hand.popleft(): seat for seat, hand in enumerate(hands) if hand}
    trick = sorted(played, key=DECK.index)
    winner = played[trick[battle(trick)]]
    hands[winner].extend(trick)
    if len(hands[winner]) == 52 or not patience:
        return winner
    return war(n, hands, patience - 1)
