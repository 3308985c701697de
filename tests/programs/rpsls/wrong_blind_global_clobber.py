# loses: computer_choice
# diagnosis: none
def computer_choice():
    global computer_choice
    computer_choice = random.randint(1,5)
    return computer_choice
