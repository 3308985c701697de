# loses: player2_maker
# diagnosis: a win goes to another count
def player2_maker():
    wins1 = 0
    wins2 = 0
    def player(message, *args):
        nonlocal wins1, wins2
        if message == "type":
            return "player2"
        elif message == "pick-new!":
            return get_new_letter()
        elif message == "you-win!":
            wins1 += 1
        elif message == "show":
            return wins2
        elif message == "show-percent":
            return 100 * wins2 / args[0]
        else:
            raise ValueError(message)
    return player
