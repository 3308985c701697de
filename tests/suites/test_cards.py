"""The checks for lab 2."""

import ast
import random
from collections import Counter, deque
from contextlib import suppress
from itertools import permutations

from gamelabs.suite import Failure, Mistake, Suite, show

SUITS = ("♠", "♥", "♦", "♣")
VALUES = ("A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2")

suite = Suite("Accumulating cards", order=2, given={"SUITS": SUITS, "VALUES": VALUES})

# Every card, highest first. It is the table behind all the checks and stand-ins.
CARDS = """
    A♠ A♥ A♦ A♣ K♠ K♥ K♦ K♣ Q♠ Q♥ Q♦ Q♣ J♠ J♥ J♦ J♣ 10♠ 10♥ 10♦ 10♣ 9♠ 9♥ 9♦ 9♣ 8♠ 8♥ 8♦ 8♣
    7♠ 7♥ 7♦ 7♣ 6♠ 6♥ 6♦ 6♣ 5♠ 5♥ 5♦ 5♣ 4♠ 4♥ 4♦ 4♣ 3♠ 3♥ 3♦ 3♣ 2♠ 2♥ 2♦ 2♣
""".split()  # noqa: SIM905
PLACE = {card: place for place, card in enumerate(CARDS)}
SPADES = CARDS[::4]

CHANGES_ARGUMENT = Mistake(
    "changes its argument",
    "The caller still needs that list. `other = cards` does not copy it: what does?",
)


def expect_unchanged(calls):
    for call in calls:
        if call.changed_args:
            call.fail(f"left its argument as {show(call.changed_args[0])}.", CHANGES_ARGUMENT)


def same_cards(got, cards):
    return sorted(got) == sorted(cards)


# ---- DECK ----

OTHER_VALUES = Mistake(
    "deck has values of its own",
    "Take every value from VALUES as it stands. The ace is A, and the ten is 10.",
)
HIDDEN_MARK = Mistake(
    "suits with an invisible mark",
    "A suit that is pasted as an emoji brings an invisible character with it. Use SUITS.",
)
SUIT_BEFORE_VALUE = Mistake("suit before value", 'A card is written value first: "10♥".')
NESTED_DECK = Mistake(
    "deck is not one flat list", "Each item should be one card as one string, not a list or a pair."
)
TYPED_OUT = Mistake(
    "deck typed out", "Every value goes with every suit. Let Python do the pairing for you."
)

deck = suite.exercise(
    "DECK",
    stand_in=CARDS,
    hints=[
        "A card is a value joined to a suit, and `+` joins two strings.",
        "For one value, how would you make its four cards? Now do that for each value.",
        "One loop inside another visits every pair. Collect the cards in one flat list.",
    ],
)


@deck.check(points=2)
def test_deck_has_every_card_once(lab):
    """The deck holds each of the 52 cards once."""
    read = lab.read("DECK")
    cards = read.returns_a(list[str], {NESTED_DECK: type(read.value) is list})
    for card in cards:
        if card not in PLACE:
            suspects = {
                HIDDEN_MARK: card.strip("\ufe0e\ufe0f") in PLACE,
                SUIT_BEFORE_VALUE: card[1:] + card[:1] in PLACE,
                OTHER_VALUES: card.endswith(SUITS) and card[:-1].isalnum(),
            }
            read.fail(f'holds {show(card)}, which is not a card such as "10♥".', suspects)
    for card in CARDS:
        if cards.count(card) != 1:
            read.fail(f"holds {show(card)} {cards.count(card)} times, but should hold it once.")


@deck.check(points=1, after=[test_deck_has_every_card_once])
def test_deck_is_computed(lab):
    """The deck is computed, and not typed out."""
    literals = " ".join(str(n.value) for n in ast.walk(lab.source()) if isinstance(n, ast.Constant))
    if sum(card in literals for card in CARDS) < 26:
        return
    # Those cards may be typed out for another purpose, so see whether DECK follows its makings.
    lab.reload(SUITS=SUITS[:1], VALUES=VALUES[:1])
    read = lab.read("DECK")
    if isinstance(read.value, list | tuple | deque) and len(read.value) > 26:
        read.fail("is typed out, but should be computed from SUITS and VALUES.", TYPED_OUT)


