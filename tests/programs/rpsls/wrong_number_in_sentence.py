# loses: rpsls
# diagnosis: wrong words in the sentence
def rpsls(name):
    other = computer_choice()
    rest = (other - name_to_number(name)) % 5
    if rest == 0:
        return f"Both players went {name}! Tie game!"
    return f"Human went {name}! Computer went {other}! {'Computer' if rest < 3 else 'Human'} wins!"
