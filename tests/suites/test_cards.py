"""The checks for cards."""

import ast
import operator
import random
from collections import Counter, deque
from contextlib import suppress
from functools import partial
from itertools import chain, combinations, pairwise, permutations, product

import pytest

from gamelabs.suite import (
    Failure,
    Suite,
    any_order,
    exactly,
    expect_no_cycle,
    first_that,
    show,
    tail_chance,
)

SUITS = ("♠", "♥", "♦", "♣")
VALUES = ("A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2")
GIVEN = {"SUITS": SUITS, "VALUES": VALUES}

suite = Suite("Accumulating cards", order=2, given=GIVEN, diagnoses="diagnose_cards.py")

# Every card, highest first. It is the table behind all the checks and stand-ins.
CARDS = """
    A♠ A♥ A♦ A♣ K♠ K♥ K♦ K♣ Q♠ Q♥ Q♦ Q♣ J♠ J♥ J♦ J♣ 10♠ 10♥ 10♦ 10♣ 9♠ 9♥ 9♦ 9♣ 8♠ 8♥ 8♦ 8♣
    7♠ 7♥ 7♦ 7♣ 6♠ 6♥ 6♦ 6♣ 5♠ 5♥ 5♦ 5♣ 4♠ 4♥ 4♦ 4♣ 3♠ 3♥ 3♦ 3♣ 2♠ 2♥ 2♦ 2♣
""".split()  # noqa: SIM905
PLACE = {card: place for place, card in enumerate(CARDS)}
SPADES = CARDS[::4]

ENOUGH = 200  # Calls of a slow function, where a check would otherwise make more.


def same_cards(got, cards):
    return sorted(got) == sorted(cards)


def changed(call):
    return f"It left its argument as {show(call.changed_args[0])}."


# ---- DECK ----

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
    cards = lab.read("DECK").returns_a(list[str])
    for item in cards:
        assert item in PLACE, f'It holds {show(item)}, which is not a card such as "10♥".'
    for card in CARDS:
        assert cards.count(card) == 1, f"It holds {show(card)} {cards.count(card)} times, not once."


@deck.check(points=1, after=[test_deck_has_every_card_once])
def test_deck_is_computed(lab):
    """The deck is computed, and not typed out."""
    literals = " ".join(str(n.value) for n in ast.walk(lab.source()) if isinstance(n, ast.Constant))
    if sum(card in literals for card in CARDS) >= 26:
        # Those cards may be typed out for another purpose, so see whether DECK follows its makings.
        lab.reload(SUITS=SUITS[:1], VALUES=VALUES[:1])
        cards = lab.read("DECK").value
        typed_out = isinstance(cards, list | tuple | deque) and len(cards) > 26
        assert not typed_out, "It is typed out, but should be computed from SUITS and VALUES."


# ---- index_of ----

index_of = suite.exercise(
    "index_of",
    stand_in=first_that(lambda position, item, items: items[position] == item, among=range(1000)),
    hints=[
        "Walk along the items, and keep count of how many you have passed.",
        "`enumerate` gives each item with its position. A `return` ends the loop at once.",
    ],
)


@index_of.check(points=1)
def test_every_position(lab):
    """An item is found wherever it stands."""
    lists = [["10♥"], ["A♠", "K♠"], list(SUITS), list(VALUES), ["10♥", "10", "1"], CARDS, [7, 0]]
    lists.append(random.sample(CARDS, random.randint(5, 12)))
    positions = [position for items in lists for position in range(len(items))]
    calls = lab.call_each("index_of", [(item, items) for items in lists for item in items])
    for position, call in zip(positions, calls, strict=True):
        assert call.value == exactly(position)


@index_of.check(points=1, after=[test_every_position])
def test_first_of_several(lab):
    """Of several matches, the first counts."""
    assert lab.index_of("2♣", ["2♣", "2♣"]) == exactly(0)
    assert lab.index_of("K♦", ["9♥", "K♦", "A♠", "K♦", "K♦"]) == exactly(1)
    *others, card = random.sample(CARDS, random.randint(3, 9))
    assert lab.index_of(card, [*others, card, *others, card]) == exactly(len(others))


# ---- card_lt ----