# ---- index_of ----

COUNTS_FROM_ONE = Mistake("counts positions from 1", "The first position of a list is 0.")
LAST_MATCH = Mistake(
    "finds the last match", "Your search goes on after it has found the item. Should it?"
)

index_of = suite.exercise(
    "index_of",
    stand_in=lambda item, items: items.index(item),
    hints=[
        "Walk along the items, and keep count of how many you have passed.",
        "`enumerate` gives each item with its position. A `return` ends the loop at once.",
    ],
)


@index_of.check(points=1)
def test_every_position(lab):
    """An item is found wherever it stands."""
    lists = (["10♥"], ["A♠", "K♠"], list(SUITS), list(VALUES), ["10♥", "10", "1"], CARDS, [7, 0])
    rows = [(item, items) for items in lists for item in items]
    for call in lab.call_each("index_of", rows):
        item, items = call.args
        call.returns(items.index(item), {COUNTS_FROM_ONE: call.value == items.index(item) + 1})


@index_of.check(points=1, after=[test_every_position])
def test_first_of_several(lab):
    """Of several matches, the first counts."""
    lab.call("index_of", "2♣", ["2♣", "2♣"]).returns(0, LAST_MATCH)
    lab.call("index_of", "K♦", ["9♥", "K♦", "A♠", "K♦", "K♦"]).returns(1, LAST_MATCH)


# ---- card_lt ----

BACKWARDS = Mistake(
    "compares the wrong way round",
    "SUITS and VALUES are highest first. Does a higher card have a larger or a smaller position?",
)
NEEDS_BOTH = Mistake(
    "needs a lower value and a lower suit",
    "A higher value wins whatever the suits are. When do the suits get a say?",
)
VALUES_AS_TEXT = Mistake(
    "compares values as text",
    'What does Python say about "K" < "A", or "9" < "10"? VALUES has the order that you need.',
)
ONE_CHARACTER = Mistake(
    "reads the value from one character",
    'How long is "10♠"? The suit is always the last character, but the value is all the rest.',
)
SUITS_AS_TEXT = Mistake(
    "compares suits as text",
    "Python orders characters by their codes, which is not the order of SUITS.",
)
SUITS_IGNORED = Mistake("ignores suits", "What settles it when the two values are equal?")
SUIT_FIRST = Mistake(
    "lets the suit outrank the value", "Suits matter only between cards of the same value."
)
BELOW_ITSELF = Mistake("a card is below itself", "Lower is not the same as lower or equal.")

card_lt = suite.exercise(
    "card_lt",
    needs=["DECK", "index_of"],
    stand_in=lambda a, b: PLACE[a] > PLACE[b],
    hints=[
        'Split each card into its value and its suit. Try your way of splitting on "10♥".',
        "A value's position in VALUES says how high it is, and `index_of` finds positions.",
        "There are two cases: the values differ, or they are equal and the suits decide.",
    ],
)

# Close cards come first, since they make the simplest examples.
PAIRS = sorted(permutations(CARDS, 2), key=lambda p: (abs(PLACE[p[0]] - PLACE[p[1]]), -PLACE[p[0]]))


def expect_order(lab, pairs, diagnose):
    def answer(a, b):
        return lab.call("card_lt", a, b).value

    for call in lab.call_each("card_lt", pairs):
        a, b = call.args
        call.returns(PLACE[a] > PLACE[b], lambda: diagnose(answer))


@card_lt.check(points=2)
def test_values_within_a_suit(lab):
    """Within a suit, the higher value wins."""

    def diagnose(answer):
        low, ace = answer("2♠", "3♠"), answer("K♠", "A♠")
        return {
            BACKWARDS: low is False and answer("3♠", "2♠") is True,
            NEEDS_BOTH: low is False and answer("2♥", "3♠") is True,
            VALUES_AS_TEXT: low is True and ace is False,
            ONE_CHARACTER: low is ace is answer("3♠", "4♠") is answer("8♠", "9♠") is True
            and not (answer("9♠", "10♠") is answer("10♠", "J♠") is not answer("10♠", "9♠")),
        }

    expect_order(lab, [(a, b) for a, b in PAIRS if a[-1] == b[-1]], diagnose)


