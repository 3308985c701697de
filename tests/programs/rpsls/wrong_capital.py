# loses: number_to_name
# diagnosis: wrong capitals
def number_to_name(number):
    return ["rock", "Spock", "paper", "lizard", "scissors"][number - 1]
