# loses: hangman_guess_sim
# diagnosis: a doubled letter is never complete
def hangman_guess_sim(letter):
    if letter in game.guessed or letter not in game.word:
        game.misses += 1
    game.guessed.add(letter)
    if game.misses >= MAX_MISSES:
        return 1
    return 2 if len(game.guessed & set(game.word)) == len(game.word) else 0
