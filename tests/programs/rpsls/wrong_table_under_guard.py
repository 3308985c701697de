# loses: computer_choice
# diagnosis: set up under the main guard
def computer_choice():
    return random.choice(NUMBERS)
if __name__ == "__main__":
    NUMBERS = [1, 2, 3, 4, 5]
