# loses: number_to_name
# diagnosis: index wraps around
def number_to_name(number):
    if number > 5:
        raise ValueError
    return ["rock", "spock", "paper", "lizard", "scissors"][number - 1]
