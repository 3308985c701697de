"""A tally of dice."""

import random

SIDES = 6


class Board:
    """Given: what has been rolled."""

    total = 0


board = Board()

FACES = []


def roll():
    """One side, at random."""
    raise NotImplementedError


def parse(text):
    """The side that this text names."""
    raise NotImplementedError


def mixed(dice):
    """A new list of the same dice."""
    raise NotImplementedError


def counter():
    """A function that adds to a total of its own, and returns that."""
    raise NotImplementedError


def turn():
    """Roll, print and add to the board for as long as y is typed. Return the share of sixes."""
    raise NotImplementedError
