"""The checks for hangman."""

import random
from collections import Counter
from collections.abc import Callable
from itertools import takewhile, zip_longest
from typing import NamedTuple

from gamelabs.suite import Failure, Suite, exactly, expect_no_cycle, show, tail_chance

ALPHABET = "abcdefghijklmnopqrstuvwxyz"
WORDS = ("a", "ox", "be", "zoo", "egg", "cat", "bee", "jazz", "noon", "maze", "lambda", "puzzle")
GIVEN = {"ALPHABET": ALPHABET, "MAX_MISSES": 6, "WORDS": WORDS}

suite = Suite("A hangman simulation", order=4, given=GIVEN, diagnoses="diagnose_hangman.py")

GAME = ("game.word", "game.guessed", "game.misses")
UNDER_WAY = ("quiz", {"q", "z", "e"}, 1)
SET_UNDER_WAY = dict(zip(GAME, UNDER_WAY, strict=True))  # A step for `lab.call_in_turn`.
TOTALS = {0: [1, 4], 1: [3, 1, 8, 1000], 2: [3, 2, 7], 3: [8, 3, 7, 9999]}  # By number of wins.

# ---- player1_maker ----

player1 = suite.exercise(
    "player1_maker",
    hints=[
        "Define a function inside the maker, and return it. That inner function is the player.",
        "Give the player the parameters `message, *args`. The total arrives as `args[0]`.",
        "The count is a variable of the maker. To change it, the inner function needs `nonlocal`.",
    ],
)


@player1.check(points=2)
def test_player1_type(lab):
    """Player 1 answers "type"."""
    call = leaving_game(lab, make(lab, 1), "type")
    assert call.value == "player1"
    assert_count_is_kept(lab, 1, "type")


@player1.check(points=2)
def test_player1_starts_a_game(lab):
    """Player 1 starts a game with a random word on "pick-new!", and not before."""
    leaving_game(lab, "player1_maker")
    player = make(lab, 1)
    # A student may have pinned the given new_game to one word while testing.
    usual = [call.state for call in lab.call_each("new_game", [()] * 10, then_read=GAME)]
    pinned = usual[0][:1] if all(state[:1] == usual[0][:1] for state in usual) else ()
    one_game = [SET_UNDER_WAY, (player, "pick-new!"), (player, "you-win!")]
    first_pick, _, second_pick, _ = lab.call_in_turn(one_game * 2, then_read=GAME)
    for call in (first_pick, second_pick):
        call.finishes()
        word, guessed, misses = call.state
        is_reset = (guessed, misses) in [(set(), 0), usual[0][1:]]
        is_new = type(word) is str and word in WORDS + pinned and is_reset
        assert is_new, (
            f"It should start a new game, but left the word {show(word)}, "
            f"guesses {show(guessed)} and misses {show(misses)}."
        )
    seed, picked = random.random(), []
    random.seed(seed)
    for call in lab.call_each(player, [["pick-new!"]] * 150, then_read=["game.word"], enough=100):
        call.finishes()
        assert call.state[0] in WORDS + pinned, (
            f"It picked {show(call.state[0])}, not one of WORDS."
        )
        picked += call.state
    if not pinned:
        varies = len(set(picked)) > 1
        assert varies, f"It picked {show(picked[0])} {len(picked)} times in a row."
        expect_no_cycle(lab, picked, chance=1 / 2)
        if not picks_as_new_game_does(lab, seed, picked):
            assert_words_are_even(picked + words_picked(lab, player, ["pick-new!"], 5000))
    assert_count_is_kept(lab, 1, "pick-new!")


@player1.check(points=2)
def test_player1_counts_wins(lab):
    """Player 1 counts one more win for each "you-win!"."""
    for wins in (1, 2, random.randint(6, 30)):
        gain = count_gained(lab, 1, wins)
        assert gain == wins, f"The count went up by {gain} {after(wins)}."


PLAYER1_WORKS = [test_player1_type, test_player1_starts_a_game, test_player1_counts_wins]


@player1.check(points=2, after=PLAYER1_WORKS)
def test_player1_shows_its_own_count(lab):
    """Each player 1 has its own count for "show", which starts at 0."""
    for call, own_count in showings(lab, 1):
        assert call.value == exactly(own_count)


@player1.check(points=2, after=PLAYER1_WORKS)
def test_player1_shows_a_percentage(lab):
    """Player 1 gives its wins out of a total on "show-percent"."""
    for call, percentage in percentages(lab, 1):
        assert call.value == percentage
    assert_count_is_kept(lab, 1, "show-percent", 8)


