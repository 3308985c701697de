"""The search for the line of a slip. A program marks the line that is to be blamed with `#!`."""

from dataclasses import replace

import pytest

from gamelabs.engine import grade_lab
from gamelabs.explain import causes, exercise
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
    (kinds.PARTS, "f(['b1', 'a2']) == 0; f(['a3', 'b2']) == 1; f(['a1', 'b2']) == 0",
     "x, y = a\n if x > y: #!\n  return 1\n return 0"),
    (kinds.NO_LIST, "f([1, 2]) == [1, 2]", "b = []\n for x in a:\n  b += x #!\n return b"),
    (kinds.SLICE, "f(['ox']) == 2; f(['a', 'bc']) == 3",
     "if a == []:\n  return 0\n return len(a[0]) + f(a[1]) #!"),
    (kinds.ARITHMETIC, "f(7) == 3; f(9) == 4", "return a / 2 #!"),
    (kinds.BRACKETS, "f(4) == 7.0; f(6) == 8.0", "return a + 10 / 2 #!"),
    (kinds.UPDATE, "f('abc') == 3; f('') == 0", "n = 0\n for _ in a:\n  n = 1 #!\n return n"),
    (kinds.NOT_UPDATED, "f([9, 2, 5]) == 2; f([7, 3, 4]) == 3",
     "low = a[0]\n for x in a:\n  if x < low: #!\n   best = x\n return best"),
    (kinds.VARIABLE, "f(2) == 20; f(3) == 30", "b = a * 10\n return a #!"),
    (kinds.MISSPELT, "f([]) == [1]", "a.apend(1) #!\n return a"),
    (kinds.UNQUOTED, "f('red') == 0; f('tan') == 1", "return [red, tan].index(a) #!"),
    (kinds.MISNAMED, "f(2) == 8", "totl = a * 2 #!\n print(total)\n return total * 2"),
    (kinds.ORDER, "f(3) == 7; f(4) == 6", "return a - 10 #!"),
    (kinds.TEXT, "f('Al') == 'Hello, Al'", "return 'Helo ' + a #!"),
    (kinds.CONSTANT, "f(0) == 50; f(1) == 1", "if a:\n  return a\n return 7 #!"),
    (kinds.CONVERSION, "f('12') == 13", "return a + 1 #!"),
    (kinds.NO_COPY, "f([1, 2]) == ([1, 2], [1])", "b = a #!\n b.pop()\n return a, b"),
    (kinds.FUNCTION, "f([1, 5]) == 5", "return min(a) #!"),
    (kinds.DIRECTION, "f([1, 5, 2]) == [5, 2, 1]", "return sorted(a) #!"),
    (kinds.NOT_CALLED, "f('a') == 'A'", "return a.upper #!"),
    (kinds.NOT_RETURNED, "f(2) == 4", "print(a * 2) #!"),
    (kinds.NOT_KEPT, "f(' a') == 'a!'", "a.strip() #!\n return a + '!'"),
    (kinds.ONLY_COMPARES, "f(1) == 'y'; f(0) == 'n'", "b = 'n'\n if a:\n  b == 'y' #!\n return b"),
    (kinds.TOO_EARLY, "f([0, 1]) == 'y'; f([0]) == 'n'",
     "for x in a:\n  if x:\n   return 'y'\n  else:\n   return 'n' #!"),
    (kinds.INSIDE, "f('ab') == 'ab.'", "s = ''\n for x in a:\n  s += x\n  s += '.' #!\n return s"),
    (kinds.OUTSIDE, "f('ab') == ['A', 'B']",
     "b = []\n for x in a:\n  y = x.upper()\n b.append(y) #!\n return b"),
    (kinds.EACH_PASS, "f('ab') == ['a', 'b']",
     "for x in a:\n  b = [] #!\n  b.append(x)\n return b"),
    (kinds.ONCE, "f('ab') == [1, 1]",
     "b = []\n n = 0 #!\n for _ in a:\n  n += 1\n  b += [n]\n return b"),
    (kinds.LOOP_EXIT, "f('a b c') == 1; f('ab c d') == 2; f('x') == -1",
     "at = -1\n for i in range(len(a)):\n  if a[i] == ' ':\n   at = i #!\n print()\n return at"),
    (kinds.STEP_ORDER, "f([1]) == [1, 'x', 'y']", "a.append('y') #!\n a.append('x')\n return a"),
    (kinds.NEEDLESS, "f([1]) == [1]", "a.clear() #!\n return a"),
]
# fmt: on
BOUNDARY = "f(1) == 'low'; f(2) == 'high'; f(3) == 'high'"
WRONG_BOUNDARY = "def f(a):\n if a > 2:\n  return 'high'\n return 'low'"


