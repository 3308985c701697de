# loses: player1_maker
# diagnosis: words are not equally likely
def player1_maker():
    other = player2_maker()
    def player(message, *args):
        if message == "pick-new!":
            new_game(WORDS[random.randint(0, len(WORDS)) - 1])
            return None
        return "player1" if message == "type" else other(message, *args)
    return player
