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
    """It changes the list that it is given. Change only a copy: `list(cards)` makes one, but `other
    = cards` does not.
    """
    return call.changed_args


# ---- DECK ----


@deck.mistake("deck is not one flat list")
def nested_deck(call):
    """DECK has lists or pairs in it. Each item should be one card, as one string."""
    return type(call.value) is list and any(type(item) in (list, tuple) for item in call.value)


@deck.mistake("suits with an invisible mark")
def hidden_mark(item):
    """This card has an invisible character, which comes with a suit that is pasted as an emoji.
    Take the suits from SUITS.
    """
    return item not in PLACE and item.strip("\ufe0e\ufe0f") in PLACE


@deck.mistake("suit before value")
def suit_before_value(item):
    """This card has its suit first. The value comes first, as in "10♥"."""
    return item[1:] + item[:1] in PLACE


@deck.mistake("deck has values of its own")
def other_values(item):
    """This card's value is not one of VALUES. There the ace is "A", and the ten is "10"."""
    return item not in PLACE and item.endswith(SUITS) and item[:-1].isalnum()


@deck.mistake("deck typed out")
def typed_out(typed_out):
    """The cards are typed out in your file. Use loops to join each of VALUES to each of SUITS."""
    return typed_out


# ---- index_of ----


@index_of.mistake("counts positions from 1", checks.test_every_position)
def counts_from_one(lab):
    """It counts positions from 1, but the first position of a list is 0."""
    calls = lab.call_each("index_of", [(suit, list(SUITS)) for suit in SUITS])
    return [call.value for call in calls] == exactly([1, 2, 3, 4])


@index_of.mistake("finds the last match", checks.test_first_of_several)
def last_match(lab):
    """It gives the position of the last match. How can the search stop at the first?"""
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
    """When two cards have the same value, it gives the same answer whatever their suits. Where do
    you compare the suits?
    """
    return answers_on_suits(lab) in ([False] * 12, [True] * 12)


@card_lt.mistake("compares the wrong way round", VALUES_ONLY, SUITS_ONLY)
def backwards(lab, a, b):
    """On cards like these, each answer is the opposite of the right one. SUITS and VALUES are
    highest first, so a lower card has a larger position. Which way round do you compare?
    """
    if a[-1] == b[-1]:
        return answers_on_values(lab) == opposite(VALUE_ANSWERS)
    return answers_on_suits(lab) == opposite(SUIT_ANSWERS)


@card_lt.mistake("lets the suit outrank the value", checks.test_value_before_suit)
def suit_first(lab):
    """It lets a higher suit beat a higher value. Suits matter only between cards of the
    same value.
    """
    return answers(lab, "3♣ 2♠", "3♠ 2♠", "3♠ 2♣") == [True, False, False]


@card_lt.mistake("needs a lower value and a lower suit", VALUES_ONLY, checks.test_value_before_suit)
def needs_both(lab, a, b):
    """It misses that a card is lower when only its value is lower. Suits matter only between cards
    of the same value.
    """
    only_the_value = "2♠ 3♠" if a[-1] == b[-1] else "2♠ A♣"
    return answers(lab, "2♥ 3♠", "3♥ 2♠", only_the_value) == [True, False, False]


@card_lt.mistake("compares values as text", VALUES_ONLY)
def values_as_text(lab):
    """It orders the values as text, where "10" comes before "9" and "A" before "K". How can VALUES
    tell you which is higher?
    """
    as_text = [a < b for a, b in VALUE_PAIRS]
    return answers_on_values(lab) in (as_text, opposite(as_text))


@card_lt.mistake("compares suits as text", SUITS_ONLY)
def suits_as_text(lab):
    """It orders the suits as text, which is not the game's order. How can SUITS tell you which is
    higher?
    """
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
    """It goes wrong on a ten, and your code counts on two characters in a card. "10♠" has three:
    the suit is the last, and the value is all the rest.
    """
    if "10" not in a + b or not any(map(counts_characters, own_code("card_lt"))):
        return False
    if a[-1] != b[-1]:
        return answers_on_suits(lab) == SUIT_ANSWERS
    results = zip(VALUE_PAIRS, answers_on_values(lab), VALUE_ANSWERS, strict=True)
    return all(got is due for pair, got, due in results if "10♠" not in pair)


@card_lt.mistake("a card is below itself", checks.test_no_card_is_below_itself)
def below_itself(call):
    """It says that a card is lower than itself. For two equal cards, the answer is False."""
    return call.value is True


# ---- shuffle: the cards are not kept ----


def whole_decks(lab):
    """Those of five shuffles of the deck that give a list."""
    results = [call.value for call in lab.repeat(5, "shuffle", CARDS)]
    return [list(map(str, result)) for result in results if type(result) is list]


