# loses: computer_choice
# diagnosis: defined twice
def computer_choice():
    return random.randint(1, 5)
def computer_choice():
    raise NotImplementedError
