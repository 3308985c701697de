# loses: computer_choice
# diagnosis: relies on an abandoned line
NUMBERS = [int(digit) for digit in "1 2 3 4 5"]
def computer_choice():
    return random.choice(NUMBERS)
