# loses: hangman_guess_sim
# diagnosis: answers in words
def hangman_guess_sim(letter):
    return hangman_guess(letter)
