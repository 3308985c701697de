# A made-up submission.
import random

SUITS = ("♠", "♥", "♦", "♣")
VALUES = ("A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2")
DECK = [value + suit for value in VALUES for suit in SUITS]


def index_of(item, items):
    for i in range(len(items)):
        if items[i] == item:
            return i


def card_lt(a, b):
    if a[:-1] == b[:-1]:
        return index_of(a[-1], SUITS) > index_of(b[-1], SUITS)
    return a[:-1] < b[:-1]


def shuffle(cards):
    return sorted(cards, key=lambda card: random.random())
