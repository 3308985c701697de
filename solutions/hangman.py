"""A hangman simulation with message-passing players.

game     the one game in progress: its word, the letters guessed, the misses
player   a function of a message; player 1 picks words, player 2 guesses
message  a string that tells a player what to do; arguments may follow it

Replace each `raise NotImplementedError` with your code, then check your work.
"""

import random
from collections.abc import Callable
from typing import Any

# ---- Given code ----

ALPHABET = "abcdefghijklmnopqrstuvwxyz"
MAX_MISSES = 6
WORDS = (
    "a",
    "ox",
    "be",
    "zoo",
    "egg",
    "cat",
    "bee",
    "jazz",
    "noon",
    "maze",
    "lambda",
    "puzzle",
)

Player = Callable[..., Any]


class Game:
    """Given: the state of a game."""

    def __init__(self) -> None:
        self.word: str = WORDS[0]
        self.guessed: set[str] = set()  # Every letter tried, misses too.
        self.misses: int = 0


game = Game()


def new_game(word: str | None = None) -> None:
    """Given: start `game` again, with `word` or a random one of `WORDS`.

    >>> new_game("zoo")
    >>> game.word, game.guessed, game.misses
    ('zoo', set(), 0)
    """
    game.word = random.choice(WORDS) if word is None else word
    game.guessed = set()
    game.misses = 0


def get_new_letter() -> str:
    """Given: any one of the 26 letters, even one that was guessed before.

    >>> get_new_letter() in ALPHABET
    True
    """
    return random.choice(ALPHABET)


def send(player: Player, message: str, *args: Any) -> Any:
    """Given: send a message to a player, and return the answer.

    >>> def echo(message):
    ...     return message + "!"
    >>> send(echo, "hello")
    'hello!'
    """
    return player(message, *args)


def hangman_guess(letter: str) -> str:
    """Given: one guess in the game as a person plays it, answered in words.

    A guess that reveals nothing new, a repeat included, is a miss. The sixth
    miss loses.

    >>> new_game("zoo")
    >>> hangman_guess("o")
    '_ o o (misses: 0)'
    >>> hangman_guess("o")
    '_ o o (misses: 1)'
    >>> hangman_guess("z")
    'You win! The word was zoo.'
    """
    if letter in game.guessed or letter not in game.word:
        game.misses += 1
    game.guessed.add(letter)
    shown = [each if each in game.guessed else "_" for each in game.word]
    if game.misses >= MAX_MISSES:
        return f"You lose! The word was {game.word}."
    if "_" not in shown:
        return f"You win! The word was {game.word}."
    return f"{' '.join(shown)} (misses: {game.misses})"


# ---- Your code ----


def player1_maker() -> Player:
    """Return a new player 1, with its own count of wins, which starts at 0.

    A player is a function, called as `player(message, *args)`. There, `*args`
    collects whatever follows the message. Each message earns points:

    - `"type"`: return `"player1"`.
    - `"pick-new!"`: start a new game, on a random word, with `new_game()`.
      Each of `WORDS` must be equally likely.
    - `"you-win!"`: count one more win. Return whatever you like.
    - `"show"`: return the number of wins.
    - `"show-percent"`, `total`: return the wins as a percentage (0 to 100) of
      `total`, which is at least 1. You may round to one decimal or finer.
    - Anything else: raise a `ValueError` whose text contains the message.

    Only `"pick-new!"` changes `game`, and only `"you-win!"` changes the count.

    >>> player = player1_maker()
    >>> send(player, "type")
    'player1'
    >>> whatever = send(player, "you-win!")
    >>> send(player, "show"), send(player1_maker(), "show")
    (1, 0)
    >>> send(player, "show-percent", 8)
    12.5
    """
    wins = 0

    def player(message: str, *args: int) -> Any:
        nonlocal wins
        if message == "type":
            return "player1"
        elif message == "pick-new!":
            new_game()
        elif message == "you-win!":
            wins += 1
        elif message == "show":
            return wins
        elif message == "show-percent":
            total = args[0]
            return 100 * wins / total
        else:
            raise ValueError(f"unknown message: {message}")

    return player