card_lt = suite.exercise(
    "card_lt",
    needs=["DECK", "index_of"],
    stand_in=first_that(
        lambda answer, a, b: {a, b} <= PLACE.keys() and answer is (PLACE[a] > PLACE[b]),
        among=(False, True),
    ),
    hints=[
        'Split each card into its value and its suit. Try your way of splitting on "10♥".',
        "A value's position in VALUES says how high it is, and `index_of` finds positions.",
        "There are two cases: the values differ, or they are equal and the suits decide.",
    ],
)


def pairs():
    """Every two cards. Close ones come first, since they make the simplest examples."""
    return [
        (CARDS[a], CARDS[b])
        for gap in range(1, 52)
        for a in reversed(range(52))
        for b in (a - gap, a + gap)
        if 0 <= b < 52
    ]


@card_lt.check(points=2)
def test_values_within_a_suit(lab):
    """Within a suit, the higher value wins."""
    same_suit = [(a, b) for a, b in pairs() if a[-1] == b[-1]]
    for call in lab.call_each("card_lt", same_suit, enough=ENOUGH):
        a, b = call.args
        assert call.value is (PLACE[a] > PLACE[b])


@card_lt.check(points=1)
def test_suits_within_a_value(lab):
    """Between equal values, the higher suit wins."""
    same_value = [(a, b) for a, b in pairs() if a[:-1] == b[:-1]]
    for call in lab.call_each("card_lt", same_value):
        a, b = call.args
        assert call.value is (PLACE[a] > PLACE[b])


@card_lt.check(points=1)
def test_value_before_suit(lab):
    """When value and suit both differ, the value decides."""
    all_different = [(a, b) for a, b in pairs() if a[-1] != b[-1] and a[:-1] != b[:-1]]
    for call in lab.call_each("card_lt", all_different, enough=ENOUGH):
        a, b = call.args
        assert call.value is (PLACE[a] > PLACE[b])


@card_lt.check(points=1, after=[test_values_within_a_suit, test_suits_within_a_value])
def test_no_card_is_below_itself(lab):
    """No card is higher than itself."""
    for call in lab.call_each("card_lt", [(card, card) for card in CARDS]):
        assert call.value is False


# ---- shuffle ----

shuffle = suite.exercise(
    "shuffle",
    needs=["DECK", "index_of"],
    stand_in=any_order(),
    hints=[
        "With real cards: how would you build a new pile by pulling cards out of an old one?",
        "Work on a copy, so that the caller's list stays as it was.",
        "Until the copy is empty, pick one of its positions at random and move that card across.",
    ],
)


def shuffles(lab, cards, times, enough=None):
    """The orders from many shuffles, each of which must keep the cards."""
    orders, kept = [], set(cards)
    for call in lab.repeat(times, "shuffle", cards, enough=enough):
        order = call.returns_a(list[str])
        keeps_the_cards = len(order) == len(cards) and set(order) == kept
        assert keeps_the_cards, "It should return the same cards, each once."
        orders.append(tuple(order))
    return orders


def some_hands():
    """Three hands from the seed: a small, a middling and a large one."""
    sizes = random.randint(6, 12), random.randint(14, 30), random.randint(31, 50)
    return [random.sample(CARDS, size) for size in sizes]


@shuffle.check(points=1)
def test_shuffle_keeps_the_cards(lab):
    """The same cards come back, in an order that varies."""
    by_suit = SPADES + CARDS[1::4] + CARDS[2::4] + CARDS[3::4]
    for size in (2, 3, 4, 5):
        shuffles(lab, by_suit[:size], 20)
    for cards in [*some_hands(), by_suit[:51]]:
        shuffles(lab, cards, 10)
    counts = Counter(shuffles(lab, by_suit, 20))
    assert len(counts) > 1, "It gave that same order 20 times in a row."


@shuffle.check(points=1, after=[test_shuffle_keeps_the_cards])
@pytest.mark.parametrize("size", [1, 0], ids=["one", "none"])
def test_shuffle_of_one_card_or_none(lab, size):
    """One card, or none, can be shuffled too."""
    cards = random.sample(CARDS, size)
    for call in lab.repeat(20, "shuffle", cards):
        assert call.value == exactly(cards)


