# loses: computer_choice
# diagnosis: indented definition
# without: computer_choice
def helper():
    return 1
    def computer_choice():
        return random.randint(1, 5)
