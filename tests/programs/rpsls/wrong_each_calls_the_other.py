# loses: name_to_number, number_to_name
# diagnosis: endless recursion
def name_to_number(name):
    return [number_to_name(n) for n in range(1, 6)].index(name) + 1
def number_to_name(number):
    return {name_to_number(n): n for n in ("rock", "spock", "paper", "lizard", "scissors")}[number]
