# loses: rpsls
# diagnosis: wrong remainder
def rpsls(name):
    c = computer_choice()
    gap = c - name_to_number(name) + 5 % 5
    if gap == 0:
        return f"Both players went {name}! Tie game!"
    who = "Computer" if gap in (1, 2) else "Human"
    return f"Human went {name}! Computer went {number_to_name(c)}! {who} wins!"
