# loses: name_to_number
# diagnosis: none
def name_to_number(name):
    for i, n in enumerate(["rock", "spock", "paper", "lizard", "scissors"]):
     if n == name: return i + 1
     else: return 0