@card_lt.check(points=1)
def test_suits_within_a_value(lab):
    """Between equal values, the higher suit wins."""

    def diagnose(answer):
        suits = list(permutations(SUITS, 2))
        got = [answer("2" + a, "2" + b) for a, b in suits]
        right = [SUITS.index(a) > SUITS.index(b) for a, b in suits]
        return {
            SUITS_IGNORED: got in ([False] * 12, [True] * 12),
            BACKWARDS: got == [not lower for lower in right],
            SUITS_AS_TEXT: got in ([a < b for a, b in suits], [a > b for a, b in suits]),
            ONE_CHARACTER: got == right,
        }

    expect_order(lab, [(a, b) for a, b in PAIRS if a[:-1] == b[:-1]], diagnose)


@card_lt.check(points=1)
def test_value_before_suit(lab):
    """When value and suit both differ, the value decides."""

    def diagnose(answer):
        return {SUIT_FIRST: answer("3♣", "2♠") is True, NEEDS_BOTH: answer("2♠", "A♣") is False}

    expect_order(lab, [(a, b) for a, b in PAIRS if a[-1] != b[-1] and a[:-1] != b[:-1]], diagnose)


@card_lt.check(points=1, after=[test_values_within_a_suit, test_suits_within_a_value])
def test_no_card_is_below_itself(lab):
    """No card is higher than itself."""
    for call in lab.call_each("card_lt", zip(CARDS, CARDS, strict=True)):
        call.returns(False, {BELOW_ITSELF: call.value is True})


# ---- shuffle ----

ONLY_52 = Mistake("assumes 52 cards", "It works on a whole deck only. Ask the list for its length.")
LOSES_CARDS = Mistake(
    "shuffle loses or repeats cards",
    "Can the same card be picked twice, or can one card be written over another?",
)
KEEPS_OLD_CARDS = Mistake(
    "shuffle keeps cards from earlier calls",
    "A list at the top of the file, or in a default such as `done=[]`, is made only once.",
)
NEVER_THE_SAME = Mistake(
    "shuffle refuses the old order", "The old order is as likely as any other in a fair shuffle."
)
EVEN_SWAPS = Mistake(
    "shuffle reaches only half the orders",
    "A fixed number of real swaps can reach only half of all orders. May a swap change nothing?",
)
NOT_RANDOM = Mistake("shuffle is not random", "Where does chance come into it, at each call?")
ONLY_ROTATES = Mistake(
    "shuffle only cuts the deck", "Cutting leaves every card beside the same neighbours."
)
ALWAYS_MOVES = Mistake(
    "shuffle never leaves a card in place",
    "In a fair shuffle, a card sometimes stays where it was. Can yours be swapped with itself?",
)
NEVER_PICKS_LAST = Mistake(
    "shuffle never picks one card",
    "One card always lands in the same place. Can your random position reach both ends?",
)
STOPS_EARLY = Mistake(
    "shuffle stops a step early",
    "Some orders can never come up. Count the steps that your loop takes for three cards.",
)
FIXED_BOUND = Mistake(
    "shuffle draws positions past the end",
    "The order hardly changes. Does the range of your random position follow the list's length?",
)
TIED_TAGS = Mistake(
    "shuffle favours some orders",
    "When two tags tie, sorting settles them the same way each time. How likely is a tie? "
    "If you do not use tags: does every card have the same chance at each step?",
)
TOO_FEW_MOVES = Mistake(
    "shuffle too weak for a deck",
    "This mixes a few cards, but not many. Does every card get its turn to move?",
)
LIBRARY_SHUFFLE = Mistake(
    "lets the library shuffle",
    "Build the order yourself, from single random numbers. The docstring describes two ways.",
)

