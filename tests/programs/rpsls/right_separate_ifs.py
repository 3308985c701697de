# note: separate `if`s
def name_to_number(name):
    if name == "rock": return 1
    if name == "spock": return 2
    if name == "paper": return 3
    if name == "lizard": return 4
    if name == "scissors": return 5
    raise ValueError("no")
