# loses: name_to_number
# diagnosis: choices in another order
def name_to_number(name):
    return ["rock", "paper", "scissors", "lizard", "spock"].index(name) + 1
