# loses: computer_choice
# diagnosis: endless recursion
def computer_choice():
    return computer_choice()
