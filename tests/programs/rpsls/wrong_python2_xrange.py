# loses: computer_choice
# diagnosis: Python 2
def computer_choice():
    return random.choice(xrange(1, 6))