shuffle = suite.exercise(
    "shuffle",
    needs=["DECK", "index_of"],
    stand_in=lambda cards: random.sample(list(cards), len(cards)),
    hints=[
        "With real cards: how would you build a new pile by pulling cards out of an old one?",
        "Work on a copy, so that the caller's list stays as it was.",
        "Until the copy is empty, pick one of its positions at random and move that card across.",
    ],
)


def shuffles(lab, cards, times):
    """The orders from many shuffles, each of which must keep the cards."""

    def diagnose():
        whole = [call.value for call in lab.repeat(5, "shuffle", CARDS)]
        decks = [list(map(str, got)) for got in whole if type(got) is list]
        return {
            KEEPS_OLD_CARDS: len(decks) == 5 and len(decks[4]) > len(decks[0]) > 52,
            ONLY_52: len(cards) < 52 and sum(same_cards(got, CARDS) for got in decks) == 5,
            LOSES_CARDS: len(decks) == 5,
        }

    orders, kept = [], set(cards)
    for call in lab.repeat(times, "shuffle", cards):
        order = call.returns_a(list[str], diagnose)
        if len(order) != len(cards) or set(order) != kept:
            what = f"returned {show(order)}, but should return the same cards, each once."
            call.fail(what, diagnose)
        orders.append(tuple(order))
    return call, orders


@shuffle.check(points=1)
def test_shuffle_keeps_the_cards(lab):
    """The same cards come back, in an order that varies."""
    for size in (2, 3, 4, 5, 13, 51, 52):
        call, orders = shuffles(lab, (SPADES + CARDS[1::4] + CARDS[2::4] + CARDS[3::4])[:size], 20)
    if len(set(orders)) == 1:
        call.fail("gave the same order 20 times in a row.", NOT_RANDOM)


@shuffle.check(points=1, after=[test_shuffle_keeps_the_cards])
def test_shuffle_of_one_card_or_none(lab):
    """One card, or none, can be shuffled too."""
    for cards in (["A♠"], []):
        for call in lab.repeat(20, "shuffle", cards):
            call.returns(cards)


@shuffle.check(points=1, after=[test_shuffle_keeps_the_cards])
def test_shuffle_leaves_its_argument(lab):
    """The list that was passed in stays as it was."""
    for cards in (SPADES[:3], CARDS):
        expect_unchanged(lab.repeat(20, "shuffle", cards))


@shuffle.check(points=1, after=[test_shuffle_keeps_the_cards])
def test_no_order_is_favoured(lab):
    """No order is clearly favoured, for three cards or for a deck."""
    # The worst shuffle that must pass, swap-with-any-position, gives three orders 4/27 and three
    # 5/27. By Chernoff's bound, each leaves 11% to 23% of 3,000 with a chance below e^-18.7,
    # so the six together fail below 5 in 10^8.
    a, b, c = cards = SPADES[:3]
    call, orders = shuffles(lab, cards, 3000)
    counts = Counter(orders)

    def diagnose():
        circular = counts.keys() == {(a, b, c), (b, c, a), (c, a, b)}
        return {
            NOT_RANDOM: len(counts) == 1,
            ALWAYS_MOVES: counts.keys() == {(b, c, a), (c, a, b)},
            ONLY_ROTATES: circular and len(set(shuffles(lab, SPADES[:5], 50)[1])) <= 5,
            EVEN_SWAPS: circular or counts.keys() == {(a, c, b), (b, a, c), (c, b, a)},
            FIXED_BOUND: len(counts) > 3 and max(counts.values()) > 1500,
            NEVER_PICKS_LAST: any(len(set(column)) == 1 for column in zip(*counts, strict=True)),
            NEVER_THE_SAME: len(counts) == 5 and (a, b, c) not in counts,
            STOPS_EARLY: len(counts) < 6,
            TIED_TAGS: True,
        }

    for order in sorted(permutations(cards), key=lambda order: -abs(counts[order] - 500)):
        if not 330 <= counts[order] <= 690:
            rate = f"{counts[order] / 3000:.1%} of 3,000 shuffles"
            what = f"gave {show(list(order))} in {rate}, but each order should get 11% to 23%."
            call.fail(what, diagnose)
    # The worst that must pass, 100 random swaps, leaves a card in place 4% of the time. That
    # passes 10% of 1,000 with a chance below e^-33, and any of the 2,704 counts below 1 in 10^10.
    call, orders = shuffles(lab, CARDS, 1000)
    for place, column in enumerate(zip(*orders, strict=True)):
        ((card, count),) = Counter(column).most_common(1)
        if count > 100:
            rate = f"{count / 1000:.1%} of 1,000 shuffles"
            what = f"put {show(card)} at position {place} in {rate}, but 10% is the most allowed."
            call.fail(what, TOO_FEW_MOVES)


