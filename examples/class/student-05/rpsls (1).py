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
    return random.randint(1, 5)


def rpsls(name):
    computer = computer_choice()
    gap = (computer - name_to_number(name)) % 5
    went = "Human went " + name + "! Computer went " + number_to_name(computer) + "!"
    if gap == 0:
        return "Both players went " + name + "! Tie game!"
    elif gap < 3:
        return went + " Computer wins!"
    else:
        return went + " Human wins!"
