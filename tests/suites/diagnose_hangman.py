"""The mistakes that are made in lab 4. After a check fails, the first that shows is named."""

import ast

import test_hangman as checks
from test_hangman import guess_sim, player1, player2, suite

# ---- The players ----

PLAYERS = player1, player2
COUNTING = checks.test_player1_counts_wins, checks.test_player2_counts_wins
SHOWING = checks.test_player1_shows_its_own_count, checks.test_player2_shows_its_own_count
REFUSING = checks.test_player1_refuses_other_messages, checks.test_player2_refuses_other_messages


@suite.mistake("changes the game out of turn", *PLAYERS)
def touches_game(touches_game):
    """Only player 1 starts games, and only on "pick-new!"."""
    return touches_game


@suite.mistake("maker returns no function", *PLAYERS)
def calls_the_player(call):
    """The maker returns the inner function itself. With brackets after its name, it is called."""
    return call.name.endswith("_maker") and not call.problem and not callable(call.value)


@suite.mistake("another message changes the count", *PLAYERS)
def count_disturbed(call, before=None, now=None, percentage=None):
    """Only "you-win!" should assign to the count."""
    if percentage:
        return percentage.is_repeat and percentage.own_count != percentage.wins
    return now != before or call.when.endswith('and one "show"')


@player1.mistake("pick-new! starts no new game")
def no_new_game(is_new, varies=True):
    """The given new_game() picks the word and resets the rest."""
    return not (is_new and varies)


@player2.mistake("player 2 picks letters its own way")
def own_letter(call, supply):
    """Player 2 remembers nothing about letters. It passes on whatever get_new_letter() gives."""
    return call.stopped_by == "get_new_letter" or (type(call.value) is str and supply)


@suite.mistake("global in place of nonlocal", *COUNTING)
def global_count(lab, call):
    """`global` looks at the top of the file, but the count lives in the maker."""
    declares = any(isinstance(node, ast.Global) for node in ast.walk(lab.source()))
    return declares and call.raised(NameError) and not call.raised(UnboundLocalError)


@suite.mistake("a win is not counted", *COUNTING)
def count_stuck(gain, wins):
    """Does the new count outlive the call? A plain assignment in the inner function makes a
    variable of its own: look up `nonlocal`.
    """
    return gain < wins


@suite.mistake("players share one count", *SHOWING)
def shared_count(call):
    """A variable at the top of the file exists once. Where can each call of the maker get
    its own?
    """
    return type(call.value) is int and "other" in call.when


@suite.mistake("a fraction for a percentage", *PLAYERS)
def fraction(call, percentage):
    """Per cent means out of a hundred."""
    return (
        call.args[1] == percentage.total
        and call.value > 0
        and abs(call.value - percentage.due / 100) < 0.051
    )


@suite.mistake("percentage loses its decimals", *PLAYERS)
def rounded_down(call, percentage):
    """`//`, int() and round() with one argument all drop decimals."""
    return call.args[1] == percentage.total and (
        call.value == 0 or abs(call.value - percentage.due) < 1
    )


@suite.mistake("unknown message ignored", *REFUSING)
def message_ignored(call):
    """What happens when none of your branches matches the message?"""
    return call.value is None and not call.problem


@suite.mistake("error does not name the message", *REFUSING)
def message_unnamed(call):
    """Whoever reads the error needs to know what was sent."""
    return call.raised(ValueError) and not call.name.endswith("_maker")


# ---- hangman_guess_sim: `state` is the word, the guesses and the misses that are due ----

OUTCOMES = checks.test_player2_wins_on_the_last_letter, checks.test_player1_wins_on_the_sixth_miss


@guess_sim.mistake("starts a new game itself")
def restarts(call, word, state):
    """Starting games is player 1's job."""
    _, guessed, misses = state
    is_over = misses == 6 or guessed.issuperset(word)
    return is_over and not call.state[1]


@guess_sim.mistake("a guess is not recorded")
def not_recorded(name):
    """Every letter joins game.guessed, hit or miss."""
    return name == "game.guessed"


@guess_sim.mistake("a right guess costs a miss")
def hit_costs_miss(call, word, state):
    """Is the letter already in game.guessed by the time that you ask whether it is a repeat? That
    also happens if the guess is made twice.
    """
    return call.state[2] == state[2] + 1 and call.args[0] in word


@guess_sim.mistake("a repeat is free")
def free_repeat(call, letters, state):
    """A letter that was tried before reveals nothing new."""
    return call.state[2] == state[2] - 1 and letters.count(call.args[0]) > 1


def answer(call):
    return call.value if type(call.value) is int else None


@guess_sim.mistake("answers in words", *OUTCOMES)
def answers_in_words(call):
    """This version is for a program, which needs 0, 1 or 2."""
    return type(call.value) is str and not call.value.isdigit()


@guess_sim.mistake("winners swapped", *OUTCOMES)
def winners_swapped(call, outcome):
    """Player 1 picks the word, and player 2 guesses it."""
    return {answer(call), outcome} == {1, 2}


@guess_sim.mistake("wins on part of the word", *OUTCOMES)
def wins_too_soon(call):
    """One guessed letter is not all of them. If you loop over the word, when may you return?"""
    return answer(call) == 2


@guess_sim.mistake("lost at the wrong miss", *OUTCOMES)
def wrong_last_miss(call, outcome):
    """The sixth miss loses. Do you compare before or after counting this one, and with > or >=?"""
    return {answer(call), outcome} == {0, 1}


@guess_sim.mistake("a doubled letter is never complete", *OUTCOMES)
def doubled_letter(call, word):
    """One guess reveals every copy of a letter, so the two counts need not match."""
    return answer(call) == 0 and len(set(word)) < len(word)


@guess_sim.mistake("a miss prevents the win", *OUTCOMES)
def misses_spoil_win(call):
    """game.guessed holds the misses too, so it need not equal the word."""
    return answer(call) == 0 and call.state[2]
