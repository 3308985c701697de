# loses: computer_choice
# diagnosis: code inside the docstring
def computer_choice():
    """Return a whole number from 1 to 5.

    return random.randint(1, 5)
    """