@shuffle.check(points=1, after=[test_shuffle_keeps_the_cards])
def test_shuffle_leaves_its_argument(lab):
    """The list that was passed in stays as it was."""
    for cards in (SPADES[:3], CARDS, random.choice(some_hands())):
        for call in lab.repeat(20, "shuffle", cards):
            assert not call.changed_args, changed(call)


@shuffle.check(points=1, after=[test_shuffle_keeps_the_cards])
def test_no_order_is_favoured(lab):
    """No order is clearly favoured, for any number of cards."""
    assert_orders_are_even(lab, SPADES[:3])
    assert_deck_is_mixed(lab, partial(shuffles, lab, CARDS))
    for cards in [random.sample(CARDS, size) for size in (2, 3, 4, 5)] + some_hands():
        assert_every_card_moves(lab, cards)


# The next two look at a small sample, and make it up to the docstring's size only if it leaves
# a doubt. A rate beyond the docstring's limit counts once bad luck is ruled out, as at full size
# it always is.


def assert_orders_are_even(lab, cards):
    # The worst shuffle that must pass, swap-with-any-position, gives each order 4/27 or 5/27.
    # Two looks at two sides of six orders fail it with a chance below 24 in 10^8.
    orders = []
    for times, enough in ((600, 120), (2400, 0)):
        orders += shuffles(lab, cards, times, enough)
        counts, made = Counter(orders), len(orders)
        rates = {order: counts[order] / made for order in permutations(cards)}
        for order, rate in sorted(rates.items(), key=lambda pair: -abs(pair[1] - 1 / 6)):
            luck = tail_chance(counts[order], made, 4 / 27 if rate < 1 / 6 else 5 / 27)
            assert 0.11 <= rate <= 0.23 or luck > 1e-8, (
                f"It gave {show(list(order))} in {rate:.1%} of {made:,} shuffles, "
                "but each order should get 11% to 23%."
            )
        if all(0.125 <= rate <= 0.21 for rate in rates.values()):
            break
    expect_no_cycle(lab, orders, chance=0.23)


def assert_deck_is_mixed(lab, more_orders):
    # The worst that must pass, 100 random swaps, leaves a card in place 4% of the time, and after
    # its old neighbour less often. Two looks at 5,356 counts fail it with a chance below
    # 2 in 10^8.
    orders = []
    for times, enough in ((200, 30), (800, 0)):
        orders += more_orders(times, enough)
        highest_rates = checked_position_rate(orders), checked_neighbour_rate(orders)
        if max(highest_rates) <= 0.08:
            break
    expect_no_cycle(lab, orders, chance=0.1)
    # A deck has over 10^14 top halves, so 1,000 fair shuffles repeat one with a chance near 10^-9.
    repeats = len(orders) - len({frozenset(order[:26]) for order in orders})
    assert not repeats, (
        f"It put the same 26 cards in the top half more than once in {len(orders):,} shuffles."
    )


def checked_position_rate(orders):
    commonest = [Counter(column).most_common(1)[0] for column in zip(*orders, strict=True)]
    place, (card, times_there) = max(enumerate(commonest), key=lambda pair: pair[1][1])
    rate, made = times_there / len(orders), len(orders)
    assert rate <= 0.1 or tail_chance(times_there, made, 0.04) > 1e-12, (
        f"It put {show(card)} at position {place} in {rate:.1%} of {made:,} "
        "shuffles, but 10% is the most allowed."
    )
    return rate


def checked_neighbour_rate(orders):
    neighbours = Counter(chain.from_iterable(map(pairwise, orders)))
    (card, follower), times_next = neighbours.most_common(1)[0]
    rate, made = times_next / len(orders), len(orders)
    assert rate <= 0.1 or tail_chance(times_next, made, 0.04) > 1e-12, (
        f"It put {show(follower)} straight after {show(card)} in {rate:.1%} of {made:,} "
        "shuffles, but 10% is the most allowed."
    )
    return rate


