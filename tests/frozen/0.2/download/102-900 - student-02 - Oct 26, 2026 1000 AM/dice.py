"""Dice: roll them, and keep a tally."""

import random

SIDES = 6


def roll() -> int:
    """Return a whole number from 1 to `SIDES`, each equally likely."""
    return random.randint(1, SIDES)


def pair() -> int:
    """Call `roll()` twice, and return the sum."""
    return roll() + roll()


def read_throws(path: str) -> list[int]:
    """Return the numbers in a file that has one on each line."""
    with open(path) as file:
        return [int(line) for line in file]


class Tally:
    """The sides that have come up so far."""

    def __init__(self) -> None:
        """Given: start with none."""
        self.sides: list[int] = []

    def add(self, side: int) -> None:
        """Record a side. Raise `ValueError` if it is not from 1 to `SIDES`."""
        if not 1 <= side <= SIDES:
            raise ValueError(f"no die has a {side}")
        self.sides.append(side)

    def throw(self) -> None:
        """Call `roll()` once, print a line such as `You rolled 5`, and record the side."""
        side = roll()
        print("You rolled", side)
        self.add(side)

    def mean(self) -> float:
        """Return the mean of the sides, of which there is at least one."""
        return sum(self.sides) // len(self.sides)


def play_lab() -> None:
    """Given: throw once."""
    Tally().throw()


if __name__ == "__main__":
    play_lab()
