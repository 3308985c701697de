# loses: hangman_guess_sim
# diagnosis: wins on part of the word
def hangman_guess_sim(letter):
    if letter in game.guessed or letter not in game.word:
        game.misses += 1
    game.guessed.add(letter)
    if game.misses >= MAX_MISSES:
        return 1
    return 2 if game.word[0] in game.guessed else 0
