"""The checks for lab 1."""

import ast
import random
import re
from functools import partial

from gamelabs.suite import Mistake, Suite, expect_fair_draws, show

suite = Suite("Rock, paper, scissors, lizard, Spock", order=1)

NUMBERS = {"rock": 1, "spock": 2, "paper": 3, "lizard": 4, "scissors": 5}
NAMES = {number: name for name, number in NUMBERS.items()}
BEATS = {
    "rock": ("lizard", "scissors"),
    "spock": ("rock", "scissors"),
    "paper": ("rock", "spock"),
    "lizard": ("paper", "spock"),
    "scissors": ("paper", "lizard"),
}


def look_up(table, key):
    if key not in table:
        raise ValueError(f"{key!r} is none of the five")
    return table[key]


FROM_ZERO = Mistake(
    "numbers the choices from 0",
    "This lab numbers the choices from 1. A list numbers its positions from 0.",
)
WRONG_TABLE = Mistake(
    "choices in another order",
    "Compare your table with the docstring's. The order is not the one in the game's name.",
)
CATCH_ALL = Mistake(
    "last branch catches everything",
    "A final `else` takes everything that is left, valid or not. Test for the fifth choice too.",
)
WRAPS_AROUND = Mistake(
    "index wraps around",
    "A negative index is no error in Python: it counts from the end of the list.",
)
OTHER_ERROR = Mistake(
    "lets the lookup's own error out",
    "A failed lookup raises its own kind of error. Test the argument before you look it up.",
)

name_to_number = suite.exercise(
    "name_to_number",
    needs=["number_to_name"],
    stand_in=lambda name: look_up(NUMBERS, name),
    hints=[
        "There are five names and five answers. How can a function choose between cases?",
        "An if/elif chain, a `match` or a dictionary can each pair a name with its number.",
        "Only when all five names have been ruled out is it time to `raise ValueError(...)`.",
    ],
)


@name_to_number.check(points=3)
def test_each_name_has_its_number(lab):
    """Each of the five names gives its number."""
    for call in lab.call_each("name_to_number", zip(NUMBERS)):
        number = NUMBERS[call.args[0]]
        other = type(call.value) is int and call.value in NAMES
        call.returns(
            number, {FROM_ZERO: type(call.value) is int and not call.value, WRONG_TABLE: other}
        )


@name_to_number.check(points=1, after=[test_each_name_has_its_number])
def test_other_words_are_refused(lab):
    """Any other word raises ValueError."""
    for word in ("x", "banana", "roc", "rocks", "spoon", "pa", "liz", "scissor", "zebra"):
        call = lab.call("name_to_number", word)
        call.raises(ValueError, {CATCH_ALL: call.value == 5, OTHER_ERROR: call.raised(LookupError)})


number_to_name = suite.exercise(
    "number_to_name",
    needs=["name_to_number"],
    stand_in=lambda number: look_up(NAMES, number),
    hints=[
        "This is the table of `name_to_number`, read from right to left.",
        "If you keep the names in a list, mind that its first position is 0 and not 1.",
        "Deal with numbers that are too small or too large first, before you look anything up.",
    ],
)


@number_to_name.check(points=3)
def test_each_number_has_its_name(lab):
    """Each number from 1 to 5 gives its name."""
    for call in lab.call_each("number_to_name", zip(NAMES)):
        name = NAMES[call.args[0]]
        shifted = name == "rock" and call.value == "spock"
        call.returns(name, {FROM_ZERO: shifted, WRONG_TABLE: call.value in list(NUMBERS)})


@number_to_name.check(points=1, after=[test_each_number_has_its_name])
def test_other_numbers_are_refused(lab):
    """Any other number raises ValueError."""
    for number in (6, 0, -1, 7, 10, -4, -5, -6, 100):
        call = lab.call("number_to_name", number)
        named = call.value in list(NUMBERS)
        suspects = {
            WRAPS_AROUND: named and number < 1,
            CATCH_ALL: named,
            OTHER_ERROR: call.raised(LookupError),
        }
        call.raises(ValueError, suspects)


computer_choice = suite.exercise(
    "computer_choice",
    needs=["name_to_number", "number_to_name"],
    stand_in=lambda: random.choice(list(NAMES)),
    hints=[
        "The `random` module is already imported. Which of its functions give a whole number?",
        "Read whether the function that you pick includes its upper bound. Not all of them do.",
    ],
)


@computer_choice.check(points=4)
def test_choices_are_equally_likely(lab):
    """The numbers 1 to 5 come up equally often, whatever came before."""
    expect_fair_draws(lab, "computer_choice", range(1, 6))


