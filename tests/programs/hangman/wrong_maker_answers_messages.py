# loses: player1_maker
# diagnosis: no function inside the maker
def player1_maker():
    wins = 0
    if message == "type":
        return "player1"
    elif message == "you-win!":
        wins += 1
    elif message == "show":
        return wins