@shuffle.check(points=2, after=[test_no_order_is_favoured])
def test_shuffle_is_your_own(lab):
    """Neither random.shuffle nor random.sample orders the whole list."""

    def size(value):
        return len(value) if hasattr(value, "__len__") else getattr(value, "size", None)

    for cards in (SPADES[:5], CARDS):
        call = lab.call("shuffle", cards, watch=["random.shuffle", "random.sample"])
        for name, args in call.library_calls:
            whole = size(args.get("x", args.get("population"))) == len(cards)
            if whole and args.get("k", len(cards)) in (len(cards), len(cards) - 1):
                call.fail(f"let {name} order the whole list.", LIBRARY_SHUFFLE)


# ---- deal ----

ONE_SHARED_HAND = Mistake(
    "all hands are one list",
    "`[[]] * n` holds the same list n times. How can you make a new list for each hand?",
)
OVERLAP = Mistake("hands overlap", "Where does one hand end, and where does the next begin?")
REMAINDER_DROPPED = Mistake(
    "left-over cards are dropped", "What happens to the rest when the cards do not divide evenly?"
)
UNEVEN_HANDS = Mistake("uneven hands", "Spread the left-over cards, at most one to a hand.")
NOT_SHUFFLED = Mistake(
    "deals without shuffling",
    "Your shuffle returns a new list and leaves the old one alone. Which of the two do you deal?",
)

deal = suite.exercise(
    "deal",
    needs=["DECK", "index_of", "shuffle"],
    hints=[
        "Shuffle first, and keep the result. Then think of how a person deals round a table.",
        "Start with `n` separate empty lists, or cut the shuffled list into slices.",
        "A card's position and the `%` operator can tell you whose turn it is.",
    ],
)

DEALS = [(4, 2), (3, 2), *((size, n) for size in range(1, 8) for n in range(1, 6)), (0, 2)]
DEALS += [(52, n) for n in (2, 3, 4, 5, 6, 7, 10, 13, 20, 26, 30, 51, 52)]


def deals(lab):
    return lab.call_each("deal", [(CARDS[:size], n) for size, n in DEALS])


@deal.check(points=2)
def test_every_card_is_dealt_once(lab):
    """There are n hands, and each card is in exactly one."""
    for call in deals(lab):
        (cards, n), hands = call.args, call.returns_a(list[list[str]])
        if len(hands) != n:
            call.fail(f"returned {show(hands)}: {len(hands)} hands, where there should be {n}.")
        dealt = [card for hand in hands for card in hand]
        if not same_cards(dealt, cards):
            suspects = {
                ONE_SHARED_HAND: n > 1 and all(same_cards(hand, cards) for hand in hands),
                OVERLAP: len(set(dealt)) < len(dealt),
                REMAINDER_DROPPED: len(dealt) == len(cards) - len(cards) % n,
            }
            call.fail(f"returned {show(hands)}, but each card should be in one hand.", suspects)


@deal.check(points=1, after=[test_every_card_is_dealt_once])
def test_hands_are_even(lab):
    """The hands' sizes differ by at most one."""
    for call in deals(lab):
        sizes = [len(hand) for hand in call.returns_a(list[list[str]])] or [0]
        if max(sizes) - min(sizes) > 1:
            what = f"gave hands of {max(sizes)} and {min(sizes)} cards, which differ by over one."
            call.fail(what, UNEVEN_HANDS)


