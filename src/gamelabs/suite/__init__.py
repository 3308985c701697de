"""Everything that a suite uses. `docs/own-lab.md` is the guide, and links to the reference."""

from gamelabs.remote.call import Call, Failure
from gamelabs.remote.values import exactly, show
from gamelabs.results import Mistake
from gamelabs.suite.code_rules import expect_code
from gamelabs.suite.declaration import Exercise, Suite
from gamelabs.suite.draws import expect_fair_draws, expect_no_cycle, tail_chance
from gamelabs.suite.examples import expect_examples
from gamelabs.suite.lab import Lab, student_folder
from gamelabs.suite.own_code import failed_line, mentions, own_code
from gamelabs.suite.stand_ins import any_of, any_order, first_that, from_table
from gamelabs.suite.student_tests.judge import expect_good_tests
from gamelabs.suite.student_tests.versions import Versions
from gamelabs.suite.turtles import drawing

__all__ = [
    "Call",
    "Exercise",
    "Failure",
    "Lab",
    "Mistake",
    "Suite",
    "Versions",
    "any_of",
    "any_order",
    "drawing",
    "exactly",
    "expect_code",
    "expect_examples",
    "expect_fair_draws",
    "expect_good_tests",
    "expect_no_cycle",
    "failed_line",
    "first_that",
    "from_table",
    "mentions",
    "own_code",
    "show",
    "student_folder",
    "tail_chance",
]