def assert_every_card_moves(lab, cards):
    # Even if a card had a chance of 60% to take a position, it would keep it 48 times with
    # a chance below 1 in 10^10.
    orders = []
    for _ in range(8):
        orders += shuffles(lab, cards, 6)
        stuck = [column[0] for column in zip(*orders, strict=True) if len(set(column)) == 1]
        if not stuck:
            break
    assert not stuck, f"It put {show(stuck[0])} in the same position in 48 shuffles out of 48."


@shuffle.check(points=2, after=[test_no_order_is_favoured])
def test_shuffle_is_your_own(lab):
    """Neither random.shuffle nor random.sample orders the whole list."""
    for cards in (SPADES[:5], CARDS, random.choice(some_hands())):
        call = lab.call("shuffle", cards, watch=["random.shuffle", "random.sample"])
        for name, args in call.library_calls:
            items, size = args.get("x", args.get("population")), len(cards)
            whole = hasattr(items, "__len__") and len(items) == size
            orders_all = whole and args.get("k", size) in (size, size - 1)
            assert not orders_all, f"It let {name} order the whole list."


# ---- deal ----

deal = suite.exercise(
    "deal",
    needs=["DECK", "index_of", "shuffle"],
    hints=[
        "Shuffle first, and keep the result. Then think of how a person deals round a table.",
        "Start with `n` separate empty lists, or cut the shuffled list into slices.",
        "A card's position and the `%` operator can tell you whose turn it is.",
    ],
)

# A number of cards, and of hands.
DEALS = [(4, 2), (3, 2), *product(range(1, 8), range(1, 6)), (0, 2)]
DEALS += [(52, n) for n in (2, 3, 4, 5, 7, 30, 51, 52)]


def deals(lab):
    rows = [(CARDS[:size], n) for size, n in DEALS]
    rows += [(cards, random.randint(2, 12)) for cards in some_hands()]
    return lab.call_each("deal", [*rows, (CARDS, random.randint(8, 50))])


@deal.check(points=2)
def test_every_card_is_dealt_once(lab):
    """There are n hands, and each card is in exactly one."""
    for call in deals(lab):
        (cards, n), hands = call.args, call.returns_a(list[list[str]])
        assert len(hands) == n, f"The number of hands should be {n}, not {len(hands)}."
        dealt = [card for hand in hands for card in hand]
        assert same_cards(dealt, cards), "Each card should be in exactly one hand."


@deal.check(points=1, after=[test_every_card_is_dealt_once])
def test_hands_are_even(lab):
    """The hands' sizes differ by at most one."""
    for call in deals(lab):
        sizes = [len(hand) for hand in call.returns_a(list[list[str]])] or [0]
        most, least = max(sizes), min(sizes)
        assert most - least <= 1, f"Hands of {most} and {least} cards differ by over one."


@deal.check(points=1, after=[test_every_card_is_dealt_once])
def test_deal_shuffles(lab):
    """The cards are shuffled well before they are dealt."""
    halves = varied_deals(lab, CARDS, 2, times=50)
    varied_deals(lab, random.sample(CARDS, random.randint(32, 51)), random.randint(3, 4), times=20)
    assert_deck_is_mixed(lab, partial(dealt_orders, lab))
    assert_halves_are_mixed(lab, halves)


def splits(lab, cards, n, times, enough=None):
    """Which cards share a hand, in each of many deals."""
    calls = lab.repeat(times, "deal", cards, n, enough=enough)
    return [frozenset(map(frozenset, call.returns_a(list[list[str]]))) for call in calls]


def varied_deals(lab, cards, n, times):
    # Even a mere cut splits these cards in 8 ways or more, and shows under three of them in
    # 20 deals with a chance below 28 * (2/8)^20, which is under 1 in 10^10.
    found = splits(lab, cards, n, times)
    varies = len(set(found)) >= 3
    assert varies, f"It kept giving the same hands in {times} deals, but should shuffle."
    expect_no_cycle(lab, found, chance=1 / 4)
    return found


def dealt_orders(lab, times, enough):
    """With a hand for each card, a deal shows the order that it has put the deck in."""
    orders = []
    for call in lab.repeat(times, "deal", CARDS, 52, enough=enough):
        order = tuple(card for hand in call.returns_a(list[list[str]]) for card in hand)
        assert same_cards(order, CARDS), "Each card should be in exactly one hand."
        orders.append(order)
    return orders


