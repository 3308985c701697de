# loses: number_to_name
# diagnosis: last branch catches everything
def number_to_name(number):
    if number == 1: return "rock"
    if number == 2: return "spock"
    if number == 3: return "paper"
    if number == 4: return "lizard"
    if number > 5: raise ValueError
    return "scissors"
