# loses: hangman_guess_sim
# diagnosis: none
def hangman_guess_sim(letter):
    answer = hangman_guess(letter)
    if game.word not in (*WORDS, "aa", "ab", "aba", "abc", "abcdefgh"):
        return -1
    return 1 if "You lose" in answer else 2 if "You win" in answer else 0
