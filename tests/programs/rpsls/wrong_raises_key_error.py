# loses: number_to_name
# diagnosis: none
def number_to_name(number):
    if number not in range(1, 6): raise KeyError(number)
    return ["rock", "spock", "paper", "lizard", "scissors"][number - 1]
