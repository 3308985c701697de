"""The mistakes that are made in cards. After a failure, the first that shows is named."""

import ast
from contextlib import suppress
from itertools import pairwise, permutations

import test_cards as checks
from test_cards import (
    CARDS,
    PLACE,
    SPADES,
    SUITS,
    battle,
    card_lt,
    deal,
    deck,
    index_of,
    is_cards,
    same_cards,
    shuffle,
    shuffles,
    suite,
    war,
)

from gamelabs.suite import Failure, exactly, failed_line, mentions, own_code

LEAVES_ITS_ARGUMENT = (
    checks.test_shuffle_leaves_its_argument,
    checks.test_deal_leaves_its_argument,
    checks.test_battle_leaves_its_argument,
)


@suite.mistake("changes its argument", *LEAVES_ITS_ARGUMENT)
def changes_argument(call):
    """The caller still needs that list, so change only a copy. `other = cards` makes none: what
    does?
    """
    return call.changed_args


# ---- DECK ----


@deck.mistake("deck is not one flat list")
def nested_deck(call):
    """Each item should be one card as one string, not a list or a pair."""
    return type(call.value) is list and any(type(item) in (list, tuple) for item in call.value)


@deck.mistake("suits with an invisible mark")
def hidden_mark(item):
    """A suit that is pasted as an emoji brings an invisible character with it. Use SUITS."""
    return item not in PLACE and item.strip("\ufe0e\ufe0f") in PLACE


@deck.mistake("suit before value")
def suit_before_value(item):
    """A card is written value first: "10♥"."""
    return item[1:] + item[:1] in PLACE


@deck.mistake("deck has values of its own")
def other_values(item):
    """Take every value from VALUES as it stands. The ace is A, and the ten is 10."""
    return item not in PLACE and item.endswith(SUITS) and item[:-1].isalnum()


@deck.mistake("deck typed out")
def typed_out(typed_out):
    """Every value goes with every suit. Let Python do the pairing for you."""
    return typed_out


# ---- index_of ----


@index_of.mistake("counts positions from 1", checks.test_every_position)
def counts_from_one(lab):
    """The first position of a list is 0."""
    calls = lab.call_each("index_of", [(suit, list(SUITS)) for suit in SUITS])
    return [call.value for call in calls] == exactly([1, 2, 3, 4])


@index_of.mistake("finds the last match", checks.test_first_of_several)
def last_match(lab):
    """Your search goes on after it has found the item. Should it?"""
    return lab.call("index_of", "K♦", ["9♥", "K♦", "K♦", "A♠", "K♦", "2♣"]).value == 4


# ---- card_lt ----

VALUES_ONLY, SUITS_ONLY = checks.test_values_within_a_suit, checks.test_suits_within_a_value
SUIT_PAIRS = list(permutations(SUITS, 2))
SUIT_ANSWERS = [SUITS.index(a) > SUITS.index(b) for a, b in SUIT_PAIRS]
VALUE_PAIRS = list(permutations(SPADES, 2))
VALUE_ANSWERS = [PLACE[a] > PLACE[b] for a, b in VALUE_PAIRS]


def opposite(answers):
    return [not answer for answer in answers]


def answers(lab, *pairs):
    """What card_lt says of each pair, such as "2♠ 3♠". An error counts as None."""
    return [call.value for call in lab.call_each("card_lt", map(str.split, pairs))]


def answers_on_values(lab):
    return answers(lab, *(f"{a} {b}" for a, b in VALUE_PAIRS))


def answers_on_suits(lab):
    return answers(lab, *(f"2{a} 2{b}" for a, b in SUIT_PAIRS))


@card_lt.mistake("ignores suits", SUITS_ONLY)
def suits_ignored(lab):
    """What settles it when the two values are equal?"""
    return answers_on_suits(lab) in ([False] * 12, [True] * 12)


