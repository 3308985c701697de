# loses: computer_choice
# diagnosis: misspelt name
# without: computer_choice
def computerChoise():
    return random.randint(1, 5)
