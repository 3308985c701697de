tried = game.guessed


def new_game(word=None):
    game.word, game.misses = word or random.choice(WORDS), 0
    game.guessed.clear()


def hangman_guess_sim(letter):
    if letter in tried or letter not in game.word:
        game.misses += 1
    tried.add(letter)
    if set(game.word) <= tried:
        return 2
    return 1 if game.misses >= MAX_MISSES else 0
