# loses: computer_choice
# diagnosis: reaches NotImplementedError
def computer_choice():
    raise NotImplementedError
    return random.randint(1, 5)
