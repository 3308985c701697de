"""The search for the line of a slip. A program marks the line that is to be blamed with `#!`."""

from dataclasses import replace

import pytest

from gamelabs.engine import graded
from gamelabs.explain.edits import kinds
from gamelabs.render.feedback import explanation
from gamelabs.sandbox.in_process import InProcess
from gamelabs.suite import Mistake
from gamelabs.wire.messages import Load

# fmt: off
SLIPS = [
    (kinds.EQUAL_CASE, "f(1) == 'low'; f(2) == 'high'; f(3) == 'high'",
     "if a > 2: #!\n  return 'high'\n return 'low'"),
    (kinds.COMPARISON, "f(1) == 'low'; f(2) == 'low'; f(3) == 'high'",
     "if a < 2: #!\n  return 'high'\n return 'low'"),
    (kinds.AND_OR, "[*map(f, range(6))] == [0, 0, 1, 1, 0, 0]",
     "if a > 1 or a < 4: #!\n  return 1\n return 0"),
    (kinds.OPPOSITE, "f('1') == 'n'; f('x') == 'w'",
     "if a.isalpha(): #!\n  return 'n'\n return 'w'"),
    (kinds.TEST_ORDER, "f([]) == 'no'; f([1]) == 'yes'; f([0]) == 'no'",
     "if a[0] and a: #!\n  return 'yes'\n return 'no'"),
    (kinds.KIND_OF_EMPTY, "f([]) == 0; f(()) == 0; f([4]) == 4",
     "if a == []: #!\n  return 0\n return a[0]"),
    (kinds.BRANCHES, "f(95) == 'A'; f(85) == 'B'; f(99) == 'A'",
     "if a > 90:\n  g = 'A'\n if a > 80: #!\n  g = 'B'\n return g"),
    (kinds.TRUTH, "f(1) is True; f(0) is False",
     "if a:\n  return True\n return True #!"),
    (kinds.OFF_BY_ONE, "f(3) == 6; f(4) == 10",
     "t = 0\n for i in range(a): #!\n  t += i\n return t"),
    (kinds.POSITION, "f('abc') == 'a'", "return a[1] #!"),
    (kinds.PART, "f([7]) == 1; f([8]) == 0", "return int(a == 7) #!"),
    (kinds.ARITHMETIC, "f(7) == 3; f(9) == 4", "return a / 2 #!"),
    (kinds.UPDATE, "f('abc') == 3; f('') == 0", "n = 0\n for _ in a:\n  n = 1 #!\n return n"),
    (kinds.VARIABLE, "f(2) == 20; f(3) == 30", "b = a * 10\n return a #!"),
    (kinds.MISNAMED, "f(2) == 8", "totl = a * 2 #!\n print(total)\n return total * 2"),
    (kinds.ORDER, "f(3) == 7; f(4) == 6", "return a - 10 #!"),
    (kinds.TEXT, "f('Al') == 'Hello, Al'", "return 'Helo ' + a #!"),
    (kinds.CONSTANT, "f(0) == 50; f(1) == 1", "if a:\n  return a\n return 7 #!"),
    (kinds.CONVERSION, "f('12') == 13", "return a + 1 #!"),
    (kinds.NO_COPY, "f([1, 2]) == ([1, 2], [1])", "b = a #!\n b.pop()\n return a, b"),
    (kinds.FUNCTION, "f([1, 5]) == 5", "return min(a) #!"),
    (kinds.DIRECTION, "f([1, 5, 2]) == [5, 2, 1]", "return sorted(a) #!"),
    (kinds.NOT_CALLED, "f('a') == 'A'", "return a.upper #!"),
    (kinds.CALLED, "f(3)() == 3", "def g():\n  return a\n return g() #!"),
    (kinds.EXCEPTION, "f(1) raises", "raise KeyError(a) #!"),
    (kinds.NOT_RETURNED, "f(2) == 4", "print(a * 2) #!"),
    (kinds.LAST_RETURN, "f(0) == 5; f(1) == 1", "if a:\n  return a #!"),
    (kinds.NOT_KEPT, "f(' a') == 'a!'", "a.strip() #!\n return a + '!'"),
    (kinds.IN_PLACE, "f([2, 1]) == [1, 2]", "return a.sort() #!"),
    (kinds.NOT_RAISED, "f(0) raises; f(1) == 1", "if a:\n  return a\n return -1 #!"),
    (kinds.TOO_EARLY, "f([0, 1]) == 'y'; f([0]) == 'n'",
     "for x in a:\n  if x:\n   return 'y'\n  else:\n   return 'n' #!"),
    (kinds.INSIDE, "f('ab') == 'ab.'", "s = ''\n for x in a:\n  s += x\n  s += '.' #!\n return s"),
    (kinds.OUTSIDE, "f('ab') == ['A', 'B']",
     "b = []\n for x in a:\n  y = x.upper()\n b.append(y) #!\n return b"),
    (kinds.EACH_PASS, "f('ab') == ['a', 'b']",
     "for x in a:\n  b = [] #!\n  b.append(x)\n return b"),
    (kinds.ONCE, "f('  a') == 'a'; f(' a') == 'a'", "if a[0] == ' ': #!\n  a = a[1:]\n return a"),
    (kinds.LOOP_EXIT, "f('a b') == 'ab'",
     "s = ''\n for x in a:\n  if x == ' ':\n   break #!\n  s += x\n return s"),
    (kinds.STEP_ORDER, "f([1]) == [1, 'x', 'y']", "a.append('y') #!\n a.append('x')\n return a"),
    (kinds.NEEDLESS, "f([1]) == [1]", "a.clear() #!\n return a"),
]
# fmt: on
BOUNDARY = "f(1) == 'low'; f(2) == 'high'; f(3) == 'high'"
WRONG_BOUNDARY = "def f(a):\n if a > 2:\n  return 'high'\n return 'low'"


