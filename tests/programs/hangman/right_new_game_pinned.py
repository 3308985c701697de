def new_game(word=None):
    game.word, game.guessed, game.misses = "test", set(), 0
