# loses: name_to_number
# diagnosis: returns an error instead of raising it
def name_to_number(name):
    return dict(rock=1, spock=2, paper=3, lizard=4, scissors=5).get(name, ValueError("no"))
