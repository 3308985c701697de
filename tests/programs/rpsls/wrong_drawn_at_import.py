# loses: computer_choice
# diagnosis: draws only once
CHOICE = random.randint(1, 5)
def computer_choice():
    return CHOICE
