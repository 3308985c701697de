"""Traces: what they record, and that they replay the very call that failed."""

import json
import textwrap

import pytest

from gamelabs import limits
from gamelabs.engine import graded
from gamelabs.render.trace import rows
from gamelabs.tracing import short_trace, trace_call, trace_failure

ANY_SUITE = "import toy\ndef test_a(): assert toy.f() == 1"


def dedent(program):
    return textwrap.dedent(program).lstrip("\n")


@pytest.fixture
def typed(toy, launcher):
    """Trace an expression on a program."""

    def typed(program, call, *entries, launcher=launcher, **options):
        lines = iter(entries)
        about = toy(ANY_SUITE), dedent(program), "toy.py", call
        return trace_call(*about, lambda _: next(lines, None), launcher=launcher, **options)

    return typed


@pytest.fixture
def failed(toy, launcher):
    def failed(tests, program, launcher=launcher):
        return trace_failure(toy(tests), dedent(program), "toy.py", launcher=launcher)

    return failed


@pytest.fixture
def for_page(toy, launcher):
    def for_page(tests, program):
        with graded(toy(tests), dedent(program), "toy.py", launcher=launcher) as lab:
            return short_trace(lab)

    return for_page


def told(trace, most=60):
    return [" | ".join([row.text.strip(), *row.effects]) for row in rows(trace, most)]


def effects(trace):
    return [effect for row in rows(trace, 1000) for effect in row.effects]


# ---- The record ----


def test_lines_calls_changes_and_output(typed, any_launcher):
    program = """
        calls = 0
        def double(n):
            global calls
            calls += 1
            return 2 * n
        def f(items):
            for item in items[:]:
                if item > 1:
                    items.append(
                        double(item))
            print("got", items)
            del item
    """
    trace = typed(program, "f([1, 2])", launcher=any_launcher)
    assert [(s.kind, s.line, s.depth, s.changed, s.value) for s in trace.steps] == [
        ("call", 6, 1, {"items": "[1, 2]"}, ""),
        ("line", 7, 1, {"item": "1"}, ""),
        ("line", 8, 1, {}, "False"),
        ("line", 7, 1, {"item": "2"}, ""),
        ("line", 8, 1, {}, "True"),
        ("line", 9, 1, {}, ""),
        ("call", 2, 2, {"n": "2"}, ""),
        ("line", 4, 2, {"calls": "1"}, ""),
        ("line", 5, 2, {}, ""),
        ("return", 5, 2, {}, "4"),
        ("more", 9, 1, {"items": "[1, 2, 4]"}, ""),
        ("line", 7, 1, {}, ""),
        ("line", 11, 1, {}, ""),
        ("line", 12, 1, {}, ""),
        ("return", 12, 1, {}, "None"),
    ]
    assert (trace.steps[6].found, trace.steps[7].globals) == ({"calls": "0"}, ["calls"])
    assert (trace.steps[-3].printed, trace.steps[-2].deleted) == ("got [1, 2, 4]\n", ["item"])
    assert trace.outcome == "returned None"


CHANGES = {
    "in the middle of a long list": ("x = list(range(99))\n x[50] = 0", "x[50] = 0"),
    "deep inside": ("x = {'a': [[1]]}\n x['a'][0][0] = 2", 'x = {"a": [[2]]}'),
    "an attribute": ("x = Box()\n x.size = 2", "x.size = 2"),
    "a slot": ("x = Slim()\n x.a = 1\n x.b = 2", "x.b = 2"),
    "a class's variable": ("Box.made += 1", "Box.made = 1 (global)"),
    "a global, in place": ("SEEN.add(10)\n SEEN.add(9)", "SEEN = {9, 10} (global)"),
    "only the type": ("x = 1\n x = True", "x = True"),
    "a list in itself": ("x = []\n x.append(x)", "x = [...]"),
    "a huge number": ("x = 10**5000", "x = <a huge number>"),
    "a huge list": ("x = [0] * 10**6\n x.append(7)", "more, 7]"),
    "control codes": ("x = '\\x1b[2J\\n'", r'x = "\x1b[2J\n"'),
    "a comprehension": ("x = [n for n in range(3)]", "x = [0, 1, 2]"),
    "a draw": ("random.randint(4, 4)", "random.randint(4, 4) gives 4"),
}


