"""A tally of dice."""

import random

SIDES = 6


class Board:
    """Given: what has been rolled."""

    total = 0


board = Board()

FACES = list(range(1, SIDES + 1))


def roll():
    """One side, at random."""
    return random.choice(FACES)


def parse(text):
    """The side that this text names."""
    if text not in map(str, FACES):
        raise ValueError(f"{text} is no side")
    return int(text)


def mixed(dice):
    """A new list of the same dice."""
    return sorted(dice, key=lambda die: random.random())


def counter():
    """A function that adds to a total of its own, and returns that."""
    amounts = []
    return lambda amount: amounts.append(amount) or sum(amounts)


def turn():
    """Roll, print and add to the board for as long as y is typed. Return the share of sixes."""
    rolls = []
    while input("Roll? ") == "y":
        rolls.append(roll())
        print("Rolled", rolls[-1])
        board.total += rolls[-1]
    return rolls.count(6) / max(len(rolls), 1)
