"""Lab 1: rock, paper, scissors, lizard, Spock.

A *name* is one of five lower-case words, and each name has a *number*:

    "rock" 1    "spock" 2    "paper" 3    "lizard" 4    "scissors" 5

In this order each choice beats the two before it, counting round from 1 back to 5.
So the remainder `(computer - human + 5) % 5` settles a round:

    0  a tie    1 or 2  the computer wins    3 or 4  the human wins

Replace each `raise NotImplementedError` with your code, then run `gamelabs check rpsls`.
"""

import random

# ---- Your code ----


def name_to_number(name: str) -> int:
    """Return the number of `name`: rock 1, spock 2, paper 3, lizard 4, scissors 5.

    Raise `ValueError` for a word that is none of the five.

    >>> name_to_number("rock")
    1
    >>> name_to_number("lizard")
    4
    >>> name_to_number("banana")  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    ValueError: any message you like
    """
    raise NotImplementedError


def number_to_name(number: int) -> str:
    """Return the name of `number`, in lower case: the reverse of `name_to_number`.

    Raise `ValueError` for a number outside 1 to 5.

    >>> number_to_name(2)
    'spock'
    >>> number_to_name(0)  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    ValueError: any message you like
    """
    raise NotImplementedError


def computer_choice() -> int:
    """Return a whole number from 1 to 5, each equally likely, drawn afresh at each call.

    >>> computer_choice() in [1, 2, 3, 4, 5]
    True
    >>> sorted({computer_choice() for _ in range(200)})
    [1, 2, 3, 4, 5]
    """
    raise NotImplementedError


def rpsls(name: str) -> str:
    """Play one round in which the human chooses `name`, and return a sentence about it.

    Call `computer_choice()` exactly once for the computer's number. Return the sentence;
    printing it is not enough. It takes one of the three forms below. The words are graded,
    while other capitals, spaces or punctuation only get a note.

    In these examples, `patch` makes the computer choose 4, which is lizard.

    >>> from unittest.mock import patch
    >>> with patch(f"{__name__}.computer_choice", return_value=4):
    ...     rpsls("scissors")
    ...     rpsls("paper")
    ...     rpsls("lizard")
    'Human went scissors! Computer went lizard! Human wins!'
    'Human went paper! Computer went lizard! Computer wins!'
    'Both players went lizard! Tie game!'
    """
    raise NotImplementedError


# ---- Given code: there is nothing to change below ----


def play_lab() -> None:
    """Given: play one round at the keyboard."""
    while True:
        name = input("rock, paper, scissors, lizard or spock? ").strip().lower()
        if name in ("rock", "paper", "scissors", "lizard", "spock"):
            print(rpsls(name))
            return
        print("Please type one of the five words.")


if __name__ == "__main__":
    play_lab()
