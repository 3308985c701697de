# loses: rpsls
# diagnosis: wrong remainder
def rpsls(name):
    other = computer_choice()
    rest = (other - name_to_number(name)) % 4
    if rest == 0:
        return f"Both players went {name}! Tie game!"
    side = "Computer" if rest < 3 else "Human"
    return f"Human went {name}! Computer went {number_to_name(other)}! {side} wins!"
