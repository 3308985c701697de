"""The four labs' hints state a fact first, and each program gets the one that is true of it."""

import re

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.engine import grade_lab
from gamelabs.pytest_adapter.assemble import declared_mistakes
from gamelabs.results import Mistake
from gamelabs.suite import draws

LABS = ("rpsls", "cards", "rpssl", "hangman")


def unquoted(hint):
    return re.sub(r'"[^"]*"|`[^`]*`', "...", hint)


def diagnosis_hints(lab):
    shared = [each for each in vars(draws).values() if isinstance(each, Mistake)]
    return [mistake.hint for mistake in [*declared_mistakes(installed_course().lab(lab)), *shared]]


@pytest.mark.parametrize("lab", LABS)
def test_no_hint_asks_two_questions(lab):
    asked_for = [hint for each in installed_course().lab(lab).exercises for hint in each.hints]
    hints = diagnosis_hints(lab) + asked_for
    assert [hint for hint in hints if unquoted(hint).count("?") > 1] == []


@pytest.mark.parametrize("lab", LABS)
def test_no_diagnosis_begins_with_a_question(lab):
    assert [hint for hint in diagnosis_hints(lab) if re.match(r"[^.]*\?", unquoted(hint))] == []


def test_a_players_parameters_are_hinted_at_before_nonlocal():
    hints = " ".join(installed_course().lab("hangman").exercises[0].hints)
    assert hints.index("*args") < hints.index("nonlocal")


@pytest.mark.parametrize(
    ("program", "said"),
    [
        ("cards/wrong_deal_never_shuffles", "never shuffles"),
        ("cards/wrong_deal_shuffles_hands", "Mixing each hand"),
        ("cards/wrong_shuffle_dropped", "dealt in their old order"),
        ("cards/wrong_with_replacement", "comes back twice"),
        ("cards/wrong_blind_sh_dict_tags", "Some cards are missing"),
        ("cards/wrong_remainder_to_last", "left-over cards"),
        ("cards/wrong_deal_at_random", "Whose turn"),
        ("cards/wrong_war_seats_shift", "a position in the trick"),
        ("cards/wrong_war_always_seat_zero", "not the winner's seat"),
        ("cards/wrong_war_shuffled_first", "sometimes go to a player who lost"),
        ("hangman/wrong_player_called_bare", "With brackets"),
        ("hangman/wrong_player_calls_player", "With brackets"),
        ("hangman/wrong_player_not_returned", "Does it end with a `return`"),
        ("hangman/wrong_player_own_count", "`nonlocal`"),
        ("hangman/wrong_player_stuck", "Is one added to the count"),
        ("hangman/wrong_player_counts_down", "below 0"),
        ("hangman/wrong_maker_answers_messages", "no function inside `player1_maker` yet"),
        ("hangman/wrong_maker_takes_the_message", "no function inside `player2_maker` yet"),
        ("rpssl/wrong_round_points_swapped", "the agent got the point"),
        ("rpssl/wrong_round_all_points_to_player", "the player got the point"),
        ("rpssl/wrong_round_returns_the_loser", "the right final score"),
        ("rpssl/wrong_round_points_swapped_unprinted", "Print the score"),
    ],
)
def test_the_hint_follows_the_evidence(grade, program, said):
    assert said in failed_exercise(grade, program).hint


@pytest.mark.parametrize(
    ("program", "said"),
    [
        ("rpssl/wrong_chart_missing_arrow", 'It has no arrow from "play round".'),
        ("rpssl/wrong_error_message_every_time", "does not print for a valid entry too"),
        ("rpssl/wrong_menu_error_every_time", "does not print for a valid entry too"),
    ],
)
def test_the_message_is_true_of_the_program(grade, program, said):
    assert said in failed_exercise(grade, program).message


def test_both_lines_are_named_if_an_edit_on_either_mends_the_mistake(launcher):
    solution = (folders.ROOT / "solutions" / "rpsls.py").read_text("utf-8")
    text = solution.replace("= (computer - human", "= (human - computer")
    lines = [line.strip() for line in text.split("\n")]
    subtraction = lines.index("remainder = (human - computer + 5) % 5") + 1
    condition = lines.index("elif remainder == 1 or remainder == 2:") + 1
    lab = grade_lab(installed_course().lab("rpsls"), text, "rpsls.py", launcher=launcher)
    failed = lab.exercises[-1]
    assert failed.line == subtraction
    assert failed.hint.startswith(f"Look at lines {subtraction} and {condition}. Every round")


def failed_exercise(grade, program):
    text = (folders.ROOT / "tests" / "programs" / f"{program}.py").read_text(encoding="utf-8")
    exercises = grade(program.partition("/")[0], text).exercises
    (failed,) = [exercise for exercise in exercises if exercise.status != "passed"]
    return failed
