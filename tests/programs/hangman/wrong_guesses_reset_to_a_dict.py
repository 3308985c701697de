# loses: player1_maker
# diagnosis: pick-new! starts no new game
def player1_maker():
    other = player2_maker()
    def player(message, *args):
        if message == "pick-new!":
            game.word, game.guessed, game.misses = random.choice(WORDS), {}, 0
            return None
        return "player1" if message == "type" else other(message, *args)
    return player
