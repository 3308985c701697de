# loses: rpsls
# diagnosis: prints instead of returning
def rpsls(name):
    other = number_to_name(computer_choice())
    print(f"Both players went {other}! Tie game!")
