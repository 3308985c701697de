# loses: player2_maker
# diagnosis: no function inside the maker
def player2_maker(message, *args):
    wins = 0
    if message == "type":
        return "player2"
    elif message == "you-win!":
        wins += 1
    elif message == "show":
        return wins