@pytest.fixture
def search(toy_of, launcher, monkeypatch):
    """Grade a program of one exercise, and give what the search finds for its first failure."""

    def search(checks, program, launcher=launcher, **limits):
        spec, found = toy_of(checks), []
        spec = replace(spec, limits=replace(spec.limits, **limits))

        def find_causes(failures, edit_search):
            found.append(edit_search.find(failures[0], failures[0].line))
            return causes.find_causes(failures, None)

        monkeypatch.setattr(exercise, "find_causes", find_causes)
        grade_lab(spec, program, "toy.py", launcher=launcher)
        return found[0]

    return search


@pytest.fixture
def told(toy_of, score):
    return lambda checks, program: score(toy_of(checks), program).exercises[0]


@pytest.mark.parametrize(("slip", "checks", "body"), SLIPS, ids=[case[0].name for case in SLIPS])
def test_each_kind_is_found_at_its_line(search, slip, checks, body):
    edit = search(checks, f"def f(a):\n {body}").edit
    assert (edit.slip, edit.line) == (slip, body[: body.index("#!")].count("\n") + 2)


def test_every_kind_has_a_case_and_is_a_question():
    known = [each for each in vars(kinds).values() if isinstance(each, Mistake)]
    assert [case[0] for case in SLIPS] == known
    assert all(each.hint.count("?") == 1 for each in known)


def test_the_hint_asks_and_the_score_stands(toy_of, score, any_launcher):
    result = score(toy_of(BOUNDARY), WRONG_BOUNDARY, launcher=any_launcher)
    (why,) = result.exercises
    assert why.hint == (
        "On line 2, `a > 2` was False, because `a` was 2. "
        "What should happen when the two sides of `a > 2` are equal?"
    )
    assert (why.line, result.score, result.max_score) == (2, 2, 3)
    assert ">=" not in explanation(why)


def test_a_loop_that_ends_at_once_is_not_blamed_for_a_slip_inside_it(told):
    program = """def f(a):
    b = []
    while a:
        while len(b) <= 2:
            b.append(a.pop())
        return b"""
    why = told("f([1, 2, 3, 4]) == [4, 3]; f([5, 6, 7]) == [7, 6]", program)
    assert (why.diagnosis, why.line) == (kinds.EQUAL_CASE.name, 4)


def test_an_edit_that_mends_only_the_failing_test_is_not_blamed(search):
    assert search(f"{BOUNDARY}; f(0) == 'none'", WRONG_BOUNDARY) is None


def test_an_edit_that_mends_several_tests_shows_one_of_two_slips(told):
    program = "def f(a):\n t = 0\n for i in range(a):\n  t += i\n return min(t, 50)"
    why = told("f(3) == 6; f(4) == 10; f(20) == 210", program)
    assert (why.diagnosis, why.line) == ("off by one", 3)
    assert why.hint.startswith("Line 3, `for i in range(a)`, gave `i` the values 0, 1, 2.")


