# loses: hangman_guess_sim
# diagnosis: a right guess costs a miss
def hangman_guess_sim(letter):
    game.guessed.add(letter)
    if letter in game.guessed or letter not in game.word:
        game.misses += 1
    game.guessed.add(letter)
    if game.misses >= MAX_MISSES:
        return 1
    return 2 if set(game.word) <= game.guessed else 0
