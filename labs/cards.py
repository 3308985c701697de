"""Accumulating cards, and the game of War.

card   a string, value then suit: "10♥"
deck   a list of all 52 cards
hand   a list of cards, whose first card is its top
trick  the cards played in one turn, one by each player who has any

Wherever you are to return a list, a tuple or a deque will do as well.
Fill in `DECK`, replace each `raise NotImplementedError` with your code, then
check your work.

>>> len(DECK), len(set(DECK))
(52, 52)
>>> "10♥" in DECK
True
"""

import random
from typing import Any

# ---- Given code: both are in order, highest first ----

SUITS = ("♠", "♥", "♦", "♣")
VALUES = ("A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2")

# ---- Your code ----

DECK: list[str] = []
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
    """
    raise NotImplementedError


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
    """
    raise NotImplementedError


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

    This shuffles 200 times, and counts the different orders that came up:

    >>> len({tuple(shuffle(["A♠", "K♠", "Q♠"])) for turn in range(200)})
    6
    """
    raise NotImplementedError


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
    raise NotImplementedError


def battle(cards: list[str]) -> int:
    """Return the position of the highest of one or more cards.

    Leave `cards` as it was.

    >>> battle(["9♠", "K♦", "10♥"])
    1
    >>> battle(["2♣"])
    0
    """
    raise NotImplementedError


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

    Here the given `scripted` makes `deal` give each player a whole suit, in
    the same order. Player 2 has the spades, and takes every trick.

    >>> pile = sorted(DECK)
    >>> hands = [[card for card in pile if suit in card] for suit in "♥♦♠♣"]
    >>> scripted(war, 4, deal=[hands], quiet=True)
    2
    """
    raise NotImplementedError


# ---- Given code: there is nothing to change below ----


def scripted(
    function: Any, *arguments: Any, quiet: bool = False, **script: Any
) -> Any:
    """Given: call a function, with a script for the functions that it uses.

    `scripted(f, 7, input=["yes", "no"])` calls `f(7)`, and returns its result.
    Meanwhile the first `input()` in this file gives "yes", and the next gives
    "no". Any function of this file can be scripted in the same way, and each
    answer leaves its list when it is used. `quiet=True` hides what is printed.
    """
    import io
    import sys
    from contextlib import redirect_stdout, suppress

    def stand_in_for(name: str) -> Any:
        def next_answer(*ignored: Any) -> Any:
            if not script[name]:
                raise RuntimeError(f"the script for {name} has run out")
            return script[name].pop(0)

        return next_answer

    names = globals()  # Every name in this file, with what it stands for.
    before = names.copy()
    for name in script:
        names[name] = stand_in_for(name)
    try:
        screen = io.StringIO() if quiet else sys.stdout
        with redirect_stdout(screen), suppress(SystemExit):
            return function(*arguments)
    finally:
        for name in script:
            if name in before:
                names[name] = before[name]
            else:
                del names[name]


def play_lab() -> None:
    """Given: run your `war` with three players, and report on the tricks."""
    import sys

    your_deal, your_battle = deal, battle
    owner: dict[str, int] = {}  # By the rules, which player holds each card.
    tricks = 0

    def watched_deal(cards: list[str], n: int) -> list[list[str]]:
        hands = your_deal(cards, n)
        for seat, hand in enumerate(hands):
            owner.update(dict.fromkeys(hand, seat))
            print(f"Player {seat} is dealt {len(hand)} cards:", *hand)
        print("Each trick shows the cards played and who takes them.")
        print("Last come the numbers of cards that players 0, 1 and 2 hold.")
        return hands

    def watched_battle(cards: list[str]) -> int:
        nonlocal tricks
        tricks += 1
        if tricks > 15_000:
            sys.exit(
                "Stopped after 15,000 tricks: this game is going in circles."
            )
        best = your_battle(cards)
        if cards[best] in owner:
            report(cards, owner[cards[best]])
        return best

    def report(cards: list[str], winner: int) -> None:
        playing = set(owner.values())
        owner.update(dict.fromkeys(cards, winner))
        seats = list(owner.values())
        out = sorted(playing - set(seats))
        if tricks <= 20 or tricks % 50 == 0 or out:
            played = " ".join(f"{card:>3}" for card in cards)
            held = ", ".join(str(seats.count(seat)) for seat in range(3))
            print(f"Trick {tricks:>4}: {played:<11}", end="  ")
            print(f"player {winner} takes it  cards held: {held}")
        for seat in out:
            print(f"Player {seat} has no cards left, and is out.")
        if tricks == 20:
            print("From here on: every 50th trick, and each player's last.")

    sys.setrecursionlimit(20_000)  # A recursive war needs a frame a trick.
    globals().update(deal=watched_deal, battle=watched_battle)
    try:
        winner = war(3)
    finally:
        globals().update(deal=your_deal, battle=your_battle)
    print(f"Player {winner} wins after {tricks} tricks.")


def is_unwritten(function: Any) -> bool:
    """Given: whether a function can end only in `NotImplementedError`."""
    import dis
    from types import FunctionType

    if not isinstance(function, FunctionType):
        return False
    steps = [*dis.get_instructions(function)]
    raises = any(step.argval == "NotImplementedError" for step in steps)
    returns = any(step.opname.startswith("RETURN") for step in steps)
    return raises and not returns


def run_lab() -> None:
    """Given: say what to write next or, once all is written, play."""
    import traceback

    if not DECK:
        print("Next, write DECK. Replace its empty list with the 52 cards.")
        return
    advice = "Replace its line `raise NotImplementedError` with your code."
    for name, value in globals().items():
        if is_unwritten(value):
            print(f"Next, write {name}. {advice}")
            return
    try:
        play_lab()
    except NotImplementedError as error:
        name = traceback.extract_tb(error.__traceback__)[-1].name
        print(f"Next, finish {name}. {advice}")


if __name__ == "__main__":
    import io
    import sys

    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every console can show a suit.
        sys.stdout.reconfigure(errors="replace")
    run_lab()