@pytest.mark.parametrize(("body", "last"), CHANGES.values(), ids=CHANGES)
def test_what_a_line_did(typed, body, last):
    given = "import random\nSEEN = set()\nclass Box:\n made = 0\n def __init__(s): s.size = 1\n"
    given += "class Slim: __slots__ = 'a', 'b'\n"
    assert effects(typed(f"{given}def f():\n {body}\n return 1", "f()"))[-2].endswith(last)


def test_the_fraction_that_is_shown_is_the_one_drawn(typed):
    trace = typed("from random import random\ndef f(): return random()", "f()")
    assert trace.outcome == f"returned {trace.steps[1].given[0].value}"


def test_a_global_is_followed_under_another_name(typed):
    trace = typed("DECK = [1]\nsize = 3\ndef f(cards):\n cards.pop()\n cards.size", "f(DECK)")
    assert trace.steps[0].found == {"DECK": "[1]"}
    assert trace.steps[1].changed == {"cards": "[]", "DECK": "[]"}


def test_showing_a_value_runs_none_of_the_students_code(typed):
    program = """
        touched = []
        class Touchy(list):
            def __repr__(self): touched.append("repr")
            def __iter__(self): touched.append("iter")
            def __len__(self): touched.append("len")
        class Nosy:
            def __repr__(self): touched.append("repr")
            def __eq__(self, other): touched.append("eq")
            def __getattribute__(self, name): touched.append(name)
        class Odd(Exception):
            def __str__(self): touched.append("str")
        def f():
            values, numbers = [Touchy([1]), Nosy()], (n for n in [1, 2])
            pairs = zip("ab", "cd")
            try:
                raise Odd(values)
            except Odd as error:
                pass
            return touched, list(numbers), len(list(pairs))
    """
    assert typed(program, "f()").outcome == "returned ([], [1, 2], 2)"


def test_exceptions(typed):
    program = """
        def g():
            try:
                return [][0]
            finally:
                pass
        def f():
            try:
                g()
            except IndexError:
                return int("x")
    """
    steps = [step for step in typed(program, "f()").steps if step.kind not in ("line", "call")]
    assert [(step.kind, step.function, step.value.split(":")[0]) for step in steps] == [
        ("raise", "g", "IndexError"),
        ("abandon", "g", ""),
        ("raise", "f", "ValueError"),
        ("abandon", "f", ""),
    ]


def test_generators(typed):
    program = "def g():\n yield 1\n yield from [2]\ndef f():\n for n in g():\n  pass"
    steps = [step for step in typed(program, "f()").steps if step.kind not in ("line", "more")]
    assert [step.kind + step.value for step in steps] == [
        *("call", "call", "yield1", "resume", "yield2", "resume", "returnNone", "returnNone"),
    ]
    assert "list(g())" in typed(program, "g()").note


def test_the_students_own_modules(typed):
    trace = typed("import mine", "mine.g()", modules={"mine.py": "def g():\n return 1"})
    assert [row.place for row in rows(trace, 9)] == ["", "mine.py:2"]


def test_input(typed):
    program = "def f():\n return input('A? ') + input('B? ')"
    trace = typed(program, "f()", "x", "y")
    assert effects(trace) == ["prints: A? B? ", 'typed: "x"', 'typed: "y"', 'returns "xy"']
    assert "nothing more to read" in typed(program, "f()", "x").outcome


# ---- Long and endless calls ----


def test_a_long_loop_is_folded(typed):
    program = "def f():\n total = 0\n for n in range(500):\n  total += n\n return total"
    lines = told(typed(program, "f()"))
    assert "... 489 more times round ... | n = 498 | total = 124251" in lines
    assert lines[-1] == "return total | returns 124750"


def test_deep_recursion_is_folded(typed):
    lines = told(typed("def f(n):\n return n and 1 + f(n - 1)", "f(300)"))
    assert "f(n=292) | goes 292 calls deeper | returns 292" in lines
    assert lines[-1].endswith("returns 300")


