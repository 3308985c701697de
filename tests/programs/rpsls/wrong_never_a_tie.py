# loses: rpsls
# diagnosis: wrong remainder
def rpsls(name):
    human = name_to_number(name)
    computer = computer_choice()
    other = number_to_name(computer)
    rest = (computer - human) % 5
    if name == computer:
        return f"Both players went {name}! Tie game!"
    elif rest < 3:
        return f"Human went {name}! Computer went {other}! Computer wins!"
    else:
        return f"Human went {name}! Computer went {other}! Human wins!"
