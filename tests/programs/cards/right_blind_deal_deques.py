from collections import deque
from itertools import cycle


def deal(cards, n):
    hands = tuple(deque() for _ in range(n))
    for hand, card in zip(cycle(hands), random.sample(cards, len(cards))):
        hand.appendleft(card)
    return hands
