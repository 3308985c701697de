def computer_choice():
    return random.randint(1, 5)
computer_choice = computer_choice()
