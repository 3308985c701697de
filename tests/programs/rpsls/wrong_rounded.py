# loses: computer_choice
# diagnosis: uneven draws
def computer_choice():
    return round(random.uniform(1, 5))
