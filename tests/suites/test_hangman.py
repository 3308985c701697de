"""The checks for lab 4."""

import ast
import random
from collections.abc import Callable
from itertools import product

from gamelabs.suite import Failure, Mistake, Suite, show

ALPHABET = "abcdefghijklmnopqrstuvwxyz"
WORDS = ("a", "ox", "be", "zoo", "egg", "cat", "bee", "jazz", "noon", "maze", "lambda", "puzzle")
GIVEN = {"ALPHABET": ALPHABET, "MAX_MISSES": 6, "WORDS": WORDS}

suite = Suite("A hangman simulation", order=4, given=GIVEN)

GAME = ("game.word", "game.guessed", "game.misses")
UNDER_WAY = ("quiz", {"q", "z", "e"}, 1)

# ---- The players ----

CALLS_THE_PLAYER = Mistake(
    "maker returns no function",
    "The maker returns the inner function itself. With brackets after its name, it is called.",
)
TOUCHES_GAME = Mistake(
    "changes the game out of turn", 'Only player 1 starts games, and only on "pick-new!".'
)
NO_NEW_GAME = Mistake(
    "pick-new! starts no new game", "The given new_game() picks the word and resets the rest."
)
OWN_LETTER = Mistake(
    "player 2 picks letters its own way",
    "Player 2 remembers nothing about letters. It passes on whatever get_new_letter() gives.",
)
SHARED_COUNT = Mistake(
    "players share one count",
    "A variable at the top of the file exists once. Where can each call of the maker get its own?",
)
COUNT_STUCK = Mistake(
    "a win is not counted",
    "Does the new count outlive the call? A plain assignment in the inner function makes a "
    "variable of its own: look up `nonlocal`.",
)
GLOBAL_COUNT = Mistake(
    "global in place of nonlocal",
    "`global` looks at the top of the file, but the count lives in the maker.",
)
COUNT_DISTURBED = Mistake(
    "another message changes the count", 'Only "you-win!" should assign to the count.'
)
FRACTION = Mistake("a fraction for a percentage", "Per cent means out of a hundred.")
ROUNDED_DOWN = Mistake(
    "percentage loses its decimals", "`//`, int() and round() with one argument all drop decimals."
)
MESSAGE_UNNAMED = Mistake(
    "error does not name the message", "Whoever reads the error needs to know what was sent."
)
MESSAGE_IGNORED = Mistake(
    "unknown message ignored", "What happens when none of your branches matches the message?"
)


def make(lab, number):
    call = lab.call(f"player{number}_maker")
    player = call.returns_a(Callable, {CALLS_THE_PLAYER: not call.problem})
    player.name = f"player{number}"
    return player


def set_game(lab, state):
    for name, value in zip(GAME, state, strict=True):
        lab.set(name, value)


def leaves_game(lab, target, *args, when=""):
    """Make a call that must not change the game under way."""
    if lab.read(*GAME).value != UNDER_WAY:
        set_game(lab, UNDER_WAY)
    call = lab.call(target, *args, when=when, then_read=GAME)
    if not call.problem and call.state != UNDER_WAY:
        call.fail("changed `game`, but should leave it alone.", TOUCHES_GAME)
    return call


def count(lab, player):
    """The wins that a player owns up to, by "show" or else as a percentage of 100."""
    for message in (["show"], ["show-percent", 100]):
        value = lab.call(player, *message).value
        if type(value) in (int, float) and 0 <= value < 10**6:
            return value
    return None


def after(wins):
    return f"after {wins} win{'s' * (wins != 1)}"


def winner(lab, number, wins):
    """A new player who has been told of so many wins. Whether it counts them is another check."""
    player = make(lab, number)
    for _ in range(wins):
        lab.call(player, "you-win!")
    return player


def expect_count_kept(lab, number, message):
    """Each count is read once, on a fresh file, so that no other fault of the count shows here."""
    counts = []
    for messages in ([], [message]):
        lab.reload()
        player = winner(lab, number, 2)
        calls = [lab.call(player, each, when=after(2)) for each in messages]
        counts.append(count(lab, player))
    if counts[0] != counts[1]:
        calls[0].fail(f"changed the count from {counts[0]} to {counts[1]}.", COUNT_DISTURBED)


def expect_type(lab, number):
    leaves_game(lab, make(lab, number), "type").returns(f"player{number}")
    expect_count_kept(lab, number, "type")


