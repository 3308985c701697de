import secrets
def player1_maker():
    other = player2_maker()
    def player(message, *args):
        if message == "pick-new!":
            new_game(secrets.choice(WORDS))
            return None
        return "player1" if message == "type" else other(message, *args)
    return player