@deal.check(points=1, after=[test_every_card_is_dealt_once])
def test_deal_shuffles(lab):
    """The hands differ from deal to deal."""
    # Even a mere cut splits a deck in 26 ways, and shows under three of them in 20 deals with
    # a chance below 325 * (2/26)^20, which is under 1 in 10^19.
    splits = set()
    for call in lab.repeat(20, "deal", CARDS, 2):
        splits.add(frozenset(map(frozenset, call.returns_a(list[list[str]]))))
    if len(splits) < 3:
        call.fail("kept giving the same hands in 20 deals, but should shuffle.", NOT_SHUFFLED)


@deal.check(points=1, after=[test_every_card_is_dealt_once])
def test_deal_leaves_its_argument(lab):
    """The list that was passed in stays as it was."""
    expect_unchanged(deals(lab))


# ---- battle ----

FINDS_LOWEST = Mistake(
    "battle finds the lowest card", "card_lt(a, b) is True when which of the two is higher?"
)
RETURNS_CARD = Mistake(
    "battle returns the card", "That is the right card. The caller needs to know where it is."
)
NEIGHBOURS_ONLY = Mistake(
    "battle compares only neighbours",
    "Beating the card next door is not enough. Which card should each new one be compared with?",
)

battle = suite.exercise(
    "battle",
    needs=["DECK", "index_of", "card_lt"],
    hints=[
        "Go through the cards once, and remember the best so far.",
        "Remember its position: that gives you the card too, for `card_lt` to compare.",
    ],
)


def highest(cards):
    return cards.index(min(cards, key=PLACE.get))


def tricks():
    yield from ([card] for card in ("2♣", "A♠"))
    for cards in (("4♠", "2♠", "3♠"), ("10♦", "9♠", "10♥", "A♣")):
        yield from map(list, permutations(cards))
    yield from (random.sample(CARDS, size) for size in (5, 6, 7, 8, 13, 26, 52))
    yield from (CARDS, CARDS[::-1])


@battle.check(points=2)
def test_highest_card_wins(lab):
    """The highest card's position comes back, wherever it is."""

    def diagnose():
        rising, falling = ["2♠", "3♠"], ["3♠", "2♠"]
        pairs = [lab.call("battle", cards).value for cards in (rising, falling)]
        return {
            RETURNS_CARD: pairs[0] == "3♠",
            FINDS_LOWEST: pairs == [0, 1],
            NEIGHBOURS_ONLY: pairs == [1, 0]
            and [lab.call("battle", c).value for c in (["4♠", *rising], [*falling, "4♠"])]
            != [0, 2],
        }

    # Every two suits within a value, and every two values with the suits for and against them.
    pairs = [[a, b] for a, b in PAIRS if a[:-1] == b[:-1] or {a[-1], b[-1]} == {"♠", "♣"}]
    for cards in ([["2♣"]], pairs, tricks()):
        for call in lab.call_each("battle", [(trick,) for trick in cards]):
            call.returns(highest(call.args[0]), diagnose)


@battle.check(points=1, after=[test_highest_card_wins])
def test_battle_leaves_its_argument(lab):
    """The list that was passed in stays as it was."""
    expect_unchanged(lab.call_each("battle", [(trick,) for trick in tricks()]))


# ---- war ----

SKIPS_THE_GAME = Mistake(
    "war does not use deal and battle",
    "The check follows your game through its calls of deal and battle. The docstring says how.",
)
PLAYS_BOTTOM = Mistake(
    "war plays from the bottom", "A hand's top card is its first. Which end does pop() take from?"
)
STAYS_ON_TOP = Mistake(
    "played cards stay on top",
    "Every card played leaves the top of its hand, the winner's too. Where does the trick go?",
)
CARDS_VANISH = Mistake(
    "cards vanish or go astray in war",
    "Print the hands after each trick. Do they hold 52 cards, in their old order, with the trick "
    "under its winner's? If you reorder a trick, battle's answer no longer says who played what.",
)
TRICK_AS_ONE_CARD = Mistake(
    "a trick is added as one card", "append() adds one item to a list. What adds several?"
)
SETTLES_TWICE = Mistake(
    "the same trick twice",
    "Either battle is called twice for one trick, or the played cards are still on top.",
)
EMPTY_HAND = Mistake(
    "war plays from an empty hand", "A player who is out has no top card, and sits the trick out."
)
SEATS_SHIFT = Mistake(
    "seats shift when a player is out",
    "Once someone is out, a position in the trick is no longer a seat at the table. "
    "How can you remember who played each card?",
)
ENDS_EARLY = Mistake(
    "war ends when one player is out", "The others play on. How many may have cards at the end?"
)
CIRCLES = Mistake(
    "war goes in circles",
    "When tricks are always picked up in seat order, the same cards keep meeting. "
    "What could you change about the order in which they go under the hand?",
)