@shuffle.mistake("shuffle keeps cards from earlier calls")
def keeps_old_cards(lab, kept):
    """Each call returns more cards than the first did. A list that is made outside the function, or
    in its `def` line, keeps its cards between calls. Where is yours made?
    """
    decks = whole_decks(lab)
    return len(decks) == 5 and len(decks[4]) > len(decks[0]) > 52


@shuffle.mistake("assumes 52 cards")
def only_52(lab, kept):
    """It works on a whole deck, but not on this shorter list. Where does your code use DECK or 52
    in place of the list that it is given?
    """
    return len(kept) < 52 and sum(same_cards(cards, CARDS) for cards in whole_decks(lab)) == 5


@shuffle.mistake("shuffle loses or repeats cards")
def repeats_cards(call, kept):
    """A card comes back twice. Once you have used a card, what stops it from being used again?"""
    return kept.issuperset(call.value) and len(set(call.value)) < len(call.value)


@shuffle.mistake("shuffle loses or repeats cards")
def loses_cards(call, kept):
    """Some cards are missing. Does every card get a place of its own in the list that
    you return?
    """
    return type(call.value) is list and kept > set(call.value)


# ---- shuffle: `counts` has how often each order came up ----

A, B, C = SPADES[:3]
CUTS = {(A, B, C), (B, C, A), (C, A, B)}
ONE_SWAP = {(A, C, B), (B, A, C), (C, B, A)}
FAIRNESS = checks.test_no_order_is_favoured


@shuffle.mistake("shuffle too weak for a deck", FAIRNESS)
def too_few_moves(times_there, made):
    """In a whole deck, one card lands in the same place too often. Does every card get a random
    place?
    """
    return times_there / made > 0.1


@shuffle.mistake("shuffle keeps neighbours together", FAIRNESS)
def keeps_neighbours(times_next, made):
    """One card follows another too often, as it does when a deck is only cut or mixed a little.
    Does each card get a random place of its own?
    """
    return times_next / made > 0.1


@shuffle.mistake("shuffle has few orders", FAIRNESS)
def few_orders(repeats):
    """The same cards came out on top twice, which a fair shuffle almost never does. Does each card
    get a new random number of its own?
    """
    return repeats


@shuffle.mistake("shuffle is not random")
def not_random(counts):
    """The order is the same in every call. Do you return the list that your random numbers have put
    in order?
    """
    return len(counts) == 1


@shuffle.mistake("shuffle never leaves a card in place", FAIRNESS)
def always_moves(counts):
    """No card ever stays where it was, but in a fair shuffle one sometimes does. Can a card's
    random position be the one that it already has?
    """
    return counts.keys() == {(B, C, A), (C, A, B)}


@shuffle.mistake("shuffle only cuts the deck", FAIRNESS)
def only_rotates(lab, counts):
    """It only cuts the cards, so each keeps its neighbours. Each card needs a random place of its
    own.
    """
    return counts.keys() == CUTS and len(set(shuffles(lab, SPADES[:5], 50))) <= 5


@shuffle.mistake("shuffle reaches only half the orders", FAIRNESS)
def even_swaps(counts):
    """Only three of the six orders of three cards come up. That happens when every swap has to move
    two cards. Can a card be swapped with itself?
    """
    return counts.keys() in (CUTS, ONE_SWAP)


@shuffle.mistake("shuffle draws positions past the end", FAIRNESS)
def fixed_bound(counts, made):
    """With three cards, it gives the same order most of the time. Do your random positions
    depend on the length of the list?
    """
    return len(counts) > 3 and max(counts.values()) > 0.75 * made


@shuffle.mistake("shuffle never picks one card", FAIRNESS)
def never_picks_last(counts):
    """One card always lands in the same place. Can your random position be both the first and the
    last of the list?
    """
    return any(len({order[end] for order in counts}) == 1 for end in (0, -1))


@shuffle.mistake("shuffle refuses the old order", FAIRNESS)
def never_the_same(counts):
    """It never returns the cards in their old order. In a fair shuffle, that order is as likely as
    any other.
    """
    return len(counts) == 5 and (A, B, C) not in counts


@shuffle.mistake("shuffle stops a step early", FAIRNESS)
def stops_early(counts):
    """Only three of the six orders of three cards come up. How many cards does your loop pick at
    random when there are three?
    """
    return len(counts) == 3


@shuffle.mistake("shuffle favours some orders", FAIRNESS)
def uneven_orders(call, rates):
    """Some orders come up more often than others. Every card needs the same chance of every place.
    If you sort by random tags, can two cards get the same tag?
    """
    return not call.problem and (min(rates.values()) < 0.11 or max(rates.values()) > 0.23)


