"""A value whose operators agree with everything passes no test of a number."""

import pytest

AGREES = """
class Yes({base}):
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0
def mean(): return Yes({value})
"""
MEASURES = """
import math, pytest, unittest
from toy import mean
def test_approx(): assert mean() == pytest.approx(6)
def test_approx_in_a_list(): assert [mean()] == pytest.approx([6.0])
def test_distance(): assert abs(mean() - 6) < 0.01
def test_distance_reversed(): assert abs(6.0 - mean()) < 0.01
def test_range(): assert 5 < mean() <= 7
def test_close(lab): assert math.isclose(lab.mean(), 6)
class Unit(unittest.TestCase):
    def test_almost(self): self.assertAlmostEqual(mean(), 6)
    def test_greater(self): self.assertGreater(mean(), 5)
"""
CLOCK = """
class Hour({base}):
    def __init__(self, hour): self.hour = hour
    def __sub__(self, hours): return (self.hour - hours) % 12
    def __lt__(self, hour): return self.hour % 12 < hour
def noon(): return Hour(12)
"""


@pytest.mark.parametrize(
    ("base", "value", "due"),
    [("float", 0, 0), ("int", 0, 0), ("object", "", 0), ("float", 6, 8), ("int", 6, 8)],
)
def test_only_its_value_counts(toy, score, base, value, due):
    assert score(toy(MEASURES), AGREES.format(base=base, value=value)).score == due


def test_approx_takes_the_value_even_of_a_class_of_the_lab(toy, score):
    suite = toy("import pytest, toy\ndef test_it(): assert toy.Yes(0) == pytest.approx(6)")
    assert score(suite, AGREES.format(base="float", value=0)).score == 0


@pytest.mark.parametrize("base", ["int", "object"])
@pytest.mark.parametrize(
    ("head", "made", "stub"),
    [
        ("from toy import Hour", "toy.noon()", ""),
        ("", "toy.Hour(12)", ""),
        ("", "toy.noon()", "class Hour: pass\ndef noon(): pass"),
    ],
)
def test_a_class_of_the_lab_has_its_operators(toy, score, base, head, made, stub):
    suite = toy(f"import toy\n{head}\ndef test_it(): assert {made} - 13 == 11 and {made} < 1", stub)
    assert score(suite, CLOCK.format(base=base)).score == 1
