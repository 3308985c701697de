# A made-up submission.
import random

NAMES = ["rock", "spock", "paper", "lizard", "scissors"]


def name_to_number(name):
    return NAMES.index(name) + 1


def number_to_name(number):
    if number < 1 or number > 5:
        raise ValueError("no such number")
    return NAMES[number - 1]


def computer_choice():
    return random.randrange(1, 5)