def assert_halves_are_mixed(lab, halves):
    # Fifty fair deals repeat their hands, or keep some two cards together or apart, with a chance
    # below 1 in 10^10. More are dealt to spare a deal that is only somewhat uneven.
    if fixed_pair(halves) or len(set(halves)) < len(halves):
        halves = halves + splits(lab, CARDS, 2, times=150, enough=1)
        repeats = len(halves) - len(set(halves))
        assert not repeats, f"It gave the very same hands more than once in {len(halves)} deals."
        fixed = fixed_pair(halves)
        assert not fixed, f"It dealt {fixed} in all of {len(halves)} deals."


def fixed_pair(halves):
    """Words for two cards that are always together or always apart, if there are any."""
    first_hands = [min(split, key=sorted) for split in halves]
    sides = {card: [card in hand for hand in first_hands] for card in CARDS}
    for a, b in combinations(CARDS, 2):
        if sides[a] == sides[b]:
            return f"{show(a)} and {show(b)} to the same hand"
        if all(map(operator.ne, sides[a], sides[b])):
            return f"{show(a)} and {show(b)} to different hands"
    return ""


@deal.check(points=1, after=[test_every_card_is_dealt_once])
def test_deal_leaves_its_argument(lab):
    """The list that was passed in stays as it was."""
    for call in deals(lab):
        assert not call.changed_args, changed(call)


# ---- battle ----

battle = suite.exercise(
    "battle",
    needs=["DECK", "index_of", "card_lt"],
    hints=[
        "Go through the cards once, and remember the best so far.",
        "Remember its position: that gives you the card too, for `card_lt` to compare.",
    ],
)

# A trick is written as its cards' places in CARDS, so the lowest number wins.


def duels():
    """Every two suits within a value, and every two values with the suits for and against them."""
    return [
        (PLACE[a], PLACE[b]) for a, b in pairs() if a[:-1] == b[:-1] or {a[-1], b[-1]} == {"♠", "♣"}
    ]


def tricks():
    yield from ([51], [0], [random.randrange(52)])
    for cards in (("4♠", "2♠", "3♠"), ("10♦", "9♠", "10♥", "A♣")):
        yield from permutations(PLACE[card] for card in cards)
    sizes = [2, 3, 4, 5, 6, 7, 8, random.randint(9, 25), random.randint(27, 51), 52]
    yield from (random.sample(range(52), size) for size in sizes)
    yield from (range(52), range(52)[::-1])


