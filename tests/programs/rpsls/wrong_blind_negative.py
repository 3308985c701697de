# loses: number_to_name
# diagnosis: index wraps around
def number_to_name(number):
    if number == 0 or number > 5:
        raise ValueError(number)
    return ["", "rock", "spock", "paper", "lizard", "scissors"][number]
