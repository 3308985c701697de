# loses: player1_maker, player2_maker, hangman_guess_sim
# diagnosis: none
# score: 0
def player1_maker(): return lambda message, *args: 0
def player2_maker():
    def player(message, *args): raise ValueError(message)
    return player
def hangman_guess_sim(letter): return len(letter) - 1
