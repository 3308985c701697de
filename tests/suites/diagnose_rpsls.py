"""The mistakes that are made in lab 1. After a check fails, the first that shows is named."""

import test_rpsls as checks
from test_rpsls import (
    BEATS,
    CONTESTS,
    NAMES,
    NUMBERS,
    Words,
    contest_sentence,
    draws,
    rounds,
    rpsls,
    suite,
)

# ---- name_to_number and number_to_name ----

TABLE = checks.test_each_name_has_its_number, checks.test_each_number_has_its_name
REFUSALS = checks.test_other_words_are_refused, checks.test_other_numbers_are_refused


@suite.mistake("numbers the choices from 0", *TABLE)
def from_zero(call):
    """This lab numbers the choices from 1. A list numbers its positions from 0."""
    return (type(call.value) is int and call.value == 0) or (*call.args, call.value) == (1, "spock")


@suite.mistake("choices in another order", *TABLE)
def wrong_table(call):
    """Compare your table with the docstring's. The order is not the one in the game's name."""
    answers = NAMES if type(call.args[0]) is str else NUMBERS
    return type(call.value) in (int, str) and call.value in answers


@suite.mistake("index wraps around", checks.test_other_numbers_are_refused)
def wraps_around(call):
    """A negative index is no error in Python: it counts from the end of the list."""
    return call.args[0] < 1 and call.value in NUMBERS


@suite.mistake("last branch catches everything", *REFUSALS)
def catch_all(call):
    """A final `else` takes everything that is left, valid or not. Test for the fifth choice too."""
    return call.value == 5 if type(call.args[0]) is str else call.value in NUMBERS


@suite.mistake("lets the lookup's own error out", *REFUSALS)
def other_error(call):
    """A failed lookup raises its own kind of error. Test the argument before you look it up."""
    return call.raised(LookupError)


# ---- rpsls ----

SENTENCES = checks.test_ties, checks.test_contests


def wrong_contests(lab):
    """For each pair of choices that gets a wrong sentence: does it only name the other winner?"""
    wrong = {}
    for human, computer, call in rounds(lab, CONTESTS):
        winner, loser = ("Human", "Computer") if computer in BEATS[human] else ("Computer", "Human")
        if call.value != Words(contest_sentence(human, computer, winner)):
            wrong[human, computer] = call.value == Words(contest_sentence(human, computer, loser))
    return wrong


@rpsls.mistake("does not call computer_choice", *SENTENCES)
def no_draw(call):
    """Each round needs a new choice, and it must come from calling computer_choice() in rpsls."""
    return call.value is not None and not draws(call)


@rpsls.mistake("draws twice in a round", checks.test_one_draw_a_round)
def draws_twice(call):
    """Each call of computer_choice() is a new draw. How can you use one result in two places?"""
    return draws(call) > 1


@rpsls.mistake("winner reversed", *SENTENCES)
def winner_reversed(lab):
    """Every round goes to the wrong side. Which number is subtracted from which?"""
    return sum(wrong_contests(lab).values()) == 20


@rpsls.mistake("one pair wrong or left out", checks.test_contests)
def one_pair(lab, human, computer):
    """Nearly all rounds are right. Find the branch that should handle this pair of choices."""
    wrong = wrong_contests(lab)
    return (human, computer) in wrong and len(wrong) <= 2


@rpsls.mistake("wrong remainder", *SENTENCES)
def wrong_remainder(call, human, computer):
    """Several rounds go wrong. Work this one out by hand: what do you divide by, and which
    remainders belong to each side?
    """
    if not call.value.strip():
        return False
    loser = "Computer" if computer in BEATS[human] else "Human"
    names_the_loser = call.value == Words(contest_sentence(human, computer, loser))
    return names_the_loser or ("tie" in call.value.lower()) != (human == computer)


@rpsls.mistake("wrong words in the sentence", *SENTENCES)
def wrong_words(call):
    """Compare the two sentences word by word. Are both choices there by name, the human's first?"""
    return type(call.value) is str and call.value