@shuffle.mistake("shuffle mixes only some lists", FAIRNESS)
def some_lists_only(call, stuck):
    """It mixes a whole deck well, but in this list one card always lands in the same place. What
    does your code do differently for it?
    """
    return stuck and not call.problem


@shuffle.mistake("lets the library shuffle")
def library_shuffle(orders_all):
    """The `random` module does the whole shuffle for you. Build the order yourself, from single
    random numbers. The docstring describes two ways.
    """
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
    """Every hand has all the cards, because `[[]] * n` holds the same list n times. How can you
    make a new list for each hand?
    """
    return every_hand_has_all(call) and any(map(repeats_a_list, own_code("deal")))


@deal.mistake("every hand gets every card")
def all_to_all(call):
    """Every hand has all the cards. Each hand needs a list of its own, and each card goes into only
    one of them.
    """
    return every_hand_has_all(call)


@deal.mistake("hands overlap")
def overlap(call, n, hands):
    """A card is dealt twice. Once a card is in one hand, what keeps it out of the others?"""
    dealt = [card for hand in call.value for card in hand]
    return len(hands) == n and len(set(dealt)) < len(dealt)


@deal.mistake("left-over cards are dropped")
def remainder_dropped(lab, call, cards, n):
    """When the cards do not divide evenly, those that are left over are in no hand. Where should
    they go?
    """
    kept = sum(map(len, call.value))
    is_rest = kept == len(cards) - len(cards) % n < len(cards)
    return len(call.value) == n and is_rest and divides_well(lab)


@deal.mistake("uneven hands")
def uneven_hands(lab, most, least):
    """The hands are even only when no card is left over. Give each hand at most one of the
    left-over cards.
    """
    return most - least > 1 and divides_well(lab)


@deal.mistake("uneven hands")
def out_of_turn(most, least):
    """One hand gets at least two cards more than another. Nobody should get a second card until
    everyone has a first. Whose turn is next?
    """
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
    """This deal never shuffles the cards. Call shuffle first, and deal the list that it returns."""
    if varies:
        return False
    sizes, again = dealt_after(lab, call, list)
    return not sizes and not again.library_calls


@deal.mistake("deals without shuffling")
def shuffles_too_late(lab, call, varies):
    """It shuffles only some of the cards at a time. Mixing each hand does not change who gets which
    card, so shuffle them all before you deal.
    """
    return not varies and 0 < max(dealt_after(lab, call, list)[0]) < len(call.args[0])


@deal.mistake("deals without shuffling")
def drops_the_shuffle(lab, call, varies):
    """The cards are shuffled, but then dealt in their old order. shuffle returns a new list. Which
    list do you deal?
    """
    if varies or mentions("deal", "seed"):
        return False
    _, unmixed = dealt_after(lab, call, list)
    _, mixed = dealt_after(lab, call, lambda cards: cards[::-1])
    return mixed.value == unmixed.value


@deal.mistake("deal mixes too little", checks.test_deal_shuffles)
def mixes_too_little(call, times_there=0, times_next=0, repeats=0, fixed=""):
    """The hands vary, but far less than after a fair shuffle. Are all the cards shuffled together
    before any is dealt?
    """
    return not call.problem and (times_there or times_next or repeats or fixed)


# ---- battle ----

HIGHEST = checks.test_highest_card_wins


def winners(lab, *tricks):
    return [call.value for call in lab.call_each("battle", [[trick.split()] for trick in tricks])]


@battle.mistake("battle returns the card", HIGHEST)
def returns_card(lab):
    """It returns the highest card itself, but should return that card's position in the list."""
    return winners(lab, "2♠ 3♠", "A♠ K♠") == ["3♠", "A♠"]


@battle.mistake("battle finds the lowest card", HIGHEST)
def finds_lowest(lab):
    """It picks the lowest card every time. Which way round are two cards compared?"""
    return winners(lab, "2♠ 3♠", "3♠ 2♠", "A♠ K♠", "4♠ 2♠ 3♠") == [0, 1, 1, 1]