@card_lt.mistake("compares the wrong way round", VALUES_ONLY, SUITS_ONLY)
def backwards(lab, a, b):
    """Each of these answers is the opposite of the right one. Which of a and b should be the
    higher? If you compare positions, mind that SUITS and VALUES are highest first.
    """
    if a[-1] == b[-1]:
        return answers_on_values(lab) == opposite(VALUE_ANSWERS)
    return answers_on_suits(lab) == opposite(SUIT_ANSWERS)


@card_lt.mistake("lets the suit outrank the value", checks.test_value_before_suit)
def suit_first(lab):
    """Suits matter only between cards of the same value."""
    return answers(lab, "3♣ 2♠", "3♠ 2♠", "3♠ 2♣") == [True, False, False]


@card_lt.mistake("needs a lower value and a lower suit", VALUES_ONLY, checks.test_value_before_suit)
def needs_both(lab, a, b):
    """A higher value wins whatever the suits are. When do the suits get a say?"""
    only_the_value = "2♠ 3♠" if a[-1] == b[-1] else "2♠ A♣"
    return answers(lab, "2♥ 3♠", "3♥ 2♠", only_the_value) == [True, False, False]


@card_lt.mistake("compares values as text", VALUES_ONLY)
def values_as_text(lab):
    """What does Python say about "K" < "A", or "9" < "10"? VALUES has the order that you need."""
    as_text = [a < b for a, b in VALUE_PAIRS]
    return answers_on_values(lab) in (as_text, opposite(as_text))


@card_lt.mistake("compares suits as text", SUITS_ONLY)
def suits_as_text(lab):
    """Python orders characters by their codes, which is not the order of SUITS."""
    by_code = [a < b for a, b in SUIT_PAIRS]
    return answers_on_suits(lab) in (by_code, opposite(by_code))


def counts_characters(node):
    """Such as `card[0]`, `card[1:]` or `value, suit = card`."""
    match node:
        case ast.Subscript(slice=index):
            return ast.unparse(index) in ("0", "1", ":1", "0:1", "1:", "-2")
        case ast.Assign(targets=[ast.Tuple()], value=ast.Name()):
            return True
    return False


@card_lt.mistake("reads the value from one character", VALUES_ONLY, SUITS_ONLY)
def one_character(lab, a, b):
    """How long is "10♠"? The suit is always the last character, but the value is all the rest."""
    if "10" not in a + b or not any(map(counts_characters, own_code("card_lt"))):
        return False
    if a[-1] != b[-1]:
        return answers_on_suits(lab) == SUIT_ANSWERS
    results = zip(VALUE_PAIRS, answers_on_values(lab), VALUE_ANSWERS, strict=True)
    return all(got is due for pair, got, due in results if "10♠" not in pair)


@card_lt.mistake("a card is below itself", checks.test_no_card_is_below_itself)
def below_itself(call):
    """Lower is not the same as lower or equal."""
    return call.value is True


# ---- shuffle: the cards are not kept ----


def whole_decks(lab):
    """Those of five shuffles of the deck that give a list."""
    results = [call.value for call in lab.repeat(5, "shuffle", CARDS)]
    return [list(map(str, result)) for result in results if type(result) is list]


@shuffle.mistake("shuffle keeps cards from earlier calls")
def keeps_old_cards(lab, kept):
    """A list at the top of the file, or in a default such as `done=[]`, is made only once."""
    decks = whole_decks(lab)
    return len(decks) == 5 and len(decks[4]) > len(decks[0]) > 52


@shuffle.mistake("assumes 52 cards")
def only_52(lab, kept):
    """It works on a whole deck only. Where does your code count on the deck, or on its 52 cards,
    and not on the list that it is given?
    """
    return len(kept) < 52 and sum(same_cards(cards, CARDS) for cards in whole_decks(lab)) == 5


@shuffle.mistake("shuffle loses or repeats cards")
def repeats_cards(call, kept):
    """A card comes back twice. Can the same one be picked again, or be written over another?"""
    return kept.issuperset(call.value) and len(set(call.value)) < len(call.value)


