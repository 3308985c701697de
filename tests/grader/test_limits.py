"""Each limit stops a program that would end by itself, and so nothing else can be what stops it.

The kernel's limits are in `test_confinement.py`.
"""

import pytest

SUITE = """
import toy
from gamelabs import limits
def again(depth): return toy.nest(again, depth)
def test_a(): assert {}
"""
PROGRAM = """
import threading, time
def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
    return True
def talk(size): return [print("x" * 99_999) for _ in range(size // 100_000)]
def dive(depth): return depth == 0 or dive(depth - 1)
def nest(again, depth): return depth == 0 or again(depth - 1)
def wait(seconds): return not threading.Event().wait(seconds)
def items(count): yield from range(count)
"""


@pytest.mark.parametrize(
    ("test", "lowered", "words"),
    [
        ("toy.talk(11_000_000)", {}, "kept printing"),
        ("toy.dive(21_000)", {}, "calls deep"),
        ("again(limits.NESTED_CALLS + 2)", {}, "calls deep"),
        ("list(toy.items(12))", {"drawn_items": 10}, "never ends"),
        ("[toy.dive(0) for _ in range(12)]", {"operations": 10}, "never ends"),
        ("[toy.work(0.02) for _ in range(9)]", {"check_seconds": 0.1}, "too slow"),
        ("toy.work(0.9)", {"silent_seconds": 0.1}, "time limit"),
        ("toy.wait(3)", {"idle_seconds": 0.1}, "waited for something"),
    ],
    ids=["output", "frames", "nesting", "items", "steps", "check", "silence", "waiting"],
)
def test_a_limit_is_held(toy, score, test, lowered, words):
    result = score(toy(SUITE.format(test)), PROGRAM, **lowered)
    assert words in result.exercises[0].checks[0].message


def test_a_call_has_the_time_that_its_lab_allows(toy, score):
    suite = toy(SUITE.format("toy.work(0.4)"))
    assert suite.limits.call_seconds == 1
    assert score(suite, PROGRAM).score == 1
    assert "time limit" in score(suite, PROGRAM, call_seconds=0.1).exercises[0].checks[0].message


@pytest.mark.parametrize("number", range(3))
def test_nested_endless_loops_are_named_wherever_they_are_stopped(toy_of, score, number):
    """On some Pythons, the jump at the end of the inner loop has no line."""
    program = f"def f(a):\n while a:\n  for n in a:\n   if n > {number + 5}:\n    b = n"
    result = score(toy_of("f([1, 2]) == 0"), program, call_seconds=0.1, search_steps=0)
    assert (result.exercises[0].line, result.doubts) == (2, [])
