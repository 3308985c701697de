# loses: rpsls
# diagnosis: winner reversed
def rpsls(name):
    other = computer_choice()
    rest = (name_to_number(name) - other + 5) % 5
    if rest == 0:
        return f"Both players went {name}! Tie game!"
    side = "Computer" if rest < 3 else "Human"
    return f"Human went {name}! Computer went {number_to_name(other)}! {side} wins!"
