"""The mistakes that are made in lab 2. After a check fails, the first that shows is named."""

from itertools import permutations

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

LEAVES_ITS_ARGUMENT = (
    checks.test_shuffle_leaves_its_argument,
    checks.test_deal_leaves_its_argument,
    checks.test_battle_leaves_its_argument,
)


@suite.mistake("changes its argument", *LEAVES_ITS_ARGUMENT)
def changes_argument(call):
    """The caller still needs that list. `other = cards` does not copy it: what does?"""
    return call.changed_args


# ---- DECK ----


@deck.mistake("deck is not one flat list")
def nested_deck(call):
    """Each item should be one card as one string, not a list or a pair."""
    return type(call.value) is list and not is_cards(call.value)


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
def counts_from_one(call, position):
    """The first position of a list is 0."""
    return call.value == position + 1


@index_of.mistake("finds the last match", checks.test_first_of_several)
def last_match(call):
    """Your search goes on after it has found the item. Should it?"""
    item, items = call.args
    return items[call.value] == item


# ---- card_lt ----

VALUES_ONLY, SUITS_ONLY = checks.test_values_within_a_suit, checks.test_suits_within_a_value
SUIT_PAIRS = list(permutations(SUITS, 2))
SUIT_ANSWERS = [SUITS.index(a) > SUITS.index(b) for a, b in SUIT_PAIRS]


def answers(lab, *pairs):
    """What card_lt says of each pair, such as "2♠ 3♠". An error counts as None."""
    return [call.value for call in lab.call_each("card_lt", map(str.split, pairs))]


def answers_on_suits(lab):
    return answers(lab, *(f"2{a} 2{b}" for a, b in SUIT_PAIRS))


@card_lt.mistake("ignores suits", SUITS_ONLY)
def suits_ignored(lab):
    """What settles it when the two values are equal?"""
    return answers_on_suits(lab) in ([False] * 12, [True] * 12)


@card_lt.mistake("compares the wrong way round", VALUES_ONLY, SUITS_ONLY)
def backwards(lab, a, b):
    """SUITS and VALUES are highest first. Does a higher card have a larger or a smaller
    position?
    """
    if a[-1] == b[-1]:
        return answers(lab, "2♠ 3♠", "3♠ 2♠") == [False, True]
    return answers_on_suits(lab) == [not answer for answer in SUIT_ANSWERS]


@card_lt.mistake("lets the suit outrank the value", checks.test_value_before_suit)
def suit_first(lab):
    """Suits matter only between cards of the same value."""
    return answers(lab, "3♣ 2♠") == [True]


@card_lt.mistake("needs a lower value and a lower suit", VALUES_ONLY, checks.test_value_before_suit)
def needs_both(lab, a, b):
    """A higher value wins whatever the suits are. When do the suits get a say?"""
    if a[-1] == b[-1]:
        return answers(lab, "2♠ 3♠", "2♥ 3♠") == [False, True]
    return answers(lab, "2♠ A♣") == [False]


@card_lt.mistake("compares values as text", VALUES_ONLY)
def values_as_text(lab):
    """What does Python say about "K" < "A", or "9" < "10"? VALUES has the order that you need."""
    return answers(lab, "2♠ 3♠", "K♠ A♠") == [True, False]


@card_lt.mistake("compares suits as text", SUITS_ONLY)
def suits_as_text(lab):
    """Python orders characters by their codes, which is not the order of SUITS."""
    by_code = [a < b for a, b in SUIT_PAIRS]
    return answers_on_suits(lab) in (by_code, [not answer for answer in by_code])


@card_lt.mistake("reads the value from one character", VALUES_ONLY, SUITS_ONLY)
def one_character(lab, a, b):
    """How long is "10♠"? The suit is always the last character, but the value is all the rest."""
    if a[-1] != b[-1]:
        return "10" in a and answers_on_suits(lab) == SUIT_ANSWERS
    right_without_tens = answers(lab, "2♠ 3♠", "3♠ 4♠", "8♠ 9♠", "K♠ A♠") == [True] * 4
    return right_without_tens and answers(lab, "9♠ 10♠", "10♠ J♠", "10♠ 9♠") != [True, True, False]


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
    """It works on a whole deck only. Ask the list for its length."""
    return len(kept) < 52 and sum(same_cards(cards, CARDS) for cards in whole_decks(lab)) == 5


@shuffle.mistake("shuffle loses or repeats cards")
def loses_cards(lab, kept):
    """Can the same card be picked twice, or can one card be written over another?"""
    return len(whole_decks(lab)) == 5


# ---- shuffle: `counts` has how often each order came up ----

A, B, C = SPADES[:3]
CUTS = {(A, B, C), (B, C, A), (C, A, B)}
ONE_SWAP = {(A, C, B), (B, A, C), (C, B, A)}
FAIRNESS = checks.test_no_order_is_favoured


@shuffle.mistake("shuffle too weak for a deck", FAIRNESS)
def too_few_moves(times_there, made):
    """This mixes a few cards, but not many. Does every card get its turn to move?"""
    return times_there / made > 0.1


@shuffle.mistake("shuffle is not random")
def not_random(counts):
    """Where does chance come into it, at each call?"""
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
    return len(counts) > 3 and max(counts.values()) > made / 2


@shuffle.mistake("shuffle never picks one card", FAIRNESS)
def never_picks_last(counts):
    """One card always lands in the same place. Can your random position reach both ends?"""
    return any(len(set(column)) == 1 for column in zip(*counts, strict=True))


