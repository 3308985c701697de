"""A student's own modules, and failures whose cause lies outside the exercise."""

import sys

import pytest

from gamelabs.course.course import installed_course
from gamelabs.engine import grade_lab
from gamelabs.program.loops import is_in_endless_loop
from gamelabs.program.source import Source

course = installed_course()

CHOICE = "def computer_choice(): return random.choice(NUMBERS)"
FIVE = "NUMBERS = [1, 2, 3, 4, 5]"


@pytest.mark.parametrize(
    ("line", "modules"),
    [
        ("from table import NUMBERS", {"table.py": FIVE}),
        ("from table import *", {"table.py": f"import numpy\nname = input()\n{FIVE}\nquit()"}),
        ("import a.b\nNUMBERS = a.b.NUMBERS", {"a/b.py": FIVE}),
        ("from a import NUMBERS", {"a/__init__.py": "from .b import *", "a/b.py": FIVE}),
        ("from pytest import NUMBERS", {"pytest.py": FIVE}),
        ("from a import NUMBERS", {"a.py": "import rpsls\nNUMBERS = range(1, 6)"}),
        (FIVE, {"random.py": "choice = min"}),
        ("import numpy, math\nfrom math import nope, e\nNUMBERS = range(1, math.ceil(2 * e))", {}),
    ],
)
def test_imports(grade, any_launcher, line, modules):
    result = grade("rpsls", f"{line}\n{CHOICE}", modules=modules, launcher=any_launcher)
    assert (result.score, result.error) == (20, "")
    assert sys.modules["pytest"] is pytest


def test_exercises_may_live_in_another_module(launcher, submission):
    suite = course.lab("rpsls")
    modules = {"game.py": submission("rpsls", "def name_to_number(name): return 0")}
    result = grade_lab(suite, "from game import *", "rpsls.py", launcher=launcher, modules=modules)
    assert (result.score, result.exercises[3].stand_ins) == (16, ["name_to_number"])


def test_another_module_hides_no_typed_answer_and_keeps_no_state(grade):
    cards = [v + s for v in ["10", *"AKQJ98765432"] for s in "♠♥♦♣"]
    result = grade("cards", "from a import DECK", modules={"a.py": f"DECK = {cards}"})
    assert result.score == 29
    code = "import a\ndef name_to_number(name): a.NUMBERS.clear()\nNUMBERS = a.NUMBERS"
    assert grade("rpsls", f"{code}\n{CHOICE}", modules={"a.py": FIVE}).score == 16


def test_a_syntax_error_in_another_module(grade):
    modules = {"a.py": f"def unused(:\n    pass\n{FIVE}"}
    result = grade("rpsls", f"from a import NUMBERS\n{CHOICE}", modules=modules)
    assert result.score == 20
    assert "line 1 of a.py" in result.error


@pytest.mark.parametrize(
    ("code", "modules", "said"),
    [
        ("NUMBERS = list(5)", {}, "which builds NUMBERS, raised TypeError"),
        ("NUMBERS = []\nfor n in 5: NUMBERS.append(n)", {}, "builds NUMBERS, raised TypeError"),
        ("from numpy import NUMBERS", {}, "'numpy' is not in Python's standard library"),
        ("from numpy import *", {}, "perhaps NUMBERS too, raised ModuleNotFoundError"),
        ("from a import NUMBERS", {"a.py": "NUMBERS = 1 / 0"}, "line 1 of a.py, which builds"),
        (f"if __name__ == '__main__':\n    {FIVE}", {}, "only under `if __name__"),
        (f"NUMBERS = []\nif __name__ == '__main__':\n    {FIVE}", {}, "only under `if __name__"),
        (
            f"def set_up():\n    global NUMBERS\n    {FIVE}\nif __name__ == '__main__': set_up()",
            {},
            "only under `if __name__",
        ),
    ],
)
def test_the_cause_is_in_the_feedback_and_not_in_the_notes(grade, code, modules, said):
    result = grade("rpsls", f"{code}\n{CHOICE}", modules=modules)
    assert result.score == 16
    assert said in result.exercises[2].message
    assert (result.notes, result.doubts) == ([], [])


