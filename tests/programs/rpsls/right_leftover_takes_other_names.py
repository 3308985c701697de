# note: the name random
def computer_choice():
    return max(1, random.randint(1, 5))
random = random.randint(1, 5)
max = 5
