# loses: name_to_number, number_to_name
# diagnosis: numbers the choices from 0
ORDER = ["rock", "spock", "paper", "lizard", "scissors"]
def name_to_number(name):
    return ORDER.index(name)
def number_to_name(number):
    return ORDER[number]
