# loses: name_to_number
# diagnosis: lets the lookup's own error out
def name_to_number(name):
    return dict(rock=1, spock=2, paper=3, lizard=4, scissors=5)[name]
