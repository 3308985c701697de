# loses: everything
# diagnosis: nonlocal for a top-level name
def player1_maker():
    wins = 0
    def player(message, *args):
        nonlocal wins, game
        if message == "type":
            return "player1"
        elif message == "pick-new!":
            new_game()
        elif message == "you-win!":
            wins += 1
        elif message == "show":
            return wins
        elif message == "show-percent":
            return 100 * wins / args[0]
        else:
            raise ValueError(message)
    return player
