# loses: computer_choice
# diagnosis: uneven draws
last = 0


def computer_choice():
    global last
    last = random.choice([n for n in range(1, 6) if n != last])
    return last
