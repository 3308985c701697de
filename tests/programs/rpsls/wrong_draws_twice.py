# loses: rpsls
# diagnosis: draws twice in a round
def rpsls(name):
    rest = (computer_choice() - name_to_number(name)) % 5
    if rest == 0:
        return f"Both players went {name}! Tie game!"
    side = "Computer" if rest < 3 else "Human"
    return f"Human went {name}! Computer went {number_to_name(computer_choice())}! {side} wins!"
