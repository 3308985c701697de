# loses: computer_choice
# diagnosis: a choice is never drawn
def computer_choice():
    return random.randrange(1, 6, 2)
