"""Each limit stops a program that would end by itself, and so nothing else can be what stops it.

The kernel's limits are in `test_confinement.py`.
"""

import pytest

from gamelabs import limits

SUITE = """
import toy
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
        ("again(12)", {"NESTED_CALLS": 10}, "calls deep"),
        ("list(toy.items(12))", {"DRAWN_ITEMS": 10}, "never ends"),
        ("[toy.dive(0) for _ in range(12)]", {"STEPS": 10}, "never ends"),
        ("[toy.work(0.02) for _ in range(9)]", {"CHECK_SECONDS": 0.1}, "too slow"),
        ("toy.work(0.9)", {"KILL_SECONDS": 0.1}, "time limit"),
        ("toy.wait(3)", {"IDLE_SECONDS": 0.1}, "waited for something"),
    ],
    ids=["output", "frames", "nesting", "items", "steps", "check", "silence", "waiting"],
)
def test_a_limit_is_held(toy, score, monkeypatch, test, lowered, words):
    for name, value in lowered.items():
        monkeypatch.setattr(limits, name, value)
    assert words in score(toy(SUITE.format(test)), PROGRAM).exercises[0].checks[0].message


def test_a_call_has_a_second(toy, score):
    checks = score(toy(SUITE.format("toy.work(1.4)")), PROGRAM).exercises[0].checks
    assert "time limit" in checks[0].message
    assert score(toy(SUITE.format("toy.work(0.8)")), PROGRAM).score == 1
