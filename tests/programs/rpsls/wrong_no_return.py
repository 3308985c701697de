# loses: computer_choice
# diagnosis: no return
def computer_choice():
    number = random.randint(1, 5)