@battle.mistake("battle compares only neighbours", HIGHEST)
def neighbours_only(lab):
    """It compares each card only with the one beside it. Each should be compared with the highest
    so far.
    """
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
    """It stopped a long game before anyone had won. Real games can last for thousands of tricks.
    What can end your loop while two players still have cards?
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
    """A whole list was played as if it were one card. `append` adds a list as one item, and
    `extend` adds each of its cards.
    """
    return referee.tricks > 1 and type(bad_trick) is list and list in map(type, bad_trick)


@war.mistake("war plays from an empty hand")
def empty_hand(call, referee, bad_trick=()):
    """It tries to play a card from an empty hand. A player who has no cards left must
    be skipped.
    """
    if call.raised(IndexError):
        line = failed_line(call)
        takes_a_top = "empty" in call.problem.text or ("[0]" in line and "return" not in line)
        return someone_is_out(referee) and takes_a_top
    return someone_is_out(referee) and not is_cards(bad_trick)


@war.mistake("war does not use deal and battle")
def skips_the_game(call, referee):
    """It does not call both deal and battle. Start with `deal(DECK, n)`, and call battle once for
    each trick.
    """
    if referee.tricks or call.stopped_by == "deal" or (call.problem and not call.stopped_by):
        return False
    return not referee.hands or not mentions("war", "battle")


def parts_from_the_rules(call, referee):
    """Whether it played some tricks, and then ended or played the wrong cards."""
    return referee.tricks > 1 and (not call.problem or call.stopped_by == "battle")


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
    """The cards of a trick go to a player who lost it. battle returns the position of the winning
    card. Whose hand do you add the cards to?
    """
    return parts_from_the_rules(call, referee) and any(
        all(loser_gets_the_ace(lab, seat) for _ in range(12)) for seat in (0, 1)
    )


@war.mistake("war plays from the bottom")
def plays_bottom(referee, bad_trick):
    """It plays the last card of each hand, but the top card is the first. `pop()` takes the last
    card, and `pop(0)` the first.
    """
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
    """Every trick is played by the rules, but the number that it returns is not the winner's seat.
    A seat is a position in the list that deal gave, even after others are out. How do you find the
    winner's?
    """
    if referee or type(call.value) is not int or not 0 <= call.value < seat:
        return False
    return checks.refereed_war(lab, checks.favouring(0, 2)).value == 0


@war.mistake("seats shift when a player is out")
def seats_shift(referee, bad_trick):
    """It plays the wrong cards after a player is out. From then on, a position in the trick need
    not be that player's position among the hands. How can you remember who played each card?
    """
    return someone_is_out(referee) and len(referee.hands) > 2


@war.mistake("the same trick twice")
def settles_twice(referee, bad_trick):
    """battle got the same cards twice in a row. Either it is called twice for one trick, or the
    played cards are still on top of the hands.
    """
    return referee.last == frozenset(bad_trick)


@war.mistake("played cards stay on top")
def stays_on_top(referee, bad_trick):
    """A card from the last trick is played again too soon. Every played card should leave the top
    of its hand, and go to the bottom of the winner's.
    """
    return referee.last.intersection(bad_trick).difference(*(hand[0] for hand in referee.playing()))


@war.mistake("war goes in circles")
def circles(call, referee):
    """The same hands keep coming back. That happens when tricks are always picked up in the same
    order. How could you vary the order in which the cards go under the hand?
    """
    gave_up = stopped_early(call, referee) and max(referee.sightings.values()) > 2
    return referee.is_circling or gave_up


@war.mistake("war ends when one player is out")
def ends_early(call, referee):
    """It ends as soon as one player is out. The game should go on until only one player
    has cards.
    """
    first_out = someone_is_out(referee) and len(referee.last) == len(referee.hands)
    return stopped_early(call, referee) and first_out


@war.mistake("war ends after one trick")
def one_trick(call, referee):
    """It returns after one trick. Is the `return` below a loop that plays all the tricks, and not
    inside it?
    """
    return stopped_early(call, referee) and referee.tricks == 1


@war.mistake(GIVES_UP)
def stops_at_a_count(lab, call, referee):
    """It stops after the same number of tricks in another game too. Real games can last for
    thousands. What can end your loop while two players still have cards?
    """
    # Without picking up, the hands run out after 26 tricks in any game.
    if call.stopped_by or referee.tricks <= 26 or len(referee.playing()) == 1:
        return False
    other, stalling = checks.stalled_game(lab)
    return not other.stopped_by and stalling.tricks == referee.tricks


@war.mistake("cards vanish or go astray in war")
def trick_to_anyone(lab, call, referee):
    """The cards of a trick sometimes go to a player who lost it. battle returns a position in the
    list that it is given. Is that list still in the order of the players?
    """
    return parts_from_the_rules(call, referee) and any(
        loser_gets_the_ace(lab, seat) for seat in (0, 1) * 4
    )


@war.mistake("cards vanish or go astray in war")
def cards_vanish(call, referee, bad_trick=None):
    """By this trick, your game no longer matches the rules. Print the hands after each trick. Do
    the played cards all end up at the bottom of the winner's hand?
    """
    return stopped_early(call, referee) or (bad_trick is not None and referee.tricks > 1)
