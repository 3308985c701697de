# loses: name_to_number
# diagnosis: variable read before it is set
def name_to_number(name):
    names = ["rock", "spock", "paper", "lizard", "scissors"]
    while names[0] != name:
        names.pop(0)
        number = 6 - len(names)
    return number
