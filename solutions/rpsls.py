"""Rock, paper, scissors, lizard, Spock.

A *name* is one of five lower-case words, and each name has a *number*:

    "rock" 1    "spock" 2    "paper" 3    "lizard" 4    "scissors" 5

In this order each choice beats the two before it, counting round from 1 back
to 5. So the remainder `(computer - human + 5) % 5` settles a round:

    0  a tie    1 or 2  the computer wins    3 or 4  the human wins

Replace each `raise NotImplementedError` with your code, then check your work.
"""

import random

# ---- Your code ----


def name_to_number(name: str) -> int:
    """Return the number of `name`.

    The numbers are: rock 1, spock 2, paper 3, lizard 4, scissors 5.
    Raise `ValueError` for a word that is none of the five. The error's
    message is up to you.

    >>> name_to_number("rock")
    1
    >>> name_to_number("lizard")
    4
    >>> name_to_number("banana")
    Traceback (most recent call last):
    ValueError: unknown name
    >>> name_to_number("paper")
    3
    >>> name_to_number("scissors")
    5
    >>> name_to_number("scissor")
    Traceback (most recent call last):
    ValueError: unknown name
    """
    if name == "rock":
        return 1
    elif name == "spock":
        return 2
    elif name == "paper":
        return 3
    elif name == "lizard":
        return 4
    elif name == "scissors":
        return 5
    else:
        raise ValueError("unknown name")


def number_to_name(number: int) -> str:
    """Return the name of `number`, in lower case.

    This is the reverse of `name_to_number`.
    Raise `ValueError` for a number outside 1 to 5.

    >>> number_to_name(2)
    'spock'
    >>> number_to_name(0)
    Traceback (most recent call last):
    ValueError: unknown number
    >>> number_to_name(1)
    'rock'
    >>> number_to_name(5)
    'scissors'
    >>> number_to_name(6)
    Traceback (most recent call last):
    ValueError: unknown number
    """
    if number < 1 or number > 5:
        raise ValueError("unknown number")
    names = ["rock", "spock", "paper", "lizard", "scissors"]
    return names[number - 1]


def computer_choice() -> int:
    """Return a whole number from 1 to 5, drawn afresh at each call.

    Each of the five must be equally likely.

    >>> computer_choice() in [1, 2, 3, 4, 5]
    True
    """
    return random.randint(1, 5)


def rpsls(name: str) -> str:
    """Play one round in which the human chooses `name`. Return a sentence.

    Call `computer_choice()` exactly once for the computer's number. Return
    the sentence; printing it is not enough. It takes one of three forms:

        Human went scissors! Computer went lizard! Human wins!
        Human went paper! Computer went lizard! Computer wins!
        Both players went rock! Tie game!

    The words are graded. Other capitals, spaces or punctuation only get a
    note.

    The computer chooses by chance, so a round of rock can end in five ways:

    >>> rpsls("rock") in [
    ...     "Both players went rock! Tie game!",
    ...     "Human went rock! Computer went spock! Computer wins!",
    ...     "Human went rock! Computer went paper! Computer wins!",
    ...     "Human went rock! Computer went lizard! Human wins!",
    ...     "Human went rock! Computer went scissors! Human wins!",
    ... ]
    True
    """
    human = name_to_number(name)
    computer = computer_choice()
    remainder = (computer - human + 5) % 5
    choices = f"Human went {name}! Computer went {number_to_name(computer)}!"
    if remainder == 0:
        return f"Both players went {name}! Tie game!"
    elif remainder == 1 or remainder == 2:
        return f"{choices} Computer wins!"
    else:
        return f"{choices} Human wins!"


# ---- Given code: there is nothing to change below ----


def play_lab() -> None:
    """Given: play one round at the keyboard."""
    while True:
        entry = input("rock, paper, scissors, lizard or spock? ")
        name = entry.strip().lower()
        if name in ("rock", "paper", "scissors", "lizard", "spock"):
            print(rpsls(name))
            return
        print("Please type one of the five words.")


def next_exercise() -> str:
    """Given: the name of the first exercise still to write, if any."""
    from inspect import getsource, isfunction

    for exercise in (name_to_number, number_to_name, computer_choice, rpsls):
        if isfunction(exercise):
            before_return = getsource(exercise).split("  return")[0]
            if "\n    raise NotImplementedError" in before_return:
                return exercise.__name__
    return ""


if __name__ == "__main__":
    if next_exercise():
        print(f"Next, write {next_exercise()}.")
        print("Replace its line `raise NotImplementedError` with your code.")
    else:
        play_lab()