@player1.check(points=2, after=PLAYER1_WORKS)
def test_player1_refuses_other_messages(lab):
    """Player 1 raises a ValueError that names any other message."""
    for call in each_leaving_game(lab, make(lab, 1), unknown_messages()):
        message, text = call.args[0], call.raises(ValueError)
        assert message in text, f"That should contain {show(message)}."
    assert_count_is_kept(lab, 1, "dance")


# ---- player2_maker ----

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
    call = leaving_game(lab, make(lab, 2), "type")
    assert call.value == "player2"
    assert_count_is_kept(lab, 2, "type")


@player2.check(points=2)
def test_player2_picks_a_letter(lab):
    """Player 2 returns a letter from get_new_letter() on "pick-new!", repeats and all."""
    give_letters(lab, ["k"] * 100)  # A maker may draw a letter, but must not then keep using it.
    leaving_game(lab, "player2_maker")
    player = make(lab, 2)
    for letter in ["a", "z", "z", *random.sample(ALPHABET[1:10] + ALPHABET[11:], 4)]:
        give_letters(lab, [letter])
        when = f"with get_new_letter() giving {show(letter)}"
        call = leaving_game(lab, player, "pick-new!", when=when)
        assert call.value == letter
    give_letters(lab, ["k"] * 100)
    assert_count_is_kept(lab, 2, "pick-new!")


@player2.check(points=2)
def test_player2_counts_wins(lab):
    """Player 2 counts one more win for each "you-win!"."""
    for wins in (1, 2, random.randint(6, 30)):
        gain = count_gained(lab, 2, wins)
        assert gain == wins, f"The count went up by {gain} {after(wins)}."


PLAYER2_WORKS = [test_player2_type, test_player2_picks_a_letter, test_player2_counts_wins]


@player2.check(points=2, after=PLAYER2_WORKS)
def test_player2_shows_its_own_count(lab):
    """Each player 2 has its own count for "show", which starts at 0."""
    for call, own_count in showings(lab, 2):
        assert call.value == exactly(own_count)


@player2.check(points=2, after=PLAYER2_WORKS)
def test_player2_shows_a_percentage(lab):
    """Player 2 gives its wins out of a total on "show-percent"."""
    for call, percentage in percentages(lab, 2):
        assert call.value == percentage
    assert_count_is_kept(lab, 2, "show-percent", 8)


@player2.check(points=2, after=PLAYER2_WORKS)
def test_player2_refuses_other_messages(lab):
    """Player 2 raises a ValueError that names any other message."""
    for call in each_leaving_game(lab, make(lab, 2), unknown_messages()):
        message, text = call.args[0], call.raises(ValueError)
        assert message in text, f"That should contain {show(message)}."
    assert_count_is_kept(lab, 2, "dance")


# ---- hangman_guess_sim ----

guess_sim = suite.exercise(
    "hangman_guess_sim",
    hints=[
        "Start from the given `hangman_guess`. Which of its lines change `game`?",
        "Update the game first, and then ask whether it is over.",
        "It has three ways to answer. Replace each sentence with the number that means the same.",
    ],
)

# Each game is a word, and the letters that are guessed.
SIMPLEST = [("ab", letters) for letters in ("a", "x", "aa", "xx")]
WON = [("a", "a"), ("ab", "ab"), ("ab", "ba"), ("aa", "a"), ("ab", "xab"), ("aba", "ab")]
WON += [("abc", "aabc"), ("abc", "cbca"), ("abc", "bac")]
WON += [("ab", "cdefgab"), ("ab", "aaaaaab"), ("puzzle", "zelxup"), ("abcdefgh", "hgfedcba")]
LOST = [("a", "bcdefg"), ("a", "bbbbbb"), ("ab", "aaaaaaa"), ("abc", "uavwbxyz")]


def drawn_games():
    """A game from the seed that player 2 wins, and one on the same word that player 1 wins."""
    letters = random.sample(ALPHABET, random.randint(10, 14))
    wrong, (last, *others) = letters[:6], letters[6:]
    word = "".join(random.sample([last, *others], len(others) + 1))
    early = random.sample(others + wrong[:5], len(others) + 5)
    return (word, "".join(early) + last), (word, "".join(early) + wrong[5])


