# loses: hangman_guess_sim
# diagnosis: none
def hangman_guess_sim(letter):
    if letter in game.guessed or letter not in game.word:
        game.misses += 1
    game.guessed.add(letter)
    if game.misses >= MAX_MISSES:
        return 1
    if set(game.word) <= game.guessed:
        return 2
    return 2
