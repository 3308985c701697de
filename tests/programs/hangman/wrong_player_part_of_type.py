# loses: player2_maker
# diagnosis: none
def player2_maker():
    wins = 0
    def player(message, *args):
        nonlocal wins
        if message in ("type"): return "player2"
        elif message == "pick-new!": return get_new_letter()
        elif message == "you-win!": wins += 1
        elif message == "show": return wins
        elif message == "show-percent": return 100 * wins / args[0]
        else: raise ValueError(message)
    return player