def expect_wins_counted(lab, number):
    def diagnose():
        declares = any(isinstance(node, ast.Global) for node in ast.walk(lab.source()))
        return {
            GLOBAL_COUNT: declares and call.raised(NameError) and not call.raised(UnboundLocalError)
        }

    for wins in (1, 2, 5):
        player = make(lab, number)
        start = count(lab, player)
        for earlier in range(wins):
            call = leaves_game(lab, player, "you-win!", when=after(earlier))
            call.finishes(diagnose)
        now = count(lab, player)
        if start is None or now is None:
            call.fail('cannot be checked until "show" gives a number.')
        if round(now - start, 6) != wins:
            what = f'should bring "show" to {start + wins}, but left it at {now}.'
            call.fail(what, {COUNT_STUCK: now < start + wins})


def expect_own_count(lab, number):
    lab.reload()
    first, second = make(lab, number), make(lab, number)
    leaves_game(lab, first, "show", when="on a new player").returns(0)
    lab.call(first, "you-win!")
    shown = lab.call(first, "show", when=after(1)).returns_a(int)
    lab.call(first, "show", when=f'{after(1)} and one "show"').returns(shown, COUNT_DISTURBED)
    for player in (second, make(lab, number)):
        call = lab.call(player, "show", when="on a new player, after another has won")
        call.returns(0, {SHARED_COUNT: type(call.value) is int})
    when = f"{after(1)} and the making of other players"
    lab.call(first, "show", when=when).returns(shown, SHARED_COUNT)


def expect_percentages(lab, number):
    for wins, totals in enumerate(([1, 4], [3, 1, 8, 1000], [3, 2, 7], [8, 3, 7, 9999])):
        player = winner(lab, number, wins)
        calls = [
            leaves_game(lab, player, "show-percent", total, when=after(wins)) for total in totals
        ]
        shown = lab.call(player, "show").value
        own = shown if type(shown) is int and 0 <= shown < 10**6 else wins
        for total, call in zip(totals, calls, strict=True):
            got, due = call.returns_a(float), 100 * wins / total
            if not any(
                100 * n / total - 0.0501 <= got <= 100 * n / total + 0.0501 for n in (own, wins)
            ):
                suspects = {
                    COUNT_DISTURBED: call is not calls[0] and shown != wins,
                    FRACTION: got > 0 and due / 100 - 0.051 < got < due / 100 + 0.051,
                    ROUNDED_DOWN: got == 0 or due - 1 < got < due + 1,
                }
                call.fail(f"returned {show(got)}, but should return {round(due, 2)}.", suspects)


def expect_refusals(lab, number):
    player = make(lab, number)
    for message in (["dance"], ["sho"], ["show-off"], ["you-win"], ["pick"], ["jump", 3]):
        call = leaves_game(lab, player, *message)
        text = call.raises(ValueError, {MESSAGE_IGNORED: call.value is None and not call.problem})
        if message[0] not in text:
            what = f"raised ValueError({show(text)}), which should contain {show(message[0])}."
            call.fail(what, MESSAGE_UNNAMED)


player1 = suite.exercise(
    "player1_maker",
    hints=[
        "Define a function inside the maker, and return it. That inner function is the player.",
        "The count is a variable of the maker. To change it, the inner function needs `nonlocal`.",
        "Give the player the parameters `message, *args`. The total arrives as `args[0]`.",
    ],
)


@player1.check(points=2)
def test_player1_type(lab):
    """Player 1 answers "type"."""
    expect_type(lab, 1)


@player1.check(points=2)
def test_player1_starts_a_game(lab):
    """Player 1 starts a game with a random word on "pick-new!", and not before."""
    leaves_game(lab, "player1_maker")
    player, words = make(lab, 1), set()
    # A student may have pinned the given new_game to one word while testing.
    usual = [call.state[:1] for call in lab.call_each("new_game", [()] * 10, then_read=GAME)]
    pinned = usual[0] if usual.count(usual[0]) == 10 else ()
    for _ in range(10):  # Ten fair picks are all alike with a chance of 12^-9, or 2 in 10^10.
        set_game(lab, UNDER_WAY)
        call = lab.call(player, "pick-new!", then_read=GAME)
        call.finishes()
        word, guessed, misses = call.state
        if type(word) is not str or word not in WORDS + pinned or guessed or misses:
            state = f"the word {show(word)}, guesses {show(guessed)} and misses {show(misses)}"
            call.fail(f"should start a new game, but left {state}.", NO_NEW_GAME)
        words.add(word)
    if len(words) == 1 and not pinned:
        call.fail(f"picked {show(word)} ten times in a row.", NO_NEW_GAME)
    expect_count_kept(lab, 1, "pick-new!")


