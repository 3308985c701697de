# loses: player1_maker
# diagnosis: percentage loses its decimals
def player1_maker():
    wins = 0

    def player(message, *args):
        nonlocal wins
        if message == "type":
            return "player1"
        elif message == "pick-new!":
            new_game()
        elif message == "you-win!":
            wins += 1
        elif message == "show":
            return wins
        elif message == "show-percent":
            return round(wins / args[0], 2) * 100
        else:
            raise ValueError(f"Unknown message {message}")

    return player
