# loses: computer_choice
# diagnosis: uneven draws
def computer_choice():
    return random.randint(0, 20) % 5 + 1