war = suite.exercise(
    "war",
    needs=["DECK", "index_of", "card_lt", "shuffle"],
    hints=[
        "Write one trick first: take the top cards, ask `battle`, give the winner the cards.",
        "Keep a list of the seats that still have cards. It turns battle's answer into a seat.",
        "Repeat while more than one seat has cards, and mind the docstring's warning about order.",
    ],
)


class Referee:
    """Stands in for deal and battle, and follows a game from its tricks.

    A hand is a queue of groups of cards, since the order within a won trick is the student's.
    """

    # A position recurs by chance only if a whole round of pick-ups falls the same way twice.
    # Even at 1 in 2 for that, 24 recurrences have a chance below 1 in 10^7.
    MOST_SIGHTINGS = 25
    # With shuffled pick-ups, each further 100 tricks leave under a quarter of these games
    # unfinished, so passing this many has a chance far below 1 in 10^9.
    MOST_TRICKS = 3_000

    def __init__(self, hands, container):
        self.dealt = [container(hand) for hand in hands]
        self.hands = []
        self.tricks = 0
        self.last = frozenset()
        self.sightings = Counter()

    def deal(self, cards, n):
        whole = isinstance(cards, list | tuple | deque) and same_cards(map(str, cards), CARDS)
        if not whole or n != len(self.dealt) or self.tricks:
            what = f"called deal({show(cards)}, {show(n)}), but should begin with deal(DECK, n)."
            raise Failure(what, SKIPS_THE_GAME)
        self.hands = [deque(frozenset([card]) for card in hand) for hand in self.dealt]
        return self.dealt

    def battle(self, cards):
        if not self.hands:
            raise Failure("called battle before deal.", SKIPS_THE_GAME)
        self.tricks += 1
        playing = [hand for hand in self.hands if hand]
        listed = isinstance(cards, list | tuple | deque) and all(type(c) is str for c in cards)
        played = [hand[0].intersection(cards) for hand in playing] if listed else []
        if not listed or len(cards) != len(playing) or any(len(top) != 1 for top in played):
            self.refuse(cards, playing, listed)
        best = highest(list(cards))
        self.last = frozenset(cards)
        for hand, top in zip(playing, played, strict=True):
            if rest := hand.popleft() - top:
                hand.appendleft(rest)
            if cards[best] in top:
                hand.append(self.last)
        position = tuple(map(tuple, self.hands))
        self.sightings[position] += 1
        if len(playing) == 1 and self.sightings[position] > 1:
            raise Failure("played on after one player had every card.")
        if self.sightings[position] >= self.MOST_SIGHTINGS or self.tricks >= self.MOST_TRICKS:
            what = f"is going in circles: after {self.tricks:,} tricks, the same hands keep coming."
            raise Failure(what, CIRCLES)
        return best

    def refuse(self, cards, playing, listed):
        due = [" or ".join(sorted(hand[0], key=PLACE.get)[:4]) for hand in playing[:6]]
        someone_out = len(playing) < len(self.hands)
        suspects = {
            TRICK_AS_ONE_CARD: type(cards) is list and list in map(type, cards),
            EMPTY_HAND: someone_out and not listed,
            SKIPS_THE_GAME: not listed,
            PLAYS_BOTTOM: listed and self.tricks == 1 and self.dealt[0][-1] in cards,
            SEATS_SHIFT: someone_out and len(self.hands) > 2,
            SETTLES_TWICE: listed and self.last == frozenset(cards),
            STAYS_ON_TOP: listed
            and self.last.intersection(cards).difference(*(h[0] for h in playing)),
            CARDS_VANISH: self.tricks > 1,
        }
        tops = ", ".join(due) + (", ..." if len(playing) > 6 else "")
        what = f"called battle({show(cards)}) in trick {self.tricks}, but the top cards are {tops}."
        raise Failure(what, suspects)


