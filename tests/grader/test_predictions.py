"""Predicting a stand-in's answers saves exchanges, and changes no result."""

import pytest

from gamelabs.errors import GraderFault
from gamelabs.wire.messages import StandInCall

SUITE = """
    from functools import partial
    from gamelabs.suite import Failure

    def test_total(lab):
        seen = []

        def double(n):
            if n != len(seen):
                raise Failure(f"called double({{n!r}}) out of turn.")
            seen.append(n)
            return 2 * n

        lab.stand_in("double", double, progress=True, predict={predict})
        lab.stand_in("count", lambda: len(seen))
        try:
            call = lab.call("total", {size})
        except Failure as failure:  # A test that catches it must see the same.
            failure.message += f" It printed {{failure.call.printed!r}}."
            raise
        call.returns({size} * ({size} - 1))
        assert len(seen) == {size}
"""
RIGHT = "def total(size): return sum(double(n) for n in range(size))"
DOUBLING = "partial(lambda factor, n, extra=0: factor * n + extra, 2)"

PROGRAMS = {
    "right": (RIGHT, 1),
    "asks another stand-in": ("def total(n): return sum(double(count()) for _ in range(n))", 1),
    "wrong value": (f"{RIGHT} + 1", 0),
    "refused": ("def total(size):\n for n in [0, 1, 5, 6]:\n  print(n)\n  double(n)", 0),
    "refused before an error": ("def total(size):\n double(3)\n return 1 / 0", 0),
    "refused, and never stops": ("def total(size):\n while True:\n  double(0)", 0),
    "refused before a crash": ("import os\ndef total(size):\n double(3)\n os._exit(0)", 0),
    "passes what cannot be predicted": ("def total(size):\n double(0)\n double(None)", 0),
    "raises": ("def total(size):\n double(0)\n return 1 / 0", 0),
}


@pytest.fixture
def graded(toy, score, launcher):
    def graded(program, predict, size=5, launcher=launcher, **limits):
        return score(toy(SUITE.format(predict=predict, size=size)), program, launcher, **limits)

    return graded


@pytest.mark.parametrize("predict", [DOUBLING, "lambda n: n", "lambda n: unknown"])
@pytest.mark.parametrize(("program", "points"), PROGRAMS.values(), ids=PROGRAMS)
def test_the_result_is_the_same_as_without(graded, program, points, predict):
    result = graded(program, predict)
    assert result.score == points
    assert result == graded(program, None)


def test_it_works_in_any_process(graded, any_launcher):
    assert graded(RIGHT, DOUBLING, launcher=any_launcher).score == 1


@pytest.mark.parametrize(("size", "asked"), [(500, 0), (1003, 3)])
def test_only_calls_beyond_the_limit_are_asked(graded, watched, size, asked):
    assert graded(RIGHT, DOUBLING, size, watched, call_seconds=60).score == 1
    assert sum(isinstance(each, StandInCall) for each in watched.questions) == asked


def test_a_stand_in_that_looks_at_the_program_sees_it_as_it_was(toy, score):
    tests = """
        def test_a(lab):
            seen = []
            lab.stand_in("tick", lambda: seen.append(lab.count), predict=lambda: None)
            lab.call("run").finishes()
            assert seen == [2, 2, 2]
    """
    program = "def run():\n global count\n for count in range(3):\n  tick()"
    assert score(toy(tests), program).score == 0
    assert score(toy(tests.replace("2, 2, 2", "0, 1, 2")), program).score == 1


def test_slow_code_that_makes_progress_still_has_time(graded):
    program = """
        import time
        def total(size):
            result = 0
            for n in range(size):
                until = time.process_time() + 0.02
                while time.process_time() < until:
                    pass
                result += double(n)
            return result
    """
    assert graded(program, DOUBLING, size=40, call_seconds=0.4).score == 1


@pytest.mark.parametrize("predict", ["lambda n: len(seen)", "lambda n: Failure", "abs"])
def test_a_function_that_cannot_be_sent_is_refused(graded, predict):
    with pytest.raises(GraderFault, match="uses only its parameters"):
        graded(RIGHT, predict)