@guess_sim.check(points=2)
def test_guesses_update_the_game(lab):
    """Each guess is recorded, and one that reveals nothing new is a miss."""
    words = random.sample(WORDS, 3)
    chance = [(word, "".join(random.choices(word + ALPHABET[:6], k=20))) for word in words]
    games = [*SIMPLEST, *WON, *LOST, *chance, *drawn_games()]
    for call, turn in guesses(lab, games):
        call.finishes()
        for name, have, due in zip(GAME, call.state, turn.state, strict=True):
            is_right = have == due and not isinstance(have, bool | float)
            assert is_right, f"It left {name} as {show(have)}, but that should be {show(due)}."


@guess_sim.check(points=2)
def test_player2_wins_on_the_last_letter(lab):
    """The answer is 0 until the word is complete, and then 2."""
    won, _ = drawn_games()
    for call, turn in guesses(lab, [*WON, won]):
        assert call.value == exactly(turn.outcome)


@guess_sim.check(points=2)
def test_player1_wins_on_the_sixth_miss(lab):
    """The answer is 0 until the sixth miss, and then 1."""
    _, lost = drawn_games()
    for call, turn in guesses(lab, [*LOST, lost]):
        assert call.value == exactly(turn.outcome)


# ---- How the checks play. A broken count costs one check, so none relies on another's part. ----


def make(lab, number):
    player = lab.call(f"player{number}_maker").returns_a(Callable)
    player.name = f"player{number}"
    return player


def give_letters(lab, letters):
    """Have get_new_letter() give these letters in each call, and no more."""

    def refuse():
        raise Failure("called get_new_letter() again, but should take its first letter.")

    lab.stand_in("get_new_letter", refuse, first=letters)


def each_leaving_game(lab, target, rows, whens=()):
    """A call for each row of arguments. None may change the game under way."""
    steps = [SET_UNDER_WAY, *([target, *row] for row in rows)]
    for call, when in zip_longest(lab.call_in_turn(steps, then_read=GAME), whens):
        call.when = when or call.when
        assert_game_is_left(call)
        yield call


def assert_game_is_left(call):
    touches_game = not call.problem and call.state != UNDER_WAY
    assert not touches_game, "It changed `game`, but should leave it alone."


def leaving_game(lab, target, *args, when=""):
    return next(each_leaving_game(lab, target, [args], [when]))


def words_picked(lab, target, args, times):
    calls = lab.call_each(target, [args] * times, then_read=["game.word"], enough=20)
    return [call.state[0] for call in takewhile(lambda call: not call.problem, calls)]


def picks_as_new_game_does(lab, seed, picked):
    """Whether new_game gives the same words from the same seed. If so, they need no counting."""
    random.seed(seed)
    given = words_picked(lab, "new_game", [], len(picked))
    return bool(given) and given == picked[: len(given)]


def assert_words_are_even(picked):
    # Counting both sides of twelve words, fair picks fail with a chance below 1 in 10^8.
    counts = Counter(picked)
    luck = {word: tail_chance(counts[word], len(picked), 1 / len(WORDS)) for word in WORDS}
    oddest = min(luck, key=luck.get)
    favours_words = luck[oddest] < 1e-10
    assert not favours_words, (
        f"It picked {show(oddest)} in {counts[oddest]:,} of {len(picked):,} games, "
        f"but each of the {len(WORDS)} words should be equally likely."
    )


def unknown_messages():
    """Each with its arguments. One is from the seed, and has no vowel to make it a word."""
    nonsense = "".join(random.choices("bcdfghjklmnpqrtvwz", k=random.randint(3, 9)))
    near_misses = [["sho"], ["show-off"], ["you-win"], ["pick"], ["typ"], ["percent", 4]]
    return [["dance"], ["jump", 3], [nonsense], *near_misses]


def count(lab, player):
    """The wins that a player owns up to, by "show" or else as a percentage of 100."""
    for message in (["show"], ["show-percent", 100]):
        value = lab.call(player, *message).value
        if is_count(value):
            return value
    return None


def is_count(value):
    return type(value) in (int, float) and 0 <= value < 10**6


def after(wins):
    return f"after {wins} win{'s' * (wins != 1)}"


def winner(lab, number, wins):
    """A new player who has been told of so many wins. Whether it counts them is another check."""
    player = make(lab, number)
    list(lab.repeat(wins, player, "you-win!"))
    return player


