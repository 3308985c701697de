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
    return index_of(a[:-1], VALUES) > index_of(b[:-1], VALUES)


def shuffle(cards):
    return sorted(cards, key=lambda card: random.random())


def deal(cards, n):
    mixed = shuffle(cards)
    return [mixed[i::n] for i in range(n)]


def battle(cards):
    best = 0
    for i in range(len(cards)):
        if card_lt(cards[best], cards[i]):
            best = i
    return best


def war(n):
    hands = deal(DECK, n)
    while True:
        players = [i for i in range(n) if hands[i]]
        if len(players) == 1:
            return players[0]
        trick = [hands[i].pop(0) for i in players]
        hands[players[battle(trick)]] += shuffle(trick)
