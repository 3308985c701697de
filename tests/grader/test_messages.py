"""What a beginner reads when an ordinary test fails."""

import textwrap

import pytest

PROGRAM = """
LIMIT = 4
def double(n): return n
def shout(): print("hi")
def items(): return [1, 2, 3]
def many(): return [*range(50), 0, *range(51, 100)]
def is_odd(n): return n % 2 == 0
def look_up(key): return {}[key]
def fold(f, start, items): return f(start, items[0])
def countdown(n): yield n
def order(items): items = sorted(items)
def ask(): input()
def forever():
    while True: yield 1
def loop():
    while True: pass
class Account:
    def __init__(self, name): self.balance = 0
    def deposit(self, amount): self.balance = -amount
    def withdraw(self, amount): pass
class Overdrawn(Exception): pass
def Tripple(n): pass
"""
HEAD = """
import pytest, toy, unittest
from toy import LIMIT, Account, Overdrawn, double, tripple
class TestCase(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def fixtures(self, capsys, monkeypatch): self.capsys, self.monkeypatch = capsys, monkeypatch
    def tearDown(self): toy.items()
    def test_it(self):
"""
MESSAGES = {
    "assert double(4) == 8": "double(4) returned 4, but should return 8.",
    "assert 8 == toy.double(n=4), 'Twice.'": "double(n=4) returned 4, but should return 8. Twice.",
    "a = double(1)\nb = double(True)\nassert a == 2": "double(1) returned 1, but should return 2.",
    "assert double(1) == pytest.approx(2, abs=0.1)": (
        "double(1) returned 1, but should return 2 ± 0.1."
    ),
    "assert toy.is_odd(3)": "is_odd(3) returned False, but should return True.",
    "assert LIMIT == 40": "LIMIT is 4, but should be 40.",
    "assert double(4) > 7": (
        "double(4) returned 4. The check expects: double(4) > 7\nHere, that is: 4 > 7"
    ),
    "assert double(4) == double(5)": (
        "double(5) returned 5. The check expects: double(4) == double(5)\nHere, that is: 4 == 5"
    ),
    "assert len([double(1), double(2)]) == 3": (
        "double(2) returned 2. len([double(1), double(2)]) is 2, but should be 3."
    ),
    "assert toy.many() == [*range(100)]": (
        "many() returned [0, 1, 2, 3, ... 95 more, 99], "
        "but should return [0, 1, 2, 3, ... 95 more, 99]. "
        "At [50], it has 0 for 50."
    ),
    "assert toy.look_up(1) == [1]": "look_up(1) raised KeyError: 1. It should return [1].",
    "with pytest.raises(ValueError):\n    toy.look_up(1)": (
        "look_up(1) raised KeyError: 1, but should raise ValueError."
    ),
    "if double(1) != 2: pytest.fail('Not double.')": "double(1) returned 1. Not double.",
    "len(toy.shout())": (
        "shout() returned None. The check could not go on with that: "
        "TypeError: object of type 'NoneType' has no len()"
    ),
    "len(LIMIT)": (
        "The check could not go on with that: TypeError: object of type 'int' has no len()"
    ),
    "toy.shout()\nassert self.capsys.readouterr().out == 'ho'": (
        'shout() printed "hi\\n", but should print "ho".'
    ),
    "items = [2, 1]\ntoy.order(items)\nassert items == [1, 2]": (
        "order([2, 1]) left its argument as [2, 1], but it should be [1, 2]."
    ),
    "assert toy.fold(lambda a, b: a + b, 0, [1, 2]) == 3": (
        "fold(lambda a, b: a + b, 0, [1, 2]) returned 1, but should return 3."
    ),
    "assert list(toy.countdown(2)) == [2, 1]": (
        "countdown(2) returned <a generator>. list(toy.countdown(2)) is [2], but should be [2, 1]."
    ),
    "a = Account('ann')\na.deposit(5)\nassert a.balance == 5": (
        "account.balance is -5, but should be 5.\n"
        'Before that:\n    account = Account("ann")\n    account.deposit(5)'
    ),
    "with pytest.raises(Overdrawn):\n    Account('ann').withdraw(5)": (
        "account.withdraw(5) returned None, but should raise Overdrawn.\n"
        'Before that:\n    account = Account("ann")'
    ),
    "self.monkeypatch.setattr('builtins.input', iter([]).__next__)\ntoy.ask()": (
        "ask() asked for more input after that."
    ),
    "with pytest.raises(Exception):\n    tripple(1)": (
        "Your file has no tripple, but line 22 has: def Tripple(n): pass"
    ),
    "with pytest.raises(Exception):\n    toy.loop()": (
        "loop() ran past the time limit, probably in an endless loop."
    ),
    "for n in (0, 3):\n    with self.subTest():\n        self.assertEqual(double(n), 2 * n)": (
        "double(3) returned 3, but should return 6."
    ),
    "self.assertEqual(toy.items(), [1], 'One.')": (
        "items() returned [1, 2, 3], but should return [1]. One."
    ),
    "toy.nowhere()": "Your file has no nowhere.",
    "assert double(0) == 0; assert double(1) == 2": (
        "double(1) returned 1. assert 1 == 2\n +  where 1 = double(1)"
    ),
    "self.assertRaises(KeyError, double, 2)": "double(2) returned 2, but should raise KeyError.",
    "self.assertIn(9, toy.items())": (
        "items() returned [1, 2, 3]. The check expects: assertIn(9, toy.items())\n"
        "Here, that is: 9 in [1, 2, 3]"
    ),
}


@pytest.fixture
def failure(toy, score):
    def failure(body, **limits):
        return score(toy(HEAD + textwrap.indent(body, " " * 8)), PROGRAM, **limits).exercises[0]

    return failure


@pytest.mark.parametrize("body", MESSAGES)
def test_the_call_what_came_back_and_what_was_due(failure, body):
    exercise = failure(body)
    assert (exercise.score, exercise.message) == (0, MESSAGES[body])


@pytest.mark.parametrize(
    ("body", "line", "diagnosis"),
    [
        ("assert toy.shout() == 'hi'", 4, "prints instead of returning"),
        ("len(toy.order([]))", 11, "no return"),
        ("assert Account('ann').withdraw(5) == 0", 20, "no return"),
        ("assert Account('ann').balance == 100", 17, ""),
        ("list(toy.forever())", 13, "endless loop"),
        ("while double(1) is not None: pass", 3, "endless loop"),
    ],
)
def test_the_line_and_the_mistake(failure, body, line, diagnosis):
    exercise = failure(body, drawn_items=100, operations=300)
    assert (exercise.line, exercise.diagnosis) == (line, diagnosis)