def test_a_line_that_has_nothing_to_do_with_a_failure_is_not_blamed(grade):
    result = grade("rpsls", "import numpy, random\ndef computer_choice(): return random.randint(5)")
    assert "numpy" not in result.exercises[2].message
    assert "numpy" in result.notes[0]


def test_deleted_given_code_is_named(launcher, submission):
    suite = course.lab("hangman")
    text = submission("hangman").replace("game = Game()", "")
    for exercise in grade_lab(suite, text, "hangman.py", launcher=launcher).exercises:
        assert "Your file lacks game, which is part of the lab's given code." in exercise.message
        assert "fresh copy" in exercise.hint


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [("class Game:", "class Old:", "lacks Game"), ("import random\n", "", "`import random`")],
)
def test_so_is_given_code_that_other_given_code_needs(launcher, submission, old, new, said):
    suite = course.lab("hangman")
    result = grade_lab(suite, submission("hangman").replace(old, new), "a.py", launcher=launcher)
    assert said in result.exercises[0].message


def test_a_value_that_a_function_fills_is_started(grade):
    code = "DECK = []\ndef fill(): DECK.append(1)\nif __name__ == '__main__': fill()"
    assert grade("cards", code).exercises[0].diagnosis == "set up under the main guard"


OTHER_SYSTEM = "curses" if sys.platform == "win32" else "winsound"


@pytest.mark.parametrize(
    "code",
    [
        f"import {OTHER_SYSTEM}\ndef computer_choice(): {OTHER_SYSTEM}.beep()",
        f"from {OTHER_SYSTEM} import beep\ndef computer_choice(): beep()",
        f"def computer_choice():\n    import {OTHER_SYSTEM}",
        f"from {OTHER_SYSTEM} import *\ndef computer_choice(): beep()",
        "import sound\ndef computer_choice(): sound.play()",
    ],
)
def test_a_module_of_another_system_is_named_and_worth_a_look(grade, code):
    sound = {"sound.py": f"import {OTHER_SYSTEM}\ndef play(): {OTHER_SYSTEM}.beep()"}
    result = grade("rpsls", code, modules=sound if "import sound" in code else {})
    assert result.exercises[2].diagnosis == "needs another Python or system"
    (doubt,) = result.doubts
    assert f"{OTHER_SYSTEM}, on line" in doubt
    assert result.notes == []


def test_a_student_is_warned_of_what_works_only_here(grade):
    here = "msvcrt" if sys.platform == "win32" else "termios"
    result = grade("rpsls", f"import {here}")
    assert (result.score, result.doubts) == (20, [])
    assert f"{here} exists only on" in result.notes[0]


@pytest.mark.parametrize(
    ("code", "doubts"),
    [
        ("def computer_choice():\n    while True: pass", 0),
        ("def computer_choice():\n    for _ in range(10**10): pass", 1),
        (f"NUMBERS = [n for n in range(1, 10**10) if n < 6]\n{CHOICE}", 1),
    ],
)
def test_a_time_limit_is_worth_a_look_unless_the_loop_is_clearly_endless(grade, code, doubts):
    result = grade("rpsls", code)
    assert (result.score, len(result.doubts)) == (16, doubts)


@pytest.mark.parametrize(
    ("loop", "is_endless"),
    [
        ("while True: n += 1", True),
        ("while i < len(items):\n    if items[i] == item: return i", True),
        ("while left: taken.append(left[0])", True),
        ("while n not in range(5):\n    print(n)\n    m = random.random()", True),
        ("while i < len(items):\n    if items[i] == item: return i\n    i += 1", False),
        ("while left: left.pop()", False),
        ("while left: draw(left)", False),
        ("while time.time() < end: pass", False),
        ("while True:\n    n = random.random()\n    if n < 1e-9: break", False),
        ("while True:\n    for item in items:\n        if item: return", False),
        ("while not done: step()\ndef step(): ...", False),
    ],
)
def test_clear_endless_loops(loop, is_endless):
    assert is_in_endless_loop(Source(loop), [1]) == is_endless
