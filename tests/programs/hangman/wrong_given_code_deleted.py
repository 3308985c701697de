# loses: hangman_guess_sim
# diagnosis: given code deleted
# without: hangman_guess
def hangman_guess_sim(letter):
    hangman_guess(letter)
    if set(game.word) <= game.guessed:
        return 2
    return 1 if game.misses == MAX_MISSES else 0
