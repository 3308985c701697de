# loses: player1_maker
# diagnosis: words are not equally likely
def player1_maker():
    other = player2_maker()
    def player(message, *args):
        if message == "pick-new!":
            new_game(max(random.sample(WORDS, 2), key=len))
            return None
        return "player1" if message == "type" else other(message, *args)
    return player
