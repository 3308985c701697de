"""The peers' suite in `speed.py`: four plain checks of the `rpsls.py` beside this file."""

import unittest
from unittest.mock import patch

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

NAMES = ["rock", "spock", "paper", "lizard", "scissors"]


class TestRpsls(unittest.TestCase):
    def setUp(self):
        import rpsls

        self.lab = rpsls

    @weight(4)
    def test_name_to_number(self):
        self.assertEqual([self.lab.name_to_number(name) for name in NAMES], [1, 2, 3, 4, 5])

    @weight(4)
    def test_number_to_name(self):
        self.assertEqual([self.lab.number_to_name(number) for number in range(1, 6)], NAMES)

    @weight(4)
    def test_computer_choice(self):
        self.assertEqual({self.lab.computer_choice() for _ in range(200)}, {1, 2, 3, 4, 5})

    @weight(8)
    def test_rpsls(self):
        with patch.object(self.lab, "computer_choice", return_value=1):
            self.assertEqual(self.lab.rpsls("rock"), "Both players went rock! Tie game!")


if __name__ == "__main__":
    JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(TestRpsls))
