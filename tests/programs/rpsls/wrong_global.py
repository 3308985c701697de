# loses: name_to_number
# diagnosis: ignores its parameter
choice = "rock"
def name_to_number(name):
    return ["rock", "spock", "paper", "lizard", "scissors"].index(choice) + 1
