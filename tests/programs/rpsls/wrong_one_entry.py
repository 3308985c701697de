# loses: number_to_name
# diagnosis: one entry wrong
def number_to_name(number):
    if number not in range(1, 6):
        raise ValueError(number)
    return ["rock", "spock", "paper", "paper", "scissors"][number - 1]
