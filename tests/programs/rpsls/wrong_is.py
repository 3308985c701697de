# loses: name_to_number
# diagnosis: compares with is
def name_to_number(name):
    for number, known in enumerate(["rock", "spock", "paper", "lizard", "scissors"], 1):
        if name is known:
            return number
    raise ValueError
