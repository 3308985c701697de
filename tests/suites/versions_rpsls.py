"""Right and wrong versions of the functions of rpsls, on which a student's examples are tried."""

import test_rpsls
from test_rpsls import NAMES, NUMBERS

from gamelabs.suite import Versions


def is_no_name(name):
    """Whether "Rock" and " rock" count as names is up to the student."""
    return type(name) is str and name.strip().lower() not in NUMBERS


name_to_number = Versions(
    "name_to_number", right=test_rpsls.name_to_number.stand_in, raises={ValueError: is_no_name}
)


@name_to_number.wrong("counts from 0")
def counts_from_zero(name):
    """Does any example show the number of one of the five names?"""
    return name_to_number.right(name) - 1


@name_to_number.wrong("mixes up two names")
def mixes_up_names(name):
    """Each name is a case of its own. Which names have no example yet?"""
    return name_to_number.right({"spock": "paper", "paper": "spock"}.get(name, name))


@name_to_number.wrong("forgets a name")
def forgets_a_name(name):
    """The last case of a function is easily forgotten. Which names have no example yet?"""
    return name_to_number.right("" if name == "scissors" else name)


@name_to_number.wrong("gives any word a number")
def numbers_any_word(name):
    """What does the docstring say about a word that is no name?"""
    return name_to_number.right(name if name in NUMBERS else "scissors")


@name_to_number.wrong("accepts a part of a name")
def accepts_a_part(name):
    """People often stop typing too soon. What should happen to a word that is almost a name?"""
    return name_to_number.right(next((whole for whole in NUMBERS if name in whole), name))


number_to_name = Versions(
    "number_to_name",
    right=test_rpsls.number_to_name.stand_in,
    raises={ValueError: lambda number: type(number) is int and number not in NAMES},
)


@number_to_name.wrong("gives the next name")
def gives_the_next_name(number):
    """Does any example show the name of one of the five numbers?"""
    return number_to_name.right(number % 5 + 1 if number in NAMES else number)


@number_to_name.wrong("refuses the lowest number")
def refuses_the_lowest(number):
    """Mistakes hide at the edges. Do your examples reach both ends of the allowed numbers?"""
    return number_to_name.right(0 if number == 1 else number)


@number_to_name.wrong("refuses the highest number")
def refuses_the_highest(number):
    """Mistakes hide at the edges. Do your examples reach both ends of the allowed numbers?"""
    return number_to_name.right(0 if number == 5 else number)


@number_to_name.wrong("names a number that is too small")
def counts_from_the_end(number):
    """What should happen to a number that is just too small?"""
    return number_to_name.right(number + 5 if number < 1 else number)


@number_to_name.wrong("names a number that is too large")
def names_large_numbers(number):
    """A number can be out of range on either side. Have you tried both sides?"""
    return number_to_name.right(min(number, 5))