@pytest.fixture
def search(toy_of, launcher):
    """Grade a program of one exercise, and give that exercise with the edit that was found."""

    def search(checks, program, launcher=launcher, **limits):
        spec = toy_of(checks)
        spec = replace(spec, limits=replace(spec.limits, **limits))
        with graded(spec, program, "toy.py", launcher=launcher) as lab:
            return lab.exercises["toy"]

    return search


@pytest.mark.parametrize(("slip", "checks", "body"), SLIPS, ids=[case[0].name for case in SLIPS])
def test_each_kind_is_found_at_its_line(search, slip, checks, body):
    found = search(checks, f"def f(a):\n {body}", line_search_steps=450_000)
    assert (found.edit.slip, found.edit.line) == (slip, body[: body.index("#!")].count("\n") + 2)
    assert found.result.status == "failed"


def test_every_kind_has_a_case_and_is_a_question():
    known = [each for each in vars(kinds).values() if isinstance(each, Mistake)]
    assert [case[0] for case in SLIPS] == known
    assert all("?" in each.hint for each in known)


def test_the_hint_asks_and_the_score_stands(toy_of, score, any_launcher):
    result = score(toy_of(BOUNDARY), WRONG_BOUNDARY, launcher=any_launcher)
    (why,) = result.exercises
    assert why.hint == "Line 2: what should this comparison do when the two are equal?"
    assert (why.line, result.score, result.max_score) == (2, 2, 3)
    assert ">=" not in explanation(why)


def test_an_edit_that_mends_only_the_failing_test_is_not_blamed(search):
    found = search(f"{BOUNDARY}; f(0) == 'none'", WRONG_BOUNDARY)
    assert (found.edit, found.result.diagnosis) == (None, "")


def test_a_slip_in_a_helper_or_a_table(toy_of, score):
    suite = toy_of("f(3) == 10; f(4) == 13")
    helper = "def g(n):\n return n * 3 - 1\ndef f(a):\n return g(a)"
    table = "T = {3: 10, 4: 12}\ndef f(a):\n return T[a]"
    assert [score(suite, each).exercises[0].line for each in (helper, table)] == [2, 1]


def test_a_suites_own_diagnosis_gains_its_line(grade, submission):
    program = "def computer_choice():\n    print()\n    return random.randrange(1, 5)"
    why = grade("rpsls", program).exercises[2]
    assert why.diagnosis == "last choice never drawn"
    assert "randrange(1, 5)" in submission("rpsls", program).split("\n")[why.line - 1]
    assert f"Line {why.line}: " in why.hint


def test_a_slip_is_found_when_its_call_is_one_of_a_long_batch(grade, submission):
    program = """
        def hangman_guess_sim(letter):
            if letter in game.guessed or letter not in game.word:
                game.misses += 1
            game.guessed.add(letter)
            if game.misses >= MAX_MISSES - 1:
                return 1
            return 2 if set(game.word) <= game.guessed else 0
    """
    line = grade("hangman", program).exercises[-1].line
    assert "MAX_MISSES - 1" in submission("hangman", program).split("\n")[line - 1]


def test_an_exercise_that_passed_is_not_edited(grade, submission):
    program = "def number_to_name(number):\n    return [*map(str, range(6))][number]"
    lines = submission("rpsls", program).split("\n")
    assert "number_to_name" in lines[grade("rpsls", program).exercises[1].line - 1]


@pytest.mark.parametrize("step", ["a += 0", "b += b", "print(a)"])
def test_edits_that_never_end_are_passed_over(toy_of, score, any_launcher, step):
    """Each likelier edit of the condition makes the loop endless."""
    program = f"def f(a):\n b = [0]\n while a != 0:\n  a -= 1\n  {step}\n return min(a, 9)"
    result = score(toy_of("f(2) == 9; f(3) == 9"), program, launcher=any_launcher)
    assert (result.exercises[0].line, result.doubts) == (6, [])


def test_an_endless_loop_gets_its_line(toy_of, score):
    program = "def f(a):\n i = 0\n while i < a:\n  i -= 1\n return i"
    assert score(toy_of("f(2) == 2"), program).exercises[0].line == 4


def test_the_work_is_bounded_by_a_count(search, watched):
    def edits_tried(steps):
        watched.log.clear()
        search("f(1) == [7]", "def f(a):\n return a" + " + a * 2" * 20, watched, search_steps=steps)
        return [load.edited.statements for load in watched.requests(Load) if load.edited]

    tried = edits_tried(40_000)
    assert 8 <= len(tried) <= 10
    assert edits_tried(40_000) == tried
    assert len(edits_tried(80_000)) > 15


def test_unconfined_code_that_reaches_files_is_never_edited(toy_of, score, tmp_path):
    kept = tmp_path / "kept"
    kept.touch()
    program = f"import os\ndef f(a):\n if a > 2:\n  os.remove({str(kept)!r})\n return 'low'"
    assert not score(toy_of("f(2) == 'high'"), program, launcher=InProcess()).score
    assert kept.exists()


def test_a_failure_that_needs_earlier_tests_blames_no_edit(search):
    found = search("f(1) == 5; f(2) == 5", "k = []\ndef f(a):\n k.append(a)\n return len(k) * 5")
    assert (found.result.score, found.edit) == (1, None)
