# loses: computer_choice
# diagnosis: uneven draws
last = 0
def computer_choice():
    global last
    last = (last + random.choice([0, 1, 1, 2, 3])) % 5
    return last + 1
