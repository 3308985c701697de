# loses: name_to_number
# diagnosis: text in place of a value
def name_to_number(name):
    return str(["rock", "spock", "paper", "lizard", "scissors"].index(name) + 1)
