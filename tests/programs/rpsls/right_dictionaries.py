TABLE = dict(rock=1, spock=2, paper=3, lizard=4, scissors=5)
def name_to_number(name):
    if name in TABLE:
        return TABLE[name]
    raise ValueError(name)
def number_to_name(number):
    for name in TABLE:
        if name_to_number(name) == number:
            return name
    raise ValueError
