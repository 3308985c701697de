# loses: hangman_guess_sim
# diagnosis: starts a new game itself
def hangman_guess_sim(letter):
    new_game()
    if letter in game.guessed or letter not in game.word:
        game.misses += 1
    game.guessed.add(letter)
    if game.misses >= MAX_MISSES:
        return 1
    if set(game.word) <= game.guessed:
        return 2
    return 0