@shuffle.mistake("shuffle loses or repeats cards")
def loses_cards(call, kept):
    """Some cards are missing. Does every card get its turn, and does each end up in a place of its
    own, in the list that you return?
    """
    return type(call.value) is list and kept > set(call.value)


# ---- shuffle: `counts` has how often each order came up ----

A, B, C = SPADES[:3]
CUTS = {(A, B, C), (B, C, A), (C, A, B)}
ONE_SWAP = {(A, C, B), (B, A, C), (C, B, A)}
FAIRNESS = checks.test_no_order_is_favoured


@shuffle.mistake("shuffle too weak for a deck", FAIRNESS)
def too_few_moves(times_there, made):
    """This mixes a few cards, but not many. Does every card get its turn to move?"""
    return times_there / made > 0.1


@shuffle.mistake("shuffle keeps neighbours together", FAIRNESS)
def keeps_neighbours(times_next, made):
    """Cutting a deck, turning it over or riffling it a few times moves its cards in runs. Does each
    card get a random place of its own?
    """
    return times_next / made > 0.1


@shuffle.mistake("shuffle has few orders", FAIRNESS)
def few_orders(repeats):
    """A deck has so many orders that a fair shuffle never does that. Can each card go anywhere,
    by a random number of its own? A few numbers, or a seed from a small range, are not enough.
    """
    return repeats


@shuffle.mistake("shuffle is not random")
def not_random(counts):
    """The order never changes. Does each call draw new random numbers for the cards, and is the
    list that they put in order the one that you return?
    """
    return len(counts) == 1


@shuffle.mistake("shuffle never leaves a card in place", FAIRNESS)
def always_moves(counts):
    """In a fair shuffle, a card sometimes stays where it was. Can yours be swapped with itself?"""
    return counts.keys() == {(B, C, A), (C, A, B)}


@shuffle.mistake("shuffle only cuts the deck", FAIRNESS)
def only_rotates(lab, counts):
    """Cutting leaves every card beside the same neighbours."""
    return counts.keys() == CUTS and len(set(shuffles(lab, SPADES[:5], 50))) <= 5


@shuffle.mistake("shuffle reaches only half the orders", FAIRNESS)
def even_swaps(counts):
    """A fixed number of real swaps can reach only half of all orders. May a swap change nothing?"""
    return counts.keys() in (CUTS, ONE_SWAP)


@shuffle.mistake("shuffle draws positions past the end", FAIRNESS)
def fixed_bound(counts, made):
    """The order hardly changes. Does the range of your random position follow the list's length?"""
    return len(counts) > 3 and max(counts.values()) > 0.75 * made


@shuffle.mistake("shuffle never picks one card", FAIRNESS)
def never_picks_last(counts):
    """One card always lands in the same place. Can your random position reach both ends?"""
    return any(len({order[end] for order in counts}) == 1 for end in (0, -1))


@shuffle.mistake("shuffle refuses the old order", FAIRNESS)
def never_the_same(counts):
    """The old order is as likely as any other in a fair shuffle."""
    return len(counts) == 5 and (A, B, C) not in counts


@shuffle.mistake("shuffle stops a step early", FAIRNESS)
def stops_early(counts):
    """Some orders can never come up. Count the steps that your loop takes for three cards."""
    return len(counts) == 3


@shuffle.mistake("shuffle favours some orders", FAIRNESS)
def uneven_orders(call, rates):
    """Does every card have the same chance of every place? If you sort by tags: two that tie are
    settled the same way each time, so how likely is a tie?
    """
    return not call.problem and (min(rates.values()) < 0.11 or max(rates.values()) > 0.23)


@shuffle.mistake("shuffle mixes only some lists", FAIRNESS)
def some_lists_only(call, stuck):
    """A whole deck is mixed well. What does your code do differently for this list?"""
    return stuck and not call.problem


