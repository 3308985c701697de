def hangman_guess_sim(letter):
    answer = hangman_guess(letter)
    return 1 if "You lose" in answer else 2 if "You win" in answer else 0
