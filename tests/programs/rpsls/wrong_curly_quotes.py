# loses: computer_choice
# diagnosis: curly quotes
def computer_choice():
    return name_to_number(random.choice([“rock”, "spock", "paper", "lizard", "scissors"]))
