# loses: computer_choice
# diagnosis: right value, wrong type
def computer_choice():
    return random.random() * 5 // 1 + 1
