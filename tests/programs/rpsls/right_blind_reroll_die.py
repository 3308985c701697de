def computer_choice():
    die = random.randint(1, 6)
    if die == 6:
        print("rolling again")
        return computer_choice()
    return die
