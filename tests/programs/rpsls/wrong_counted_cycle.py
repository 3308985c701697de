# loses: computer_choice
# diagnosis: answers follow a pattern
calls = 0
def computer_choice():
    global calls
    calls += 1
    return pow(3, calls, 101) % 5 + 1
