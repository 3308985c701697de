import random
import unittest
from unittest import mock

import pytest
from tables import MEANS

import dice
from dice import SIDES, Tally, read_throws
from gamelabs.suite import Mistake, Suite, any_of, exactly, expect_fair_draws

suite = Suite("Dice", order=5, given={"SIDES": 6}, diagnoses="diagnose_dice.py")
ONE_ROLL = Mistake("rolls once", "How many times does your code call `roll()`?")
tally_mark = pytest.mark.exercise("Tally", hints=["`self.sides` is a list."], needs=["roll"])


@pytest.mark.exercise("roll", hints=["Mind the upper bound."], stand_in=any_of(range(1, 7)))
@pytest.mark.points(2)
def test_fair(lab):
    """Each side is equally likely."""
    expect_fair_draws(lab, "roll", range(1, 7))


@pytest.mark.exercise("pair", hints=["Add two rolls."], needs=["roll"])
def test_range(lab):
    """The sum is from 2 to 12."""
    assert {call.returns_a(int) for call in lab.repeat(600, "pair")} == set(range(2, 13))


@pytest.mark.exercise("pair")
@pytest.mark.points(0.5)
def test_sum(lab):
    """Both rolls count."""
    lab.stand_in("roll", lambda: 1, first=[2, 5])
    call = lab.call("pair", when="with the rolls 2 and 5")
    call.returns(7, lambda: {ONE_ROLL: call.stand_ins_called == ["roll"]})


@pytest.mark.exercise("read_throws", hints=["`int` turns a line into a number."])
def test_the_data_file():
    """The lab's own file is read."""
    with open("labs/throws.txt") as file:
        assert read_throws("throws.txt") == exactly([int(line) for line in file])


@pytest.mark.exercise("read_throws")
@pytest.mark.after("test_the_data_file")
def test_an_empty_file(tmp_path):
    """An empty file has no throws."""
    (tmp_path / "none.txt").write_text("")
    assert read_throws(str(tmp_path / "none.txt")) == []


@tally_mark
@pytest.mark.parametrize(("sides", "mean"), MEANS)
def test_the_mean(tally, sides, mean):
    """The mean is that of the sides so far."""
    for side in sides:
        tally.add(side)
    assert tally.mean() == pytest.approx(mean, abs=0.001)


@tally_mark
@pytest.mark.parametrize("side", [0, SIDES + 1])
def test_no_such_side(side):
    """A side that no die has is refused."""
    with pytest.raises(ValueError):
        Tally().add(side)


@tally_mark
def test_throwing(monkeypatch, capsys, tally):
    """A throw is rolled, printed and added."""
    side = random.randint(1, 6)
    monkeypatch.setattr(dice, "roll", lambda: side)
    tally.throw()
    assert capsys.readouterr().out == f"You rolled {side}\n"
    assert isinstance(tally, Tally) and tally.sides == [side]


@tally_mark
class Rolling(unittest.TestCase):
    def test_one_roll(self):
        """A throw rolls once."""
        with mock.patch("dice.roll", return_value=3) as roll:
            Tally().throw()
        self.assertEqual(roll.call_count, 1)
