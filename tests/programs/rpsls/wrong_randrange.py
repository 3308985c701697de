# loses: computer_choice
# diagnosis: last choice never drawn
def computer_choice():
    return random.randrange(1, 5)
