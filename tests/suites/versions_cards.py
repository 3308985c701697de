"""Right and wrong versions of the functions of cards, on which a student's examples are tried."""

import test_cards
from test_cards import PLACE

from gamelabs.suite import Versions, first_that

index_of = Versions("index_of", right=test_cards.index_of.stand_in)


@index_of.wrong("counts from 1")
def counts_from_one(item, items):
    """Does any example show the position of an item?"""
    return index_of.right(item, items) + 1


@index_of.wrong("finds the last of several")
def finds_the_last(item, items):
    """What does the docstring ask for when an item is there more than once?"""
    return len(items) - 1 - index_of.right(item, items[::-1])


@index_of.wrong("skips the first item")
def skips_the_first(item, items):
    """A loop can start too late. Where else in the list could the item stand?"""
    return index_of.right(item, items[1:]) + 1 if item in items[1:] else None


@index_of.wrong("stops before the last item")
def stops_early(item, items):
    """A loop can stop too soon. Where else in the list could the item stand?"""
    return index_of.right(item, items) if item in items[:-1] else None


card_lt = Versions("card_lt", right=test_cards.card_lt.stand_in)


def value(card):
    return card[:-1]


def suit(card):
    return card[-1]


@card_lt.wrong("compares the wrong way round")
def backwards(a, b):
    """Does any example compare two different cards?"""
    return card_lt.right(b, a)


@card_lt.wrong("compares values as text")
def values_as_text(a, b):
    """The order of the values is not the order of the alphabet. Where do the two differ?"""
    return card_lt.right(a, b) if value(a) == value(b) else value(a) < value(b)


@card_lt.wrong("lets the suit decide first")
def suit_first(a, b):
    """What if one card has the higher value, and the other has the higher suit?"""
    if suit(a) == suit(b):
        return card_lt.right(a, b)
    return card_lt.right("2" + suit(a), "2" + suit(b))


@card_lt.wrong("ignores the suits")
def ignores_suits(a, b):
    """When the suits decide, the answer can be True or False. Do your examples show both?"""
    return value(a) != value(b) and card_lt.right(a, b)


@card_lt.wrong("takes the ace for the lowest")
def ace_is_low(a, b):
    """Card games disagree about where one value belongs. Does any example settle that?"""
    if (value(a) == "A") != (value(b) == "A"):
        return value(a) == "A"
    return card_lt.right(a, b)


@card_lt.wrong("puts a card below itself")
def below_itself(a, b):
    """What does the docstring say about a card and itself?"""
    return a == b or card_lt.right(a, b)


def beats_the_others(position, cards):
    others = [*cards[:position], *cards[position + 1 :]]
    return PLACE[cards[position]] < min([len(PLACE), *map(PLACE.__getitem__, others)])


battle = Versions("battle", right=first_that(beats_the_others, among=range(52)))


@battle.wrong("gives the card, and not its position")
def gives_the_card(cards):
    """Does any example show what comes back for a list of cards?"""
    return cards[battle.right(cards)]


@battle.wrong("never looks at the last card")
def misses_the_last(cards):
    """The highest card can be anywhere in the list. Which places have you not tried?"""
    return battle.right(cards[:-1] or cards)


@battle.wrong("lets the first of equal values win")
def ignores_suits_in_a_trick(cards):
    """When do the suits decide a trick? Make sure that the order in the list could not."""
    return [*map(value, cards)].index(value(cards[battle.right(cards)]))


@battle.wrong("compares only neighbours")
def compares_neighbours(cards):
    """A card can beat the one just before it, and still not be the highest. Have you tried that?"""
    rises = [n for n in range(1, len(cards)) if card_lt.right(cards[n - 1], cards[n])]
    return max(rises, default=0)


@battle.wrong("changes its argument")
def sorts_its_argument(cards):
    """More than the result matters here. How could an example look at the list afterwards?"""
    position = battle.right(cards)
    if type(cards) is list:
        cards.sort(key=PLACE.get)
    return position