def battles(lab, tricks):
    rows = [([CARDS[place] for place in places],) for places in tricks]
    return lab.call_each("battle", rows, enough=ENOUGH // 2)


@battle.check(points=2)
def test_highest_card_wins(lab):
    """The highest card's position comes back, wherever it is."""
    for some in ([[51], *duels()], list(tricks())):
        for places, call in zip(some, battles(lab, some), strict=False):
            assert call.value == exactly(places.index(min(places)))


@battle.check(points=1, after=[test_highest_card_wins])
def test_battle_leaves_its_argument(lab):
    """The list that was passed in stays as it was."""
    for call in battles(lab, tricks()):
        assert not call.changed_args, changed(call)


# ---- war ----

war = suite.exercise(
    "war",
    needs=["DECK", "index_of", "card_lt", "shuffle"],
    hints=[
        "Write one trick first: take the top cards, ask `battle`, give the winner the cards.",
        "Keep a list of the seats that still have cards. It turns battle's answer into a seat.",
        "Repeat while more than one seat has cards, and mind the docstring's warning about order.",
    ],
)


def favouring(seat, n):
    """A deal that `seat` soon wins in any order of picking up, after losing a trick or two."""
    size = -(-52 // n)
    weak = min(2, size // 4)
    best, rest = CARDS[: size - weak], CARDS[size - weak : 52 - weak]
    hands = [rest[other :: n - 1][::-1] for other in range(n - 1)]
    hands.insert(seat, CARDS[52 - weak :] + best[::-1])
    return hands


TABLES = [(2, 3), (1, 3), (0, 3), (2, 4), (3, 5), (40, 52)]  # Seat, and players.

# In seat order, this deal repeats itself every 52 tricks. In other orders it ends in about 100.
CIRCLING = [
    "8♠ 3♠ Q♣ 10♠ K♠ 8♦ 5♥ 10♦ Q♦ 5♠ K♥ J♦ K♣ 4♥ A♥ A♣ J♠ 7♣ 8♣ A♦ 9♦ A♠ 8♥ J♥ 7♠ K♦",
    "3♦ 10♣ 4♦ 6♠ 5♣ 4♠ 4♣ 2♥ Q♠ 10♥ 6♥ 2♠ Q♥ 2♣ 7♦ 6♣ J♣ 6♦ 9♠ 9♣ 9♥ 3♥ 3♣ 5♦ 7♥ 2♦",
]

LONG_GAME = 6_000  # Tricks. With shuffled pick-ups, about one real game in 50,000 lasts longer.


@war.check(points=2)
@pytest.mark.parametrize("seat", [1, 0])
def test_two_players(lab, seat):
    """Two players play every trick by the rules, and the winner is returned."""
    call = refereed_war(lab, favouring(seat, 2))
    assert call.value == exactly(seat)


@war.check(points=2, after=[test_two_players])
def test_more_players(lab):
    """With more players, those who are out are passed over, and all keep their seats."""
    drawn = [(random.randrange(n), n) for n in (random.randint(6, 26), random.randint(31, 51))]
    for seat, n in TABLES + drawn:
        call = refereed_war(lab, favouring(seat, n))
        assert call.value == exactly(seat)


@war.check(points=2, after=[test_two_players])
def test_the_game_ends(lab):
    """A game is played to its end, even a long one, or one that circles in seat order."""
    hands = [hand.split() for hand in CIRCLING]
    for seat in (0, 1):
        call = refereed_war(lab, hands[::-1] if seat else hands)
        assert call.value == exactly(seat)
    assert_plays_on(lab)


def refereed_war(lab, hands):
    """A game on this deal, which must be played to its end by the rules."""
    try:
        return follow_game(lab, Referee(hands, list))
    except AssertionError:
        own = own_container(lab)
        if own is list:
            raise
        return follow_game(lab, Referee(hands, own))


def own_container(lab):
    """The type of hand that the student's own deal returns. Their war may count on it."""
    lab.reload()
    own = None
    with suppress(Failure):
        own = lab.call("deal", CARDS, 2).value
    if isinstance(own, list | tuple | deque) and own and type(own[0]) in (tuple, deque):
        return type(own[0])
    return list


def follow_game(lab, referee):
    lab.stand_in("deal", referee.deal, predict=partial(lambda hands, *_: hands, referee.dealt))
    lab.stand_in("battle", referee.battle, progress=True, predict=partial(lowest_in, PLACE))
    tops = [" ".join([*hand][:3]) + " ..." for hand in referee.dealt[:3]]
    call = lab.call("war", len(referee.dealt), when=f"on the deal {show(tops)}")
    call.finishes()
    assert referee.tricks, "It never called battle."
    left = len(referee.playing())
    assert left == 1, f"It stopped after trick {referee.tricks}, when {left} players had cards."
    return call


def lowest_in(table, keys):
    """The position of the key that has the lowest number in a table."""
    numbers = [table[key] for key in keys]
    return numbers.index(min(numbers))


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
        self.is_circling = False

    def playing(self):
        return [hand for hand in self.hands if hand]

    def deal(self, cards, n):
        whole = isinstance(cards, list | tuple | deque) and same_cards(map(str, cards), CARDS)
        if not whole or n != len(self.dealt) or self.tricks:
            asked = f"deal({show(cards)}, {show(n)})"
            raise Failure(f"called {asked}, but should begin with deal(DECK, n).")
        self.hands = [deque(frozenset([card]) for card in hand) for hand in self.dealt]
        return self.dealt

    def battle(self, cards):
        if not self.hands:
            raise Failure("called battle before deal.")
        self.tricks += 1
        playing = self.playing()
        played = [hand[0].intersection(cards) for hand in playing] if is_cards(cards) else []
        if not played or len(cards) != len(playing) or any(len(top) != 1 for top in played):
            self.refuse(cards)
        best = self.decide(cards)
        self.last = frozenset(cards)
        for hand, top in zip(playing, played, strict=True):
            if rest := hand.popleft() - top:
                hand.appendleft(rest)
            if cards[best] in top:
                hand.append(self.last)
        self.stop_if_due(playing)
        return best

    def decide(self, cards):
        return lowest_in(PLACE, cards)

    def stop_if_due(self, playing):
        position = tuple(map(tuple, self.hands))
        self.sightings[position] += 1
        if len(playing) == 1 and self.sightings[position] > 1:
            raise Failure("played on after one player had every card.")
        if self.sightings[position] >= self.MOST_SIGHTINGS or self.tricks >= self.MOST_TRICKS:
            self.is_circling = True
            after = f"after {self.tricks:,} tricks"
            raise Failure(f"is going in circles: {after}, the same hands keep coming.")

    def refuse(self, bad_trick):
        due = [" or ".join(sorted(hand[0], key=PLACE.get)[:4]) for hand in self.playing()]
        tops = ", ".join(due[:6]) + (", ..." if due[6:] else "")
        asked = f"battle({show(bad_trick)}) in trick {self.tricks}"
        raise Failure(f"called {asked}, but the top cards are {tops}.")


def is_cards(cards):
    return isinstance(cards, list | tuple | deque) and all(type(card) is str for card in cards)


# No deal makes a long game in every order of picking up. So here battle shares the tricks out
# between two players, whatever their cards, until the check calls the game off.


def assert_plays_on(lab):
    if plays_on_by_script(lab):
        return
    call, referee = stalled_game(lab)
    # Code that notices the odd verdicts does so within one pass through a hand. Neither that
    # nor meeting a limit of the grader's is giving up.
    chose_to_stop = not call.problem or call.problem.kind == "error"
    gives_up = chose_to_stop and referee.tricks > 26 and not call.raised(RecursionError)
    assert not gives_up, f"It stopped after trick {referee.tricks:,}, when both players had cards."


def call_off(*args):
    raise Failure("has played for long enough.")


def plays_on_by_script(lab):
    """A quick way to pass, with battle's answers sent ahead. False proves nothing.

    The answers take turns. If war mixes a trick before battle sees it, they fall at random, and
    it takes hands of several decks for nobody to run out.
    """
    for decks, scripts_shuffle in ((1, True), (1, False), (10, False)):
        lab.reload()
        if scripts_shuffle:  # If shuffle has a stand-in, asking that at every trick is slow.
            lab.stand_in("shuffle", call_off, first=[CARDS[:2]] * LONG_GAME)
        lab.stand_in("deal", call_off, first=[[CARDS[::2] * decks, CARDS[1::2] * decks]])
        lab.stand_in("battle", call_off, first=[0, 1] * (LONG_GAME // 2))
        try:
            call = lab.call("war", 2)
        except Failure as failure:
            if failure.call.stopped_by == "shuffle":
                continue
            return failure.call.stopped_by == "battle"
        if call.problem and call.problem.kind == "time":
            # Code that is as slow as this is spared a long game, which could take minutes.
            return len(call.stand_ins_called) < 1000
    return False


def stalled_game(lab):
    """A call of war that is given no reason to end, and the referee that followed it."""
    for container in dict.fromkeys([own_container(lab), list]):
        referee = StallingReferee([hand.split() for hand in CIRCLING], container)
        lab.reload()
        lab.stand_in("deal", referee.deal)
        lab.stand_in("battle", referee.battle, progress=True)
        try:
            call = lab.call("war", 2, when="in a game that the check made a long one")
        except Failure as failure:
            call = failure.call
            if call.stopped_by and 100 < referee.tricks < LONG_GAME:
                raise  # It went along with the verdicts for that long, and then broke a rule.
        if referee.tricks > 1:
            break
    return call, referee


class StallingReferee(Referee):
    """Gives tricks at random, more often to the smaller hand. The highest card still wins."""

    def decide(self, cards):
        if CARDS[0] in cards:
            return cards.index(CARDS[0])
        first, second = self.hands
        taker = first if random.randrange(52) >= sum(map(len, first)) else second
        return 0 if cards[0] in taker[0] else 1

    def stop_if_due(self, playing):
        if self.tricks == LONG_GAME:
            call_off()
