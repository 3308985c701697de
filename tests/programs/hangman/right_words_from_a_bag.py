BAG = []
def player1_maker():
    other = player2_maker()
    def player(message, *args):
        if message == "pick-new!":
            BAG[:] = BAG or random.sample(WORDS, len(WORDS))
            new_game(BAG.pop())
            return None
        return "player1" if message == "type" else other(message, *args)
    return player