def test_a_call_runs_on_past_the_last_step(typed):
    trace = typed("def f():\n for n in range(10**5):\n  pass\n return n", "f()")
    assert (len(trace.steps), trace.cut, trace.repeats) == (limits.TRACE_STEPS, True, [])
    assert trace.outcome == "returned 99999"


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("n = 1\n while n:\n  try: n + 1\n  except: pass", [3, 4]),
        ("while True: f", [2]),
        ("for n in range(9999):\n  pass\n while n:\n  pass", []),
    ],
    ids=["plain", "one line", "after a long loop"],
)
def test_an_endless_loop_ends_on_its_lines(typed, body, lines):
    trace = typed(f"def f():\n {body}", "f()")
    assert ("time limit" in trace.outcome, trace.repeats) == (True, lines)
    assert ("and so on" in told(trace)[-1]) == bool(lines)


def test_the_line_that_takes_the_process_down_is_shown(typed, failed):
    program = "import ctypes\ndef f():\n x = 1\n ctypes.string_at(0)"
    for trace in (typed(program, "f()"), failed(ANY_SUITE, program)):
        assert (trace.steps[-1].line, trace.outcome) == (4, "crashed Python itself")
        assert "x = 1" in effects(trace)


# ---- The call that failed ----

REPLAYS = {
    "one of thousands": (
        "def test_a(lab):\n for c in lab.call_each('f', [[n] for n in range(5000)]): c.returns(0)",
        "def f(n):\n return int(n == 4321)",
        "f(n=4321)",
    ),
    "the same draw": (
        "def test_a(lab):\n for c in lab.repeat(999, 'f'): assert c.value < 0.99",
        "import random\ndef f():\n return random.uniform(0, 1)",
        "random.uniform(0, 1) gives 0.99",
    ),
    "lab.set": (
        "def test_a(lab):\n lab.set('LIMIT', 7)\n assert lab.f() == 0",
        "LIMIT = 1\ndef f():\n return LIMIT",
        "LIMIT is 7",
    ),
    "a stand-in": (
        "def test_a(lab):\n lab.stand_in('g', lambda n: n + 1)\n assert lab.f() == 0",
        "def g(n): pass\ndef f():\n return g(2)",
        "g(2) gives 3 (supplied by the check)",
    ),
    "a function of the test": (
        "import toy\ndef twice(n): return 2 * n\ndef test_a(): assert toy.f(twice) == 0",
        "def f(g):\n return g(2)",
        "twice(2) gives 4 (supplied by the check)",
    ),
    "steps on an object": (
        "from toy import Box\ndef test_a():\n b = Box()\n b.add()\n b.add()\n assert b.add() == 0",
        "class Box:\n n = 0\n def add(self):\n  self.n += 1\n  return self.n",
        "self.n = 3",
    ),
    "an earlier test": (
        "import toy\ndef test_a(): assert toy.f(1) == [1]\ndef test_b(): assert toy.f(2) == [2]",
        "def f(n, seen=[]):\n seen.append(n)\n return seen[:]",
        "f(n=2, seen=[1])",
    ),
    "unittest": (
        "import unittest, toy\nclass T(unittest.TestCase):\n def test_a(self):\n"
        "  for n in range(9):\n   with self.subTest(n): self.assertEqual(toy.f(n), 0)",
        "def f(n):\n return n // 5",
        "f(n=5)",
    ),
    "a generator": (
        "import toy\ndef test_a(): assert list(toy.f(2)) == [1, 2]",
        "def f(n):\n for m in range(n):\n  yield m",
        "yields 1",
    ),
    "a script": (
        "def test_a(lab): assert 'Hi' in lab.run(typed=['Al']).printed",
        "def f(name):\n print('Bye', name)\nif __name__ == '__main__':\n f(input())",
        "prints: Bye Al",
    ),
}