@shuffle.mistake("lets the library shuffle")
def library_shuffle(orders_all):
    """Build the order yourself, from single random numbers. The docstring describes two ways."""
    return orders_all


# ---- deal ----


def every_hand_has_all(call):
    (cards, n), hands = call.args, call.value
    return len(hands) == n > 1 and all(same_cards(hand, cards) for hand in hands)


def repeats_a_list(node):
    match node:
        case ast.BinOp(ast.List([item]), ast.Mult()) | ast.BinOp(_, ast.Mult(), ast.List([item])):
            return not isinstance(item, ast.Constant)
    return False


def divides_well(lab):
    """Whether the deal is right when no card is left over."""
    return all(
        same_cards([card for hand in call.value for card in hand], CARDS[:12])
        and {len(hand) for hand in call.value} == {12 // call.args[1]}
        for call in lab.call_each("deal", [(CARDS[:12], n) for n in (2, 3, 4)])
    )


@deal.mistake("all hands are one list")
def one_shared_hand(call):
    """`[[]] * n` holds the same list n times. How can you make a new list for each hand?"""
    return every_hand_has_all(call) and any(map(repeats_a_list, own_code("deal")))


@deal.mistake("every hand gets every card")
def all_to_all(call):
    """Is each hand a list of its own, and does each card go to only one of them?"""
    return every_hand_has_all(call)


@deal.mistake("hands overlap")
def overlap(call, n, hands):
    """A card is dealt twice. Once a card is in one hand, what keeps it out of the others?"""
    dealt = [card for hand in call.value for card in hand]
    return len(hands) == n and len(set(dealt)) < len(dealt)


@deal.mistake("left-over cards are dropped")
def remainder_dropped(lab, call, cards, n):
    """What happens to the rest when the cards do not divide evenly?"""
    kept = sum(map(len, call.value))
    is_rest = kept == len(cards) - len(cards) % n < len(cards)
    return len(call.value) == n and is_rest and divides_well(lab)


@deal.mistake("uneven hands")
def uneven_hands(lab, most, least):
    """Spread the left-over cards, at most one to a hand."""
    return most - least > 1 and divides_well(lab)


@deal.mistake("uneven hands")
def out_of_turn(most, least):
    """Round a table, nobody gets a second card until everyone has a first. Whose turn is next?"""
    return most - least > 1


def dealt_after(lab, call, rearrange):
    """That call again, with `rearrange` for shuffle. Also gives the sizes of what it shuffled."""
    sizes = []

    def shuffled(cards):
        sizes.append(len(cards))
        return rearrange(list(cards))

    lab.stand_in("shuffle", shuffled)
    return sizes, lab.call("deal", *call.args, watch=["random.shuffle", "random.sample"])


@deal.mistake("deals without shuffling")
def never_shuffles(lab, call, varies):
    """This deal never shuffles the cards: it does not call shuffle. Where does that belong?"""
    if varies:
        return False
    sizes, again = dealt_after(lab, call, list)
    return not sizes and not again.library_calls


@deal.mistake("deals without shuffling")
def shuffles_too_late(lab, call, varies):
    """Mixing each hand does not change who gets which card. What has to be shuffled, and when?"""
    return not varies and 0 < max(dealt_after(lab, call, list)[0]) < len(call.args[0])


@deal.mistake("deals without shuffling")
def drops_the_shuffle(lab, call, varies):
    """The cards are shuffled, but then dealt in their old order. Which list holds the new order,
    and which one do you deal?
    """
    if varies or mentions("deal", "seed"):
        return False
    _, unmixed = dealt_after(lab, call, list)
    _, mixed = dealt_after(lab, call, lambda cards: cards[::-1])
    return mixed.value == unmixed.value


@deal.mistake("deal mixes too little", checks.test_deal_shuffles)
def mixes_too_little(call, times_there=0, times_next=0, repeats=0, fixed=""):
    """The hands vary, but far less than after a real shuffle. A cut, a riffle or a few swaps are
    not enough. Does each card of the whole deck get a random place before any is dealt?
    """
    return not call.problem and (times_there or times_next or repeats or fixed)


# ---- battle ----

HIGHEST = checks.test_highest_card_wins


def winners(lab, *tricks):
    return [call.value for call in lab.call_each("battle", [[trick.split()] for trick in tricks])]


@battle.mistake("battle returns the card", HIGHEST)
def returns_card(lab):
    """That is the right card. The caller needs to know where it is."""
    return winners(lab, "2♠ 3♠", "A♠ K♠") == ["3♠", "A♠"]


@battle.mistake("battle finds the lowest card", HIGHEST)
def finds_lowest(lab):
    """It picks the lowest card every time. Which way round are two cards compared?"""
    return winners(lab, "2♠ 3♠", "3♠ 2♠", "A♠ K♠", "4♠ 2♠ 3♠") == [0, 1, 1, 1]


@battle.mistake("battle compares only neighbours", HIGHEST)
def neighbours_only(lab):
    """Beating the card next door is not enough. Which card should each new one be compared with?"""
    tricks = list(permutations(SPADES[:4]))
    rises = [[PLACE[a] > PLACE[b] for a, b in pairwise(trick)] for trick in tricks]
    last_rise = [max(at for at, up in enumerate([True, *each]) if up) for each in rises]
    last_pair = [2 + each[-1] for each in rises]
    return winners(lab, *map(" ".join, tricks)) in (last_rise, last_pair)


# ---- war: `bad_trick` is what battle was given in place of the top cards ----


def someone_is_out(referee):
    return len(referee.playing()) < len(referee.hands)


def stopped_early(call, referee):
    return not call.problem and referee.tricks and len(referee.playing()) > 1


GIVES_UP = "war gives up on a long game"


@war.mistake(GIVES_UP)
def gives_up_in_long_game(gives_up):
    """Real games can last for thousands of tricks. Can anything end your loop, or leave it, while
    two players still have cards?
    """
    return gives_up


@war.mistake(GIVES_UP)
def deals_again(call, referee):
    """It deals again in the middle of a game. Real games can last for thousands of tricks, and
    this one has to be played out.
    """
    return call.stopped_by == "deal" and referee.tricks > 100 and len(referee.playing()) > 1


@war.mistake("a trick is added as one card")
def trick_as_one_card(referee, bad_trick):
    """append() adds one item to a list. What adds several?"""
    return referee.tricks > 1 and type(bad_trick) is list and list in map(type, bad_trick)


@war.mistake("war plays from an empty hand")
def empty_hand(call, referee, bad_trick=()):
    """A player who is out has no top card, and sits the trick out."""
    if call.raised(IndexError):
        line = failed_line(call)
        takes_a_top = "empty" in call.problem.text or ("[0]" in line and "return" not in line)
        return someone_is_out(referee) and takes_a_top
    return someone_is_out(referee) and not is_cards(bad_trick)


@war.mistake("war does not use deal and battle")
def skips_the_game(call, referee):
    """The check follows your game through its calls of deal and battle. The docstring says how."""
    if referee.tricks or call.stopped_by == "deal" or (call.problem and not call.stopped_by):
        return False
    return not referee.hands or not mentions("war", "battle")


def loser_gets_the_ace(lab, seat):
    """Whether the ace with which `seat` takes the other's only card is then played against it."""
    hands, tricks = [["2♣"]], []
    hands.insert(seat, SPADES[:3])

    def watched_battle(cards):
        tricks.append(set(cards))
        if len(tricks) == 3:
            checks.call_off()
        return checks.lowest_in(PLACE, cards)

    lab.stand_in("deal", lambda cards, n: hands)
    lab.stand_in("battle", watched_battle)
    with suppress(Failure):
        lab.call("war", 2)
    return tricks[0] == {A, "2♣"} and ({A, B} in tricks or {A, C} in tricks)


@war.mistake("trick goes to the wrong player")
def trick_to_loser(lab, call, referee):
    """The cards of a trick go to a player who lost it. battle gives the position of the winning
    card. Whose hand do you add the cards to?
    """
    if referee.tricks < 2 or (call.problem and call.stopped_by != "battle"):
        return False
    return loser_gets_the_ace(lab, 0) or loser_gets_the_ace(lab, 1)


@war.mistake("war plays from the bottom")
def plays_bottom(referee, bad_trick):
    """A hand's top card is its first. Which end do you take from? pop() alone takes the last."""
    return referee.tricks == 1 and {hand[-1] for hand in referee.dealt} == set(bad_trick)


@war.mistake("war returns the loser", checks.test_two_players)
def returns_loser(lab, call, seat, referee=None):
    """Every trick is played by the rules, but it returns the player who has no cards left. Which
    test picks the number that you return?
    """
    if referee or call.value != 1 - seat:
        return False
    return checks.refereed_war(lab, checks.favouring(1 - seat, 2)).value == seat


@war.mistake("seats shift when a player is out")
def wrong_seat(lab, call, seat, referee=None):
    """The game is played by the rules, but the answer is not the winner's seat. Players keep their
    positions when others drop out. How can you remember who is left?
    """
    if referee or type(call.value) is not int or not 0 <= call.value < seat:
        return False
    return checks.refereed_war(lab, checks.favouring(0, 2)).value == 0


@war.mistake("seats shift when a player is out")
def seats_shift(referee, bad_trick):
    """Once someone is out, a position in the trick is no longer a seat at the table. How can you
    remember who played each card?
    """
    return someone_is_out(referee) and len(referee.hands) > 2


@war.mistake("the same trick twice")
def settles_twice(referee, bad_trick):
    """Either battle is called twice for one trick, or the played cards are still on top."""
    return referee.last == frozenset(bad_trick)


@war.mistake("played cards stay on top")
def stays_on_top(referee, bad_trick):
    """Every card played leaves the top of its hand, the winner's too. Where does the trick go?"""
    return referee.last.intersection(bad_trick).difference(*(hand[0] for hand in referee.playing()))


@war.mistake("war goes in circles")
def circles(call, referee):
    """When tricks are always picked up in seat order, the same cards keep meeting. What could you
    change about the order in which they go under the hand?
    """
    gave_up = stopped_early(call, referee) and max(referee.sightings.values()) > 2
    return referee.is_circling or gave_up


@war.mistake("war ends when one player is out")
def ends_early(call, referee):
    """The others play on. How many may have cards at the end?"""
    first_out = someone_is_out(referee) and len(referee.last) == len(referee.hands)
    return stopped_early(call, referee) and first_out


@war.mistake("war ends after one trick")
def one_trick(call, referee):
    """What makes the tricks go on, and does the `return` wait until they are over?"""
    return stopped_early(call, referee) and referee.tricks == 1


@war.mistake(GIVES_UP)
def stops_at_a_count(lab, call, referee):
    """It stops after just as many tricks in another game. Real games can last for thousands. Can
    anything end your loop, or leave it, while two players still have cards?
    """
    # Without picking up, the hands run out after 26 tricks in any game.
    if call.stopped_by or referee.tricks <= 26 or len(referee.playing()) == 1:
        return False
    other, stalling = checks.stalled_game(lab)
    return not other.stopped_by and stalling.tricks == referee.tricks


@war.mistake("cards vanish or go astray in war")
def cards_vanish(call, referee, bad_trick=None):
    """Your game and the rules part ways. Print the hands after each trick: are all 52 cards there,
    with the trick under its winner's? And is everyone who has cards still playing?
    """
    return stopped_early(call, referee) or (bad_trick is not None and referee.tricks > 1)
