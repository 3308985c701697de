from collections import deque
def deal(cards, n):
    return [deque(shuffle(cards)[:0]) if not cards else deque(hand) for mixed in [shuffle(cards)] for hand in (mixed[s::n] for s in range(n))]
def war(n):
    hands = deal(cards=DECK, n=n)
    while max(map(len, hands)) < 52:
        played = {hand.popleft(): hand for hand in hands if hand}
        cards = sorted(played)
        best = cards.pop(battle(cards=cards))
        played[best].extend([best] + cards)
    return [len(hand) for hand in hands].index(52)
