# loses: name_to_number
# diagnosis: text without quotes
def name_to_number(name):
    return [rock, spock, paper, lizard, scissors].index(name) + 1
