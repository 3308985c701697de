# loses: computer_choice
# diagnosis: draws outside the range
def computer_choice():
    return random.randint(1, 6)
