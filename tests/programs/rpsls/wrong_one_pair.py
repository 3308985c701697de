# loses: rpsls
# diagnosis: one pair wrong or left out
def rpsls(name):
    other = number_to_name(computer_choice())
    if other == name:
        return f"Both players went {name}! Tie game!"
    wins = "rock>lizard rock>scissors spock>rock spock>scissors paper>rock paper>spock lizard>paper scissors>paper scissors>lizard"
    side = "Human" if f"{name}>{other}" in wins else "Computer"
    return f"Human went {name}! Computer went {other}! {side} wins!"
