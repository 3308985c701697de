# loses: number_to_name
# diagnosis: invisible difference
def number_to_name(number):
    return ["rock ", "spock", "paper", "lizard", "scissors"][number - 1]