def expect_game(lab, hands):
    try:
        follow_game(lab, hands, list)
    except Failure:
        # This war may count on the deques or tuples that the student's own deal returns.
        lab.reload()
        own = None
        with suppress(Failure):
            own = lab.call("deal", CARDS, 2).value
        if not (isinstance(own, list | tuple | deque) and own and type(own[0]) in (tuple, deque)):
            raise
        follow_game(lab, hands, type(own[0]))


def follow_game(lab, hands, container):
    referee, n = Referee(hands, container), len(hands)
    lab.stand_in("deal", referee.deal)
    lab.stand_in("battle", referee.battle, progress=True)
    call = lab.call(
        "war", n, when=f"on the deal {show([' '.join(h[:3]) + ' ...' for h in hands[:3]])}"
    )
    left = [seat for seat, hand in enumerate(referee.hands) if hand]
    call.finishes({EMPTY_HAND: call.raised(IndexError) and referee.tricks})
    if not referee.tricks:
        call.fail(f"returned {show(call.value)} without calling battle.", SKIPS_THE_GAME)
    if len(left) > 1:
        what = f"stopped after trick {referee.tricks}, when {len(left)} players should have cards."
        suspects = {
            CIRCLES: max(referee.sightings.values()) > 2,
            ENDS_EARLY: len(left) < n == len(referee.last),
            CARDS_VANISH: True,
        }
        call.fail(what, suspects)
    call.returns(left[0], {SEATS_SHIFT: type(call.value) is int and call.value < left[0]})


def favouring(seat, n):
    """A deal that `seat` soon wins in any order of picking up, after losing a trick or two."""
    size = -(-52 // n)
    weak = min(2, size // 4)
    best, rest = CARDS[: size - weak], CARDS[size - weak : 52 - weak]
    hands = [rest[other :: n - 1][::-1] for other in range(n - 1)]
    hands.insert(seat, CARDS[52 - weak :] + best[::-1])
    return hands


TABLES = [(2, 3), (1, 3), (0, 3), (2, 4), (3, 5), (6, 7), (11, 30), (40, 52)]  # Seat, and players.

# In seat order, this deal repeats itself every 52 tricks. In other orders it ends in about 100.
CIRCLING = [
    "8♠ 3♠ Q♣ 10♠ K♠ 8♦ 5♥ 10♦ Q♦ 5♠ K♥ J♦ K♣ 4♥ A♥ A♣ J♠ 7♣ 8♣ A♦ 9♦ A♠ 8♥ J♥ 7♠ K♦",
    "3♦ 10♣ 4♦ 6♠ 5♣ 4♠ 4♣ 2♥ Q♠ 10♥ 6♥ 2♠ Q♥ 2♣ 7♦ 6♣ J♣ 6♦ 9♠ 9♣ 9♥ 3♥ 3♣ 5♦ 7♥ 2♦",
]


@war.check(points=2)
def test_two_players(lab):
    """Two players play every trick by the rules, and the winner is returned."""
    for seat in (1, 0):
        expect_game(lab, favouring(seat, 2))


@war.check(points=2, after=[test_two_players])
def test_more_players(lab):
    """With more players, those who are out are passed over, and all keep their seats."""
    for seat, n in TABLES:
        expect_game(lab, favouring(seat, n))


@war.check(points=2, after=[test_two_players])
def test_the_game_ends(lab):
    """A game that would go in circles in seat order still ends."""
    hands = [hand.split() for hand in CIRCLING]
    expect_game(lab, hands)
    expect_game(lab, hands[::-1])
