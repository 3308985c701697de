# loses: name_to_number
# diagnosis: or with a bare value
def name_to_number(name):
    if name == "rock" or "Rock":
        return 1
    return ["spock", "paper", "lizard", "scissors"].index(name) + 2
