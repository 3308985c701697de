"""A check that comes and goes with the seed is refused, since the lab's points would differ."""

import pytest

SOMETIMES = """
import pytest, random
from pig import best
def test_always(): assert best() == 8
@pytest.mark.parametrize("n", [n for n in [random.random()] if (n == {first}) is {on_seed_0}])
def test_sometimes(n): assert best() > n
"""


@pytest.mark.parametrize("on_seed_0", [True, False])
def test_every_command_names_it(cs, write, gamelabs, on_seed_0):
    first = "random.Random('0 import suites').random()"
    write("cs/tests/suites/test_pig.py", SOMETIMES.format(first=first, on_seed_0=on_seed_0))
    write("cs/solutions/pig.py", cs.solution.replace("PIPS = 21", "PIPS = 0"))
    assert cs.check("pig", cs.solution)["score"] == 1 + on_seed_0
    for command in (
        ["check", "pig", "--path", "work", "--seed", 1],
        ["gradescope", "a.zip", "--lab", "pig"],
        ["verify", "--lab", "pig"],
    ):
        assert "test_sometimes exists on one of" in gamelabs(*command, "--course", "cs", code=2)
