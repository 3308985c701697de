# loses: name_to_number
# diagnosis: unknown name
def name_to_number(name):
    return [rock, spock, paper, lizard, scissors].index(name) + 1
