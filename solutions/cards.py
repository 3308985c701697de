"""Accumulating cards, and the game of War.

card   a string, value then suit: "10♥"
deck   a list of all 52 cards
hand   a list of cards, whose first card is its top
trick  the cards played in one turn, one by each player who has any

Wherever you are to return a list, a tuple or a deque will do as well.
Fill in `DECK`, replace each `raise NotImplementedError` with your code, then
check your work.

>>> len(DECK)
52
>>> "10♥" in DECK
True
"""

import random

# ---- Given code: both are in order, highest first ----

SUITS = ("♠", "♥", "♦", "♣")
VALUES = ("A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2")

# ---- Your code ----

DECK: list[str] = [value + suit for value in VALUES for suit in SUITS]
"""The 52 cards, each once, in any order.

Compute them from `SUITS` and `VALUES`, with a loop, a comprehension or a
fold (`reduce`). Typing out the cards loses points.
"""


def index_of(item: object, items: list[str] | tuple[str, ...]) -> int:
    """Return the first position of `item` in `items`, counting from 0.

    What happens when `item` is missing is up to you.

    >>> index_of("Q", ["A", "K", "Q", "J"])
    2
    >>> index_of("2♣", ["9♦", "2♣", "2♣"])
    1
    >>> index_of("A", ["A", "K"])
    0
    >>> index_of("K", ["A", "K"])
    1
    """
    for position, candidate in enumerate(items):
        if candidate == item:
            return position
    raise ValueError(f"{item} is not among the items")


def card_lt(a: str, b: str) -> bool:
    """Return `True` if card `b` is higher than card `a`, else `False`.

    Values decide, in the order of `VALUES`. Between equal values, suits
    decide, in the order of `SUITS`. No card is higher than itself.

    >>> card_lt("9♠", "10♣")
    True
    >>> card_lt("K♠", "K♥")
    False
    >>> card_lt("7♦", "7♦")
    False
    >>> card_lt("K♥", "K♠")
    True
    >>> card_lt("K♠", "A♠")
    True
    """
    value_a = a[:-1]
    value_b = b[:-1]
    suit_a = a[-1]
    suit_b = b[-1]
    if value_a == value_b:
        return index_of(suit_b, SUITS) < index_of(suit_a, SUITS)
    return index_of(value_b, VALUES) < index_of(value_a, VALUES)


def shuffle(cards: list[str]) -> list[str]:
    """Return a new list of the same cards in random order.

    Leave `cards` as it was. There may be any number of different cards, even
    none. With fewer than two, you may return `cards` itself.

    Two ways that work: pair each card with a random number (its tag) and sort
    by the tags, or move randomly picked cards one by one to a new list (the
    accumulator). Tied tags favour the old order, so draw tags from a very
    large range. Letting `random.shuffle` or `random.sample` order the whole
    list loses points.

    No order may be clearly favoured. In 3,000 shuffles of three cards, each of
    the six orders must come up 11% to 23% of the time. In 1,000 shuffles of a
    deck, no card may land in one position, or straight after one other card,
    over 10% of the time, and no two of them may have the same 26 cards on top.
    So a cut is no shuffle.

    >>> hand = ["A♠", "K♠", "Q♠"]
    >>> sorted(shuffle(hand))
    ['A♠', 'K♠', 'Q♠']
    >>> hand
    ['A♠', 'K♠', 'Q♠']
    >>> shuffle(DECK) == shuffle(DECK)
    False
    """
    remaining = list(cards)
    shuffled = []
    while len(remaining) > 0:
        position = random.randrange(len(remaining))
        shuffled.append(remaining.pop(position))
    return shuffled


