SCORES = []


def player1_maker():
    me = len(SCORES)
    SCORES.append(0)

    def player(message, *args):
        if message == "type":
            return "player1"
        elif message == "pick-new!":
            new_game()
        elif message == "you-win!":
            SCORES[me] += 1
        elif message == "show":
            return SCORES[me]
        elif message == "show-percent":
            return SCORES[me] / args[0] * 100
        else:
            raise ValueError(f"Unknown message {message}")

    return player