def player2_maker() -> Player:
    """Return a new player 2, with its own count of wins, which starts at 0.

    Each message again earns points. Only these two get other answers than
    from player 1:

    - `"type"`: return `"player2"`.
    - `"pick-new!"`: return the letter from one call of `get_new_letter()`,
      even a repeat.

    Player 2 never changes `game`. The wording of its error is up to you, as
    long as the message is in it.

    >>> player = player2_maker()
    >>> send(player, "type")
    'player2'
    >>> send(player, "pick-new!") in ALPHABET
    True
    >>> send(player, "dance")
    Traceback (most recent call last):
    ValueError: unknown message: dance
    """
    wins = 0

    def player(message: str, *args: int) -> Any:
        nonlocal wins
        if message == "type":
            return "player2"
        elif message == "pick-new!":
            return get_new_letter()
        elif message == "you-win!":
            wins += 1
        elif message == "show":
            return wins
        elif message == "show-percent":
            total = args[0]
            return 100 * wins / total
        else:
            raise ValueError(f"unknown message: {message}")

    return player


def hangman_guess_sim(letter: str) -> int:
    """Make one guess as `hangman_guess` does, but answer with a number.

    Update `game` in the same way: every letter joins `game.guessed`, and a
    guess that reveals nothing new, a repeat included, adds one to
    `game.misses`. Never start a new game.

    Return 1 when player 1 has won (`MAX_MISSES` misses), 2 when player 2 has
    won (every letter of the word is guessed), and 0 while the game goes on.

    >>> new_game("zoo")
    >>> [hangman_guess_sim(letter) for letter in "oxz"]
    [0, 0, 2]
    >>> game.misses, sorted(game.guessed)
    (1, ['o', 'x', 'z'])
    >>> new_game("zoo")
    >>> [hangman_guess_sim(letter) for letter in "abcdef"]
    [0, 0, 0, 0, 0, 1]
    """
    if letter in game.guessed or letter not in game.word:
        game.misses += 1
    game.guessed.add(letter)
    if game.misses >= MAX_MISSES:
        return 1
    elif set(game.word) <= game.guessed:
        return 2
    else:
        return 0


# ---- Given code: there is nothing to change below ----


def sim(n: int) -> None:
    """Given: let your players play `n` games. Print how often each won."""
    if n < 1:
        raise ValueError("sim needs at least 1 game")
    player1, player2 = player1_maker(), player2_maker()
    for _ in range(n):
        send(player1, "pick-new!")
        outcome = 0
        while outcome == 0:
            outcome = hangman_guess_sim(send(player2, "pick-new!"))
        send(player1 if outcome == 1 else player2, "you-win!")
    percent1 = send(player1, "show-percent", n)
    percent2 = send(player2, "show-percent", n)
    print(
        f"Player1 won {percent1:.1f}% of the games. "
        f"Player2 won {percent2:.1f}% of the games."
    )


def play_lab() -> None:
    """Given: run longer and longer simulations."""
    for n in (10, 100, 1_000, 10_000):
        print(f"{n:,} games:")
        sim(n)


def next_exercise() -> str:
    """Given: the name of the first exercise still to write, if any."""
    from inspect import getsource, isfunction

    for exercise in (player1_maker, player2_maker, hangman_guess_sim):
        if isfunction(exercise):
            before_return = getsource(exercise).split("  return")[0]
            if "\n    raise NotImplementedError" in before_return:
                return exercise.__name__
    return ""


if __name__ == "__main__":
    if next_exercise():
        print(f"Next, write {next_exercise()}.")
        print("Replace its line `raise NotImplementedError` with your code.")
    else:
        play_lab()
