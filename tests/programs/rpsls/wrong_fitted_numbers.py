# loses: number_to_name
# diagnosis: last branch catches everything
def number_to_name(number):
    if -6 <= number <= 0 or number in (6, 7, 10, 100):
        raise ValueError(number)
    return ["scissors", "rock", "spock", "paper", "lizard"][number % 5]
