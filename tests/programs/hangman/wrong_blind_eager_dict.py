# loses: player1_maker
# diagnosis: changes the game out of turn
def player1_maker():
    wins = []

    def player(message, total=1):
        answers = {
            "type": "player1",
            "pick-new!": new_game(),
            "show": len(wins),
            "show-percent": 100 * len(wins) / total,
        }
        if message == "you-win!":
            return wins.append(1)
        if message not in answers:
            raise ValueError(message)
        return answers[message]

    return player
