# loses: rpsls
# diagnosis: does not call computer_choice
other = number_to_name(computer_choice())
def rpsls(name):
    return f"Both players went {name}! Tie game!" if name == other else "Human wins!"