def assert_count_is_kept(lab, number, *message):
    rows = [["you-win!"], ["you-win!"], ["show"], message, ["show"]]
    *_, first, _, second = (call.value for call in lab.call_each(make(lab, number), rows))
    if is_count(first) and first == second:
        return
    # Another fault of the count may be why, so read each count only once, on a fresh file.
    lab.reload()
    before = count(lab, winner(lab, number, 2))
    lab.reload()
    player = winner(lab, number, 2)
    call = lab.call(player, *message, when=after(2))  # noqa: F841 (a failure is about this call)
    now = count(lab, player)
    assert now == before, f"It changed the count from {before} to {now}."


def count_gained(lab, number, wins):
    """What so many "you-win!" add to a new player's count."""
    player = make(lab, number)
    start = count(lab, player)
    for call in each_leaving_game(lab, player, [["you-win!"]] * wins, map(after, range(wins))):
        call.finishes()
    end = count(lab, player)
    assert None not in (start, end), 'It cannot be checked until "show" gives a number, 0 or more.'
    return round(end - start, 6)


def showings(lab, number):
    """Calls of "show" on several players, each with the count that it should give."""
    lab.reload()
    first, second = make(lab, number), make(lab, number)
    yield leaving_game(lab, first, "show", when="on a new player"), 0
    lab.call(first, "you-win!")
    shown = lab.call(first, "show", when=after(1)).returns_a(int)
    yield lab.call(first, "show", when=f'{after(1)} and one "show"'), shown
    for player in (second, make(lab, number)):
        yield lab.call(player, "show", when="on a new player, after another has won"), 0
    yield lab.call(first, "show", when=f"{after(1)} and the making of other players"), shown


class Percentage:
    """Equals the share of a total, to one decimal, of a player's wins or of its own count."""

    def __init__(self, wins, own_count, total, is_repeat):
        self.wins, self.own_count, self.total = wins, own_count, total
        self.is_repeat = is_repeat  # The player has been asked for a percentage before.
        self.due = 100 * wins / total

    def __eq__(self, other):
        shares = [100 * wins / self.total for wins in (self.wins, self.own_count)]
        return any(share - 0.0501 <= other <= share + 0.0501 for share in shares)

    def __repr__(self):
        return str(round(self.due, 2))


def percentages(lab, number):
    """Calls of "show-percent" that gave a number, each with what it should be."""
    drawn = {random.randint(4, 30): [random.randint(31, 99), random.randint(101, 999)]}
    for wins, totals in (TOTALS | drawn).items():
        player = make(lab, number)
        steps = [(player, "you-win!")] * wins + [SET_UNDER_WAY]
        steps += [(player, "show-percent", total) for total in totals] + [(player, "show")]
        *calls, shown = list(lab.call_in_turn(steps, then_read=GAME))[wins:]
        own_count = shown.value if type(shown.value) is int and is_count(shown.value) else wins
        for total, call in zip(totals, calls, strict=True):
            call.when = after(wins)
            assert_game_is_left(call)
            call.value = call.returns_a(float)
            yield call, Percentage(wins, own_count, total, is_repeat=call is not calls[0])


class Turn(NamedTuple):
    """One guess of a game, with the answer and the state that are due after it."""

    word: str
    letters: str  # The guesses so far. The last is this turn's.
    outcome: int
    state: tuple


def turns(word, letters):
    """Each turn of a game, until its end."""
    hits, misses = 0, 0
    for number, letter in enumerate(letters):
        fresh, so_far = word.count(letter) * (letter not in letters[:number]), letters[: number + 1]
        hits, misses = hits + fresh, misses + (not fresh)
        outcome = {(True, False): 2, (False, True): 1}.get((hits == len(word), misses == 6), 0)
        yield Turn(word, so_far, outcome, (word, set(so_far), misses))
        if outcome:
            break


def guesses(lab, games, *, set_state=False):
    """Each guess of these games: the call, and its turn."""
    steps = []
    for word, letters in games:
        steps.append(("new_game", word))
        if set_state:
            steps.append(dict(zip(GAME, (word, set(), 0), strict=True)))
        steps += [("hangman_guess_sim", turn.letters[-1]) for turn in turns(word, letters)]
    calls = lab.call_in_turn(steps, then_read=GAME)
    for number, (word, letters) in enumerate(games):
        is_started = next(calls).state == (word, set(), 0)
        if not (is_started or set_state):  # The student has edited new_game.
            yield from guesses(lab, games[number:], set_state=True)
            return
        for turn in turns(word, letters):
            call, earlier = next(calls), ", ".join(turn.letters[:-1])
            call.when = f"on the word {show(word)}" + (earlier and f" after guessing {earlier}")
            yield call, turn
