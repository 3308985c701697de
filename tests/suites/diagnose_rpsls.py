"""The mistakes that are made in rpsls. After a failure, the first that shows is named."""

import ast
import re
from itertools import pairwise

import test_rpsls as checks
from test_rpsls import (
    BEATS,
    CONTESTS,
    NAMES,
    NUMBERS,
    Words,
    contest_sentence,
    draws,
    letters,
    rounds,
    rpsls,
    suite,
)

from gamelabs.suite import failed_line, own_code

# ---- name_to_number and number_to_name ----

TABLE = checks.test_each_name_has_its_number, checks.test_each_number_has_its_name
REFUSALS = checks.test_other_words_are_refused, checks.test_other_numbers_are_refused


def answers(lab, call):
    """What the function that failed gives for the five choices, as their numbers."""
    if type(call.args[0]) is str:
        return [each.value for each in lab.call_each(call.name, [(name,) for name in NUMBERS])]
    return [NUMBERS.get(each.value) for each in lab.call_each(call.name, [(n,) for n in NAMES])]


@suite.mistake("numbers the choices from 0", *TABLE)
def from_zero(lab, call):
    """It numbers the choices from 0, as a list does. This lab numbers them from 1."""
    if type(call.args[0]) is str:
        return sorted(answers(lab, call)) == [0, 1, 2, 3, 4]
    return answers(lab, call) == [2, 3, 4, 5, None]


@suite.mistake("choices in another order", *TABLE)
def wrong_table(lab, call):
    """It has the five choices in another order than the docstring, whose order is not the one in
    the game's name.
    """
    numbers = answers(lab, call)
    steps = {(after - before) % 5 for before, after in pairwise(numbers)}
    is_only_shifted = steps in ({1}, {4})  # That comes from arithmetic, and not from the table.
    return sorted(numbers) == [1, 2, 3, 4, 5] and not is_only_shifted


@suite.mistake("one entry wrong", *TABLE)
def wrong_entry(lab, call):
    """The other four are right. Compare what your code has for this one with the docstring."""
    right = [got == due for got, due in zip(answers(lab, call), NAMES, strict=True)]
    return right.count(False) == 1 and (call.value in NAMES or call.value in NUMBERS)


@suite.mistake("index wraps around", checks.test_other_numbers_are_refused)
def wraps_around(call):
    """It gives a name for a number that is too small. A negative position in a list is no error: it
    counts from the end. Where do you refuse numbers below 1?
    """
    (number,), names = call.args, [*NUMBERS]
    indexes = any(isinstance(node, ast.Subscript) for node in own_code(call.name))
    from_the_end = [names[index] for index in (number - 1, number) if -5 <= index < 0]
    return indexes and call.value in from_the_end


@suite.mistake("last branch catches everything", *REFUSALS)
def catch_all(call):
    """This is none of the five choices, but it got an answer. A last `else` takes everything that
    is left. Which line should raise the ValueError?
    """
    return call.value in (NAMES if type(call.args[0]) is str else NUMBERS)


@suite.mistake("lets the lookup's own error out", *REFUSALS)
def other_error(call):
    """This argument is not in your list or dictionary, so Python raises an error of its own. Test
    the argument first, and raise ValueError yourself.
    """
    return call.raised(LookupError) and not re.search(r"\braise\b", failed_line(call))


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
    """This round did not call computer_choice(). Call it inside rpsls, so that each round gets a
    new choice.
    """
    return call.value is not None and not draws(call)


@rpsls.mistake("draws twice in a round", checks.test_one_draw_a_round)
def draws_twice(call):
    """It calls computer_choice() more than once in a round, and each call can give another choice.
    How can you keep the first result and use it again?
    """
    return draws(call) > 1


@rpsls.mistake("winner reversed", checks.test_contests)
def winner_reversed(lab):
    """Every round that is no tie goes to the wrong side. Work out one remainder by hand, as the top
    of the file shows. Does your code name the same winner for it?
    """
    return sum(wrong_contests(lab).values()) == 20


@rpsls.mistake("one pair wrong or left out", checks.test_contests)
def one_pair(lab, human, computer):
    """Nearly all rounds are right, but not this one. Which line handles this pair of choices?"""
    wrong = wrong_contests(lab)
    return (human, computer) in wrong and len(wrong) <= 2


@rpsls.mistake("wrong remainder", *SENTENCES)
def wrong_remainder(call, human, computer=None):
    """This round gets the wrong outcome. Work out its remainder by hand, as the top of the file
    shows. Which sentence does your code give for that number?
    """
    computer = computer or human  # A tie has only the one.
    sentences = [contest_sentence(human, computer, side) for side in ("Human", "Computer")]
    sentences += [f"Both players went {name}! Tie game!" for name in (human, computer)]
    return draws(call) == 1 and call.value in map(Words, sentences)


@rpsls.mistake("wrong words in the sentence", *SENTENCES)
def wrong_words(call, computer=None):
    """The sentence is not worded as it should be. Compare the two word by word. Which part of your
    code makes the first word that differs?
    """
    other_outcome = "tie" if computer else "wins"
    return call.value.strip() and other_outcome not in letters(call.value)