def deal(cards: list[str], n: int) -> list[list[str]]:
    """Shuffle the cards, by any means, and deal them into a list of `n` hands.

    `n` is at least 1. Each card goes to exactly one hand, and the hands' sizes
    differ by at most one, so some hands may be empty. Which hands get the
    extra cards is up to you. Leave `cards` as it was.

    Mix the whole deck as well as `shuffle` must: a cut is not enough. In 200
    deals of a deck to two players, the same hands may not come up twice, and
    any two cards must sometimes share a hand and sometimes not.

    >>> sorted([len(hand) for hand in deal(DECK, 3)])
    [17, 17, 18]
    >>> sorted([list(hand) for hand in deal(["A♠", "2♣"], 3)])
    [[], ['2♣'], ['A♠']]
    """
    remaining = shuffle(cards)
    hands = []
    for seat in range(n):
        hands_left = n - seat
        size = len(remaining) // hands_left
        hands.append(remaining[:size])
        remaining = remaining[size:]
    return hands


def battle(cards: list[str]) -> int:
    """Return the position of the highest of one or more cards.

    Leave `cards` as it was.

    >>> battle(["9♠", "K♦", "10♥"])
    1
    >>> battle(["2♣"])
    0
    >>> battle(["K♦", "9♠", "10♥"])
    0
    >>> trick = ["K♦", "K♠"]
    >>> battle(trick)
    1
    >>> trick
    ['K♦', 'K♠']
    """
    best = 0
    for position, card in enumerate(cards):
        if card_lt(cards[best], card):
            best = position
    return best


def war(n: int) -> int:
    """Play War with `n` players, and return the position of the winner's hand.

    `n` is from 2 to 52. Get the hands from `deal(DECK, n)`. In each trick,
    everyone who has cards plays their top card. Settle the trick with one call
    of `battle` on a list of exactly those cards, in any order. The trick's
    winner puts all its cards under their own hand. Whoever ends up with every
    card wins the game. Players keep their positions when others drop out.

    Beware: if tricks are always picked up in seat order, the same cards keep
    meeting and the game almost never ends. Pick them up in any order that lets
    it end: a random one always does. Do not give up on a long game: it must
    be able to go on for 6,000 tricks.

    Here is one trick between two players. Player 1 takes it with the king:

        before: ["2♣", "A♠"]  and  ["K♥", "5♦"]
        after:  ["A♠"]        and  ["5♦", "2♣", "K♥"] or ["5♦", "K♥", "2♣"]

    With 52 players, each has one card, so the first trick ends the game:

    >>> war(52) in range(52)
    True
    """
    hands = deal(DECK, n)
    seats = list(range(n))
    while len(seats) > 1:
        trick = []
        for seat in seats:
            trick.append(hands[seat].pop(0))
        winner = seats[battle(trick)]
        hands[winner].extend(shuffle(trick))
        seats = [seat for seat in seats if len(hands[seat]) > 0]
    return seats[0]


# ---- Given code: there is nothing to change below ----


def play_lab() -> None:
    """Given: show how a game of three players begins, then run your `war`."""
    import sys

    hands = deal(DECK, 3)
    for seat, hand in enumerate(hands):
        print(f"Player {seat} is dealt {len(hand)} cards:", *hand)
    print("Their game would begin like this:")
    for turn in range(10):
        trick = [hand[turn] for hand in hands]
        print(f"Trick {turn + 1}:", *trick, f"- player {battle(trick)} wins")

    print("\nNow your war plays five whole games, each with a new deal.")
    print("If no winner appears, it is going in circles, and you can stop it.")
    sys.setrecursionlimit(20_000)  # In case your war calls itself.
    for game in range(1, 6):
        print(f"Game {game}: player {war(3)} ends up with every card.")


def next_exercise() -> str:
    """Given: the name of the first exercise still to write, if any."""
    from inspect import getsource, isfunction

    if not DECK:
        return "DECK"
    for exercise in (index_of, card_lt, shuffle, deal, battle, war):
        if isfunction(exercise):
            before_return = getsource(exercise).split("  return")[0]
            if "\n    raise NotImplementedError" in before_return:
                return exercise.__name__
    return ""


if __name__ == "__main__":
    import io
    import sys

    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every console can show a suit.
        sys.stdout.reconfigure(errors="replace")
    if next_exercise() == "DECK":
        print("Next, write DECK.")
        print("Replace its empty list with the 52 cards.")
    elif next_exercise():
        print(f"Next, write {next_exercise()}.")
        print("Replace its line `raise NotImplementedError` with your code.")
    else:
        play_lab()
