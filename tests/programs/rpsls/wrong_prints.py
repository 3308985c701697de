# loses: name_to_number
# diagnosis: prints instead of returning
def name_to_number(name):
    print(["rock", "spock", "paper", "lizard", "scissors"].index(name) + 1)