@shuffle.mistake("shuffle refuses the old order", FAIRNESS)
def never_the_same(counts):
    """The old order is as likely as any other in a fair shuffle."""
    return len(counts) == 5 and (A, B, C) not in counts


@shuffle.mistake("shuffle stops a step early", FAIRNESS)
def stops_early(counts):
    """Some orders can never come up. Count the steps that your loop takes for three cards."""
    return len(counts) < 6


@shuffle.mistake("shuffle favours some orders", FAIRNESS)
def tied_tags(rates):
    """When two tags tie, sorting settles them the same way each time. How likely is a tie? If you
    do not use tags: does every card have the same chance at each step?
    """
    return min(rates.values()) < 0.11 or max(rates.values()) > 0.23


@shuffle.mistake("shuffle mixes only some lists", FAIRNESS)
def some_lists_only(stuck):
    """A whole deck is mixed well. What does your code do differently for this list?"""
    return stuck


@shuffle.mistake("lets the library shuffle")
def library_shuffle(orders_all):
    """Build the order yourself, from single random numbers. The docstring describes two ways."""
    return orders_all


# ---- deal ----


@deal.mistake("all hands are one list")
def one_shared_hand(cards, n, hands):
    """`[[]] * n` holds the same list n times. How can you make a new list for each hand?"""
    return len(hands) == n > 1 and all(same_cards(hand, cards) for hand in hands)


@deal.mistake("hands overlap")
def overlap(call, n, hands):
    """Where does one hand end, and where does the next begin?"""
    dealt = [card for hand in call.value for card in hand]
    return len(hands) == n and len(set(dealt)) < len(dealt)


@deal.mistake("left-over cards are dropped")
def remainder_dropped(call, cards, n):
    """What happens to the rest when the cards do not divide evenly?"""
    kept = sum(map(len, call.value))
    return len(call.value) == n and kept == len(cards) - len(cards) % n < len(cards)


@deal.mistake("uneven hands")
def uneven_hands(most, least):
    """Spread the left-over cards, at most one to a hand."""
    return most - least > 1


@deal.mistake("deals without shuffling")
def not_shuffled(varies):
    """Your shuffle returns a new list and leaves the old one alone. Which of the two do
    you deal?
    """
    return not varies


# ---- battle ----

HIGHEST = checks.test_highest_card_wins


def winners(lab, *tricks):
    return [call.value for call in lab.call_each("battle", [[trick.split()] for trick in tricks])]


@battle.mistake("battle returns the card", HIGHEST)
def returns_card(lab):
    """That is the right card. The caller needs to know where it is."""
    return winners(lab, "2♠ 3♠") == ["3♠"]


@battle.mistake("battle finds the lowest card", HIGHEST)
def finds_lowest(lab):
    """card_lt(a, b) is True when which of the two is higher?"""
    return winners(lab, "2♠ 3♠", "3♠ 2♠") == [0, 1]


@battle.mistake("battle compares only neighbours", HIGHEST)
def neighbours_only(lab):
    """Beating the card next door is not enough. Which card should each new one be compared with?"""
    right_on_two = winners(lab, "2♠ 3♠", "3♠ 2♠") == [1, 0]
    return right_on_two and winners(lab, "4♠ 2♠ 3♠", "3♠ 2♠ 4♠") != [0, 2]


# ---- war: `bad_trick` is what battle was given in place of the top cards ----


def someone_is_out(referee):
    return len(referee.playing()) < len(referee.hands)


def stopped_early(call, referee):
    return not call.problem and referee.tricks and len(referee.playing()) > 1


@war.mistake("a trick is added as one card")
def trick_as_one_card(bad_trick):
    """append() adds one item to a list. What adds several?"""
    return type(bad_trick) is list and list in map(type, bad_trick)


@war.mistake("war plays from an empty hand")
def empty_hand(call, referee, bad_trick=()):
    """A player who is out has no top card, and sits the trick out."""
    if call.raised(IndexError):
        return referee.tricks
    return someone_is_out(referee) and not is_cards(bad_trick)


@war.mistake("war does not use deal and battle")
def skips_the_game(call, referee, bad_trick=()):
    """The check follows your game through its calls of deal and battle. The docstring says how."""
    never_battled = not referee.tricks and (call.stopped_by or not call.problem)
    return never_battled or call.stopped_by == "deal" or not is_cards(bad_trick)


@war.mistake("war plays from the bottom")
def plays_bottom(referee, bad_trick):
    """A hand's top card is its first. Which end does pop() take from?"""
    return referee.tricks == 1 and referee.dealt[0][-1] in bad_trick


@war.mistake("seats shift when a player is out")
def seats_shift(call, seat, referee=None, bad_trick=None):
    """Once someone is out, a position in the trick is no longer a seat at the table. How can you
    remember who played each card?
    """
    if referee is None:  # The game was played by the rules, and only its answer is wrong.
        return type(call.value) is int and call.value < seat
    return bad_trick is not None and someone_is_out(referee) and len(referee.hands) > 2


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


@war.mistake("cards vanish or go astray in war")
def cards_vanish(call, referee, bad_trick=None):
    """Print the hands after each trick. Do they hold 52 cards, in their old order, with the trick
    under its winner's? If you reorder a trick, battle's answer no longer says who played what.
    """
    return stopped_early(call, referee) or (bad_trick is not None and referee.tricks > 1)
