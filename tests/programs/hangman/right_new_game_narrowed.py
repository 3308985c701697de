def new_game(word=None):
    game.word, game.guessed, game.misses = word or random.choice(WORDS[:3]), set(), 0