@pytest.mark.parametrize(("tests", "program", "words"), REPLAYS.values(), ids=REPLAYS)
def test_the_failure_is_replayed(failed, for_page, any_launcher, tests, program, words):
    trace = failed(tests, program, any_launcher)
    assert words in "\n".join(told(trace))
    assert not trace.note
    assert for_page(tests, program).steps == trace.steps


def test_a_result_that_the_clock_decides_is_owned_up_to(failed, for_page):
    program = "import time\ndef f():\n return time.perf_counter_ns()"
    assert "This time the call returned" in failed(ANY_SUITE, program).note
    assert for_page(ANY_SUITE, program) is None


def test_a_page_never_waits_for_an_endless_loop_again(toy, watched):
    tests = """
        def test_a(lab):
            lab.call("f", 0)
            calls = list(lab.call_each("f", [[1], [0]]))
            calls[0].returns(2)
    """
    program = "def f(n):\n while not n:\n  pass\n return n"
    with graded(toy(tests), program, "toy.py", launcher=watched, quick=True) as lab:
        watched.log.clear()
        trace = short_trace(lab)
    problems = [each for _, reply in watched.log for _, each in getattr(reply, "problems", ())]
    assert (trace.call, [each.kind for each in problems]) == ("f(1)", ["stopped"])


def test_a_replay_leaves_no_patch_behind(for_page):
    tests = """
        import toy
        def test_a(monkeypatch):
            monkeypatch.setattr("pytest.patched", True, raising=False)
            monkeypatch.setattr(box := toy.Box(), "n", 1)
            first = box.get()
            box.get()
            assert first == 2
    """
    assert for_page(tests, "class Box:\n n = 0\n def get(self): return self.n").steps
    assert not hasattr(pytest, "patched")


# ---- The command ----

WRONG = "def name_to_number(name):\n    size = len(name)\n    return size\n"


def test_check_mentions_a_command_that_works(write, run):
    write("rpsls", WRONG, folder="mine")
    said = run("check", "--path", "mine", "--seed", 3).stdout
    assert "gamelabs trace rpsls --path mine --seed 3\n" in said
    done = run("trace", "rpsls", "--path", "mine", "--seed", 3)
    assert "size = len(name)" in done.stdout and "size = 4" in done.stdout
    assert done.stdout.endswith('name_to_number("rock") returned 4, but should return 1.\n')
    assert done.returncode == 0


def test_json(write, run):
    write("rpsls", WRONG)
    done = run("trace", "rpsls", "name_to_number(input())", "--json", typed="ab\n")
    record = json.loads(done.stdout)
    assert (record["call"], record["outcome"]) == ("name_to_number(input())", "returned 2")
    assert [(step["function"], step["changed"], step["printed"]) for step in record["steps"]][
        1
    ] == (
        "name_to_number",
        {"size": "2"},
        "",
    )


@pytest.mark.parametrize(
    ("lab", "changes", "call", "words", "status"),
    [
        ("rpsls", "", [], "Every check passes", 0),
        ("rpsls", "def name_to_number(name):\n raise NotImplementedError", [], "not started", 0),
        ("cards", "DECK = ['A♠']", [], "no steps to show", 0),
        ("rpsls", "", ["rpsls"], "put brackets", 0),
        ("rpsls", "", ["rpsls(rock)"], "single quotes", 0),
        ("rpsls", "", ["x = 1"], "not a Python expression", 2),
    ],
)
def test_nothing_to_trace(write, run, lab, changes, call, words, status):
    write(lab, changes)
    done = run("trace", lab, *call)
    assert (words in done.stdout + done.stderr, done.returncode) == (True, status)


def test_a_syntax_error_comes_first(typed, failed):
    for trace in (typed("def f(:\n pass", "f()"), failed(ANY_SUITE, "def f(:\n pass")):
        assert (trace.message.startswith("toy.py:1: "), trace.steps) == (True, [])


def test_a_global_is_watched_in_a_function_with_very_many_names(typed):
    unused = "; ".join(f"n.a{number}" for number in range(300))
    program = f"total = 0\ndef f(n):\n global total\n if n: {unused}\n total += 1"
    assert {"total": "1"} in [step.changed for step in typed(program, "f(0)").steps]
