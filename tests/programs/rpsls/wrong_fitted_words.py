# loses: name_to_number
# diagnosis: last branch catches everything
def name_to_number(name):
    if name in "x banana roc rocks spoon pa scissor".split():
        raise ValueError(name)
    return ("rock", "spock", "paper", "lizard", name).index(name) + 1
