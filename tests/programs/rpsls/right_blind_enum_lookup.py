from enum import Enum

Choice = Enum("Choice", "rock spock paper lizard scissors")


def name_to_number(name):
    try:
        return Choice[name].value
    except KeyError:
        raise ValueError("no such choice: " + name)


def number_to_name(number):
    return Choice(number).name