@player1.check(points=2)
def test_player1_counts_wins(lab):
    """Player 1 counts one more win for each "you-win!"."""
    expect_wins_counted(lab, 1)


PLAYER1_WORKS = [test_player1_type, test_player1_starts_a_game, test_player1_counts_wins]


@player1.check(points=2, after=PLAYER1_WORKS)
def test_player1_shows_its_own_count(lab):
    """Each player 1 has its own count for "show", which starts at 0."""
    expect_own_count(lab, 1)


@player1.check(points=2, after=PLAYER1_WORKS)
def test_player1_shows_a_percentage(lab):
    """Player 1 gives its wins out of a total on "show-percent"."""
    expect_percentages(lab, 1)


@player1.check(points=2, after=PLAYER1_WORKS)
def test_player1_refuses_other_messages(lab):
    """Player 1 raises a ValueError that names any other message."""
    expect_refusals(lab, 1)


player2 = suite.exercise(
    "player2_maker",
    hints=[
        "Player 2 has the same shape as player 1. Which two messages differ?",
        'On "pick-new!", this player has something to return, and a given function supplies it.',
    ],
)


@player2.check(points=2)
def test_player2_type(lab):
    """Player 2 answers "type"."""
    expect_type(lab, 2)


@player2.check(points=2)
def test_player2_picks_a_letter(lab):
    """Player 2 returns a letter from get_new_letter() on "pick-new!", repeats and all."""
    supply = ["k"] * 100  # For a maker that draws a letter, which it must not then keep using.

    def draw():
        if not supply:
            raise Failure(
                "called get_new_letter() again, but should take its first letter.", OWN_LETTER
            )
        return supply.pop()

    lab.stand_in("get_new_letter", draw)
    leaves_game(lab, "player2_maker")
    player = make(lab, 2)
    for letter in "azzqea":
        supply[:] = [letter]
        call = leaves_game(
            lab, player, "pick-new!", when=f"with get_new_letter() giving {show(letter)}"
        )
        call.returns(letter, {OWN_LETTER: type(call.value) is str and supply})
    expect_count_kept(lab, 2, "pick-new!")


@player2.check(points=2)
def test_player2_counts_wins(lab):
    """Player 2 counts one more win for each "you-win!"."""
    expect_wins_counted(lab, 2)


PLAYER2_WORKS = [test_player2_type, test_player2_picks_a_letter, test_player2_counts_wins]


@player2.check(points=2, after=PLAYER2_WORKS)
def test_player2_shows_its_own_count(lab):
    """Each player 2 has its own count for "show", which starts at 0."""
    expect_own_count(lab, 2)


@player2.check(points=2, after=PLAYER2_WORKS)
def test_player2_shows_a_percentage(lab):
    """Player 2 gives its wins out of a total on "show-percent"."""
    expect_percentages(lab, 2)


@player2.check(points=2, after=PLAYER2_WORKS)
def test_player2_refuses_other_messages(lab):
    """Player 2 raises a ValueError that names any other message."""
    expect_refusals(lab, 2)


# ---- hangman_guess_sim ----

WINS_TOO_SOON = Mistake(
    "wins on part of the word",
    "One guessed letter is not all of them. If you loop over the word, when may you return?",
)
DOUBLED_LETTER = Mistake(
    "a doubled letter is never complete",
    "One guess reveals every copy of a letter, so the two counts need not match.",
)
MISSES_SPOIL_WIN = Mistake(
    "a miss prevents the win", "game.guessed holds the misses too, so it need not equal the word."
)
HIT_COSTS_MISS = Mistake(
    "a right guess costs a miss",
    "Is the letter already in game.guessed by the time that you ask whether it is a repeat? "
    "That also happens if the guess is made twice.",
)
FREE_REPEAT = Mistake("a repeat is free", "A letter that was tried before reveals nothing new.")
NOT_RECORDED = Mistake("a guess is not recorded", "Every letter joins game.guessed, hit or miss.")
WRONG_LAST_MISS = Mistake(
    "lost at the wrong miss",
    "The sixth miss loses. Do you compare before or after counting this one, and with > or >=?",
)
WINNERS_SWAPPED = Mistake("winners swapped", "Player 1 picks the word, and player 2 guesses it.")
ANSWERS_IN_WORDS = Mistake(
    "answers in words", "This version is for a program, which needs 0, 1 or 2."
)
RESTARTS = Mistake("starts a new game itself", "Starting games is player 1's job.")