def test_edits_that_pass_on_two_lines_give_no_advice(told):
    why = told("f(1) == 5; f(4) == 8", "def f(a):\n b = a + 3\n c = b + 2\n return c")
    assert why.hint.endswith("The mistake may be on line 2, or on line 3.")
    assert "?" not in why.hint


def test_another_name_is_suggested_only_if_it_works(told):
    program = "def f(a):\n total = a * 2\n return totl"
    assert told("f(1) == 2", program).hint.endswith("Did you mean `total`?")
    assert "total" not in told("f(1) == 'two'", program).hint


def test_advice_on_an_error_comes_from_the_edit_that_mends_it(told):
    program = "def f(a):\n if a == []:\n  return 0\n return len(a[0]) + f(a[1])"
    why = told("f(['ox']) == 2; f(['a', 'bc']) == 3", program)
    assert "`a[1]` asks for position 1" in why.message
    assert why.hint == "Look at line 4. `a[1]` is one item. Do you need one item here, or a slice?"


def test_the_test_that_decided_is_named_where_no_edit_helps(told):
    program = "def f(a):\n if a % 4 == 0:\n  return True\n return False"
    why = told("f(2024); not f(2023); not f(1900); f(2000)", program)
    assert (why.diagnosis, why.line) == ("condition goes the wrong way", 2)
    assert "`a % 4 == 0` was True, because `a % 4` was 0. If it had been False" in why.hint


def test_a_count_that_any_of_several_switches_mends_blames_no_value(told):
    program = "def f(a):\n n = 0\n for x in a:\n  if x in 'ae':\n   n += 1\n return n"
    assert not told("f('Apa') == 2; f('a') == 1; f('z') == 0; f('ae') == 2", program).diagnosis


def test_values_that_have_stopped_changing_are_not_said_to_go_on(told):
    program = "def f(a):\n i = 1\n while i < a:\n  if i != 3:\n   a += 0\n   i += 1\n return i"
    assert "gave `i` the values 2, 3. " in told("f(4) == 4; f(5) == 5", program).hint


def test_another_remainder_is_not_advised(told):
    program = "def f(a):\n if a % 2 == 0 or a % 5 == 0:\n  return False\n return True"
    assert (
        told("not f(4); f(7); f(13); not f(121); not f(5 * 2)", program).diagnosis != "off by one"
    )


def test_a_count_that_one_switch_mends_by_chance_blames_no_test(told):
    program = "def f(a):\n n = 0\n for x in a:\n  if x > 0:\n   n += 1\n return n"
    assert not told("f([1, 0]) == 2; f([5, 1]) == 17", program).diagnosis


def test_a_costly_test_hides_no_slip(told):
    program = "def f(a):\n if a == 0:\n  return 0\n if a == 1:\n  return 1\n"
    program += " return f(a - 1) + f(a - 2)"
    why = told("f(0) == 1; f(2) == 2; f(5) == 8; f(23) == 46368", program)
    assert (why.diagnosis, why.line) == ("off by one", 3)
    assert {check.line for check in why.checks} == {3}


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("age = int(input())\nif age > 18:\n print(18)\nelse:\n print(0)", 2),
        ("n = int(input())\nt = 0\nfor _ in range(n // 18):\n t = 18\n print(t)", 5),
    ],
)
def test_a_scripts_own_lines_are_searched(toy, score, script, line):
    tests = """
        import pytest
        @pytest.mark.parametrize(("typed", "due"), [("40", "18"), ("5", "0"), ("18", "18")])
        def test_it(lab, typed, due):
            assert lab.run(typed=[typed]).output.strip() == due
    """
    (why,) = score(toy(tests), script).exercises
    assert (why.line, why.hint[-1]) == (line, "?")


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
    assert why.hint.startswith(f"Look at line {why.line}. ")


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
    assert "range(6)" in lines[grade("rpsls", program).exercises[1].line - 1]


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
    program = "k = []\ndef f(a):\n k.append(a)\n return len(k) * 5"
    assert search("f(1) == 5; f(2) == 5", program) is None
