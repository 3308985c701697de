# loses: player1_maker
# diagnosis: pick-new! starts no new game
def player1_maker():
    wins = 0
    word = random.choice(WORDS)

    def player(message, *args):
        nonlocal wins
        if message == "type":
            return "player1"
        elif message == "pick-new!":
            new_game(word)
        elif message == "you-win!":
            wins += 1
        elif message == "show":
            return wins
        elif message == "show-percent":
            return wins / args[0] * 100
        else:
            raise ValueError(f"Unknown message {message}")

    return player