NO_DRAW = Mistake(
    "does not call computer_choice",
    "Each round needs a new choice, and it must come from calling computer_choice() in rpsls.",
)
DRAWS_TWICE = Mistake(
    "draws twice in a round",
    "Each call of computer_choice() is a new draw. How can you use one result in two places?",
)
WINNER_REVERSED = Mistake(
    "winner reversed",
    "Every round goes to the wrong side. Which number is subtracted from which?",
)
WRONG_REMAINDER = Mistake(
    "wrong remainder",
    "Several rounds go wrong. Work this one out by hand: what do you divide by, and which "
    "remainders belong to each side?",
)
ONE_PAIR = Mistake(
    "one pair wrong or left out",
    "Nearly all rounds are right. Find the branch that should handle this pair of choices.",
)
WRONG_WORDS = Mistake(
    "wrong words in the sentence",
    "Compare the two sentences word by word. Are both choices there by name, the human's first?",
)

rpsls = suite.exercise(
    "rpsls",
    needs=["name_to_number", "number_to_name"],
    hints=[
        "Turn both choices into numbers first, and keep each in a variable.",
        "One remainder, given at the top of the file, tells you which of three sentences to build.",
        "Use one if/elif/else on the remainder. An f-string can put the two names in the sentence.",
    ],
)


def sentence(human, computer, reverse=False):
    if human == computer:
        return f"Both players went {human}! Tie game!"
    winner = "Human" if (computer in BEATS[human]) != reverse else "Computer"
    return f"Human went {human}! Computer went {computer}! {winner} wins!"


def says(call, expected):
    def letters(text):
        return re.sub(r"\x1b\[[\d;]*m|[\W_]", "", text).lower()  # Colours are no words either.

    return call.value == expected or (
        type(call.value) is str and letters(call.value) == letters(expected)
    )


def against(lab, computer, humans):
    """A round for each of the human's choices, against a computer that always chooses the same."""
    lab.stand_in("computer_choice", lambda: NUMBERS[computer], first=[NUMBERS[computer]])
    for call in lab.call_each("rpsls", [(human,) for human in humans]):
        call.when = f"with computer_choice() giving {NUMBERS[computer]} ({computer})"
        yield call, call.args[0], computer


def ties(lab):
    for computer in NUMBERS:
        yield from against(lab, computer, [computer])


def contests(lab):
    for computer in NUMBERS:
        yield from against(lab, computer, [human for human in NUMBERS if human != computer])


def diagnose(lab, call, pair):
    rounds = {(human, computer): other for other, human, computer in contests(lab)}
    wrong = [pair for pair in rounds if not says(rounds[pair], sentence(*pair))]
    flipped = [pair for pair in wrong if says(rounds[pair], sentence(*pair, reverse=True))]
    text = call.value.lower() if type(call.value) is str else ""
    return {
        WINNER_REVERSED: len(flipped) == len(rounds),
        ONE_PAIR: pair in wrong and len(wrong) <= 2,
        WRONG_REMAINDER: text and (pair in flipped or ("tie" in text) != (pair[0] == pair[1])),
        WRONG_WORDS: text,
    }


def expect_sentences(lab, rounds):
    details = []
    for call, human, computer in rounds:
        expected = sentence(human, computer)
        if call.value is not None and not call.stand_ins_called.count("computer_choice"):
            call.fail("never called computer_choice().", NO_DRAW)
        if not says(call, expected):
            call.returns(expected, partial(diagnose, lab, call, (human, computer)))
        if call.value != expected:
            details.append(f"{show(call.value)} should read {show(expected)}")
    if details:
        lab.note(f"rpsls has the right words, but mind the details: {details[0]}.")


@rpsls.check(points=2)
def test_ties(lab):
    """The same choice on both sides is a tie."""
    expect_sentences(lab, ties(lab))


@rpsls.check(points=4)
def test_contests(lab):
    """Each of the other 20 rounds names both choices and the right winner."""
    expect_sentences(lab, contests(lab))


@rpsls.check(points=2, after=[test_ties, test_contests])
def test_one_draw_a_round(lab):
    """The computer chooses once in each round."""
    for computer in NUMBERS:
        for call, _, _ in against(lab, computer, NUMBERS):
            if (draws := call.stand_ins_called.count("computer_choice")) > 1:
                what = f"called computer_choice() {draws} times, but should call it once."
                call.fail(what, DRAWS_TWICE)
    for name in ("name_to_number", "number_to_name", "rpsls"):
        statements = ast.iter_child_nodes(lab.source(name))
        if "iii" in "".join("i" if isinstance(s, ast.If) else "." for s in statements):
            lab.note(
                f"{name} has a run of separate `if`s. When only one can apply, "
                "`elif` or `match` makes that plain."
            )
