def computer_choice():
    return random.getrandbits(16) % 5 + 1
