# loses: rpsls
# diagnosis: prints one thing and returns another
def rpsls(name):
    computer = computer_choice()
    gap = (computer - name_to_number(name)) % 5
    if gap == 0:
        return f"Both players went {name}! Tie game!"
    winner = "Computer" if gap < 3 else "Human"
    print(f"Human went {name}! Computer went {number_to_name(computer)}! {winner} wins!")
    return winner