guess_sim = suite.exercise(
    "hangman_guess_sim",
    hints=[
        "Start from the given `hangman_guess`. Which lines change `game`, and which only talk?",
        "Update the game first, and then ask whether it is over.",
        "It has three ways to answer. Replace each sentence with the number that means the same.",
    ],
)


def guesses(lab, word, letters):
    """Each guess of a game, until its end: the call, the outcome due and the state due."""
    due, hits, misses = [], 0, 0
    for turn, letter in enumerate(letters):
        fresh = word.count(letter) * (letter not in letters[:turn])
        hits, misses = hits + fresh, misses + (not fresh)
        outcome = {(True, False): 2, (False, True): 1}.get((hits == len(word), misses == 6), 0)
        due.append((outcome, (word, set(letters[: turn + 1]), misses)))
        if outcome:
            break
    start = (word, set(), 0)
    if lab.call("new_game", word, then_read=GAME).state != start:  # The student has edited it.
        set_game(lab, start)
    calls = lab.call_each("hangman_guess_sim", letters[: len(due)], then_read=GAME)
    for turn, call in enumerate(calls):
        earlier = f" after guessing {', '.join(letters[:turn])}" if turn else ""
        call.when = f"on the word {show(word)}{earlier}"
        yield call, *due[turn]


WON = [("a", "a"), ("ab", "ab"), ("ab", "ba"), ("aa", "a"), ("ab", "xab"), ("aba", "ab")]
WON += [("abc", "".join(letters) + "abc") for letters in product("abc", repeat=2)]
WON += [("ab", "cdefgab"), ("ab", "aaaaaab"), ("puzzle", "zelxup"), ("abcdefgh", "hgfedcba")]
LOST = [("a", "bcdefg"), ("a", "bbbbbb"), ("ab", "aaaaaaa"), ("abc", "uavwbxyz")]


@guess_sim.check(points=2)
def test_guesses_update_the_game(lab):
    """Each guess is recorded, and one that reveals nothing new is a miss."""
    chance = [(word, "".join(random.choices(word + ALPHABET[:6], k=20))) for word in WORDS]
    simplest = [("ab", letters) for letters in ("a", "x", "aa", "xx")]
    for word, letters in simplest + WON + LOST + chance:
        for call, outcome, due in guesses(lab, word, letters):
            call.finishes()
            for name, have, want in zip(GAME, call.state, due, strict=True):
                if have != want or isinstance(have, bool | float):
                    suspects = {
                        RESTARTS: outcome and not call.state[1],
                        NOT_RECORDED: name == "game.guessed",
                        HIT_COSTS_MISS: have == due[2] + 1 and call.args[0] in word,
                        FREE_REPEAT: have == due[2] - 1 and letters.count(call.args[0]) > 1,
                    }
                    call.fail(
                        f"left {name} as {show(have)}, but it should be {show(want)}.", suspects
                    )


def expect_outcomes(lab, games):
    for word, letters in games:
        for call, outcome, (_, _, misses) in guesses(lab, word, letters):
            got = call.value if type(call.value) is int else None
            suspects = {
                ANSWERS_IN_WORDS: type(call.value) is str and not call.value.isdigit(),
                WINNERS_SWAPPED: {got, outcome} == {1, 2},
                WINS_TOO_SOON: got == 2,
                WRONG_LAST_MISS: {got, outcome} == {0, 1},
                DOUBLED_LETTER: got == 0 and len(set(word)) < len(word),
                MISSES_SPOIL_WIN: got == 0 and misses,
            }
            call.returns(outcome, suspects)


@guess_sim.check(points=2)
def test_player2_wins_on_the_last_letter(lab):
    """The answer is 0 until the word is complete, and then 2."""
    expect_outcomes(lab, WON)


@guess_sim.check(points=2)
def test_player1_wins_on_the_sixth_miss(lab):
    """The answer is 0 until the sixth miss, and then 1."""
    expect_outcomes(lab, LOST)
