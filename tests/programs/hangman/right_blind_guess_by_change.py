def hangman_guess_sim(letter):
    hidden = set(game.word) - game.guessed
    game.guessed = game.guessed | {letter}
    game.misses += letter not in hidden
    return 2 if hidden == {letter} else int(game.misses == MAX_MISSES)
