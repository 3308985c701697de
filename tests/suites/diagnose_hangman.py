"""The mistakes that are made in hangman. After a failure, the first that shows is named."""

import ast
import difflib
import math

import test_hangman as checks
from test_hangman import guess_sim, player1, player2, suite

from gamelabs.suite import mentions, own_code

# ---- The players ----

PLAYERS = player1, player2
COUNTING = checks.test_player1_counts_wins, checks.test_player2_counts_wins
SHOWING = checks.test_player1_shows_its_own_count, checks.test_player2_shows_its_own_count
REFUSING = checks.test_player1_refuses_other_messages, checks.test_player2_refuses_other_messages


@suite.mistake("changes the game out of turn", *PLAYERS)
def touches_game(touches_game):
    """This call changes `game`. Only player 1 may do that, and only on "pick-new!"."""
    return touches_game


def inner_functions(maker):
    return [node for node in maker.body if isinstance(node, ast.FunctionDef)]


def is_maker(call):
    return call.name.endswith("_maker")


def misspells_a_helper(lab, call):
    """Whether the call raised over a name that is nearly that of a function or a class."""
    tree = lab.source()
    names = [node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    unknown = call.problem.text.split("'")[1] if call.raised(NameError) else ""
    return difflib.get_close_matches(unknown, names, cutoff=0.85)


def has_no_player(lab, call):
    """Whether a maker failed, and has no function inside it and no helper."""
    if not is_maker(call) or callable(call.value) or misspells_a_helper(lab, call):
        return False
    kinds = ast.FunctionDef | ast.Lambda | ast.ClassDef
    is_alone = sum(isinstance(node, kinds) for node in own_code(call.name)) == 1
    errors = (NameError, TypeError, ValueError)  # Of a maker that looks for a player or a message.
    return is_alone and (not call.problem or any(map(call.raised, errors)))


@player1.mistake("no function inside the maker")
def no_player1(lab, call):
    """There is no function inside `player1_maker` yet. The maker takes no message itself: it
    defines a function that does, and returns that. Read "A function can make a function" in the
    lesson, and then this exercise's hints, one at a time.
    """
    return has_no_player(lab, call)


@player2.mistake("no function inside the maker")
def no_player2(lab, call):
    """There is no function inside `player2_maker` yet. The maker takes no message itself: it
    defines a function that does, and returns that. Read "A function can make a function" in the
    lesson, and then the hints for `player1_maker`, which has the same shape.
    """
    return has_no_player(lab, call)


@suite.mistake("maker returns no function", *PLAYERS)
def calls_the_player(lab, call):
    """The maker's `return` calls the inner function. With brackets after its name, a function is
    called. Without them, the function itself is returned.
    """
    if not is_maker(call) or callable(call.value):
        return False
    maker = lab.source(call.name)
    inner = [function.name for function in inner_functions(maker)]
    match maker.body[-1]:
        case ast.Return(ast.Call(ast.Name(name))) if name in inner:
            errors = (TypeError, ValueError, IndexError)  # Of a player without a proper message.
            return not call.problem or any(map(call.raised, errors))
    return False


@suite.mistake("maker returns no function", *PLAYERS)
def keeps_the_player(call):
    """The maker does not return the player, which is a function. Does it end with a `return` of
    that function, lined up with the inner `def`?
    """
    return is_maker(call) and not call.problem and not callable(call.value)


@suite.mistake("another message changes the count", *PLAYERS)
def count_disturbed(call, before=None, now=None, percentage=None):
    """The count changes on a message other than "you-win!". Which other line gives it a
    new value?
    """
    if now != before:
        return not call.problem or call.raised(ValueError)
    if call.problem:
        return False
    if percentage:
        return percentage.is_repeat and percentage.own_count != percentage.wins
    return call.when.endswith('and one "show"')


@player1.mistake("pick-new! starts no new game")
def no_new_game(is_new, varies=True):
    """ "pick-new!" does not start a fresh game on a random word. The given `new_game()` does all of
    that.
    """
    return not (is_new and varies)


@player1.mistake("words are not equally likely")
def uneven_words(favours_words):
    """Some words come up more often than others. `new_game()`, with nothing in its brackets, picks
    fairly from all of WORDS.
    """
    return favours_words


@player2.mistake("player 2 picks letters its own way", checks.test_player2_picks_a_letter)
def own_letter(call):
    """Player 2 does not return the letter from one new call of `get_new_letter()`. It should, even
    if that letter has come before.
    """
    drew_none = "get_new_letter" not in call.stand_ins_called
    return call.stopped_by == "get_new_letter" or (type(call.value) is str and drew_none)


@suite.mistake("global in place of nonlocal", *COUNTING)
def global_count(lab, call):
    """`global` looks for this variable at the top of the file, and it is not there. For a variable
    of the maker, the word is `nonlocal`.
    """
    if not call.raised(NameError) or call.raised(UnboundLocalError):
        return False
    nodes = [node for node in ast.walk(lab.source()) if isinstance(node, ast.Global)]
    return any(f"'{name}'" in call.problem.text for node in nodes for name in node.names)


def assigned(statements):
    nodes = [node for statement in statements for node in ast.walk(statement)]
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def hides_a_variable(maker):
    """Whether an inner function assigns to one of the maker's names without declaring it."""
    functions = inner_functions(maker)
    outer = assigned(node for node in maker.body if node not in functions)
    for function in functions:
        nodes = [n for n in ast.walk(function) if isinstance(n, ast.Nonlocal | ast.Global)]
        if outer & assigned([function]) - {name for node in nodes for name in node.names}:
            return True
    return False


def loses_wins(gain, wins, player):
    """With a `player`, the check failed in mid-count, and `gain` is from an earlier one."""
    return gain < wins and player is None


@suite.mistake("a win is not counted", *COUNTING)
def count_hidden(lab, call, gain, wins, player=None):
    """The inner function assigns to a name that the maker also has. Without `nonlocal`, that makes
    a new variable, which is gone after the call.
    """
    return loses_wins(gain, wins, player) and hides_a_variable(lab.source(f"{call.name}_maker"))


def added_to(node):
    match node:
        case ast.AugAssign(ast.Name(name)) | ast.Assign([ast.Name(name)], ast.BinOp(op=ast.Add())):
            return name
    return None


@suite.mistake("a win goes to another count", *COUNTING)
def other_count(lab, call, gain, wins, player=None):
    """Your player adds to one variable, but returns another. Which one holds this player's wins?"""
    functions = inner_functions(lab.source(f"{call.name}_maker"))
    nodes = [node for function in functions for node in ast.walk(function)]
    results = [node.value for node in nodes if isinstance(node, ast.Return)]
    shown = {result.id for result in results if isinstance(result, ast.Name)}
    counted = set(map(added_to, nodes)) - {None}
    is_stuck = loses_wins(gain, wins, player) and gain == 0
    return is_stuck and shown and counted and shown.isdisjoint(counted)


@suite.mistake("a win is not counted", *COUNTING)
def count_falls(lab, player, start):
    """After "you-win!", "show" gives a number below 0. A win should add one to the count."""
    return start == 0 and lab.call(player, "show").value < 0


@suite.mistake("a win is not counted", *COUNTING)
def count_stuck(gain, wins, player=None):
    """ "show" does not go up by one for each "you-win!". Is one added to the count, and stored in
    the variable that "show" returns?
    """
    return loses_wins(gain, wins, player)


@suite.mistake("players share one count", *SHOWING)
def shared_count(call):
    """One player's count changes when another player wins or is made. A variable at the top of the
    file is shared by all of them, but each call of the maker has its own variables. Where is your
    count set to 0?
    """
    return type(call.value) is int and "other" in call.when


@suite.mistake("a fraction for a percentage", *PLAYERS)
def fraction(call, percentage):
    """Its answer is 100 times too small. A percentage goes from 0 to 100, so half is 50 and not
    0.5.
    """
    return (
        call.args[1] == percentage.total
        and call.value > 0
        and abs(call.value - percentage.due / 100) < 0.051
    )


@suite.mistake("percentage of the losses", *PLAYERS)
def share_lost(lab, call, percentage):
    """After 1 win in 4 games it gives 75, which is the percentage of games that it did not win."""
    player = checks.winner(lab, call.name.removeprefix("player"), 1)
    is_the_rest = abs(call.value + percentage.due - 100) < 0.051
    return is_the_rest and lab.call(player, "show-percent", 4).value == 75


def drops_decimals(node):
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in ("int", "round", "floor", "ceil")
    return isinstance(node, ast.FloorDiv)


@suite.mistake("percentage loses its decimals", *PLAYERS)
def rounded_down(call, percentage):
    """The answer has lost its decimals. `//` and int() drop them, and so does round() with one
    argument. Which of these does your code use?
    """
    rounds = any(map(drops_decimals, own_code(f"{call.name}_maker")))
    is_near = call.value in (0, math.floor(percentage.due), math.ceil(percentage.due))
    return call.args[1] == percentage.total and rounds and is_near


@suite.mistake("unknown message ignored", *REFUSING)
def message_ignored(call):
    """It returns None for a message that it does not know. Which line raises the ValueError when no
    message matches?
    """
    may_match = call.args[0].startswith(("sho", "you-win", "pick", "typ", "percent"))
    return call.value is None and not call.problem and not may_match


@suite.mistake("error does not name the message", *REFUSING)
def message_unnamed(call):
    """The text of the ValueError does not contain the message. An f-string can put it in."""
    return call.raised(ValueError) and not is_maker(call)


# ---- hangman_guess_sim: `turn` has the answer and the state that are due ----

OUTCOMES = checks.test_player2_wins_on_the_last_letter, checks.test_player1_wins_on_the_sixth_miss


def answers(lab, word, letters):
    """What each of these guesses gets, in a new game."""
    lab.call("new_game", word)
    return [call.value for call in lab.call_each("hangman_guess_sim", letters)]


@guess_sim.mistake("starts a new game itself")
def restarts(call, turn):
    """It starts a new game, which loses the game in progress. Only player 1 should call
    `new_game()`.
    """
    is_new = call.state[0] != turn.word or call.state[1:] == (set(), 0)
    return is_new and mentions("hangman_guess_sim", "new_game")


@guess_sim.mistake("a guess is not recorded")
def not_recorded(name):
    """`game.guessed` does not hold exactly the letters guessed so far. Every letter is added to it,
    hit or miss, and stays there.
    """
    return name == "game.guessed"


@guess_sim.mistake("a right guess costs a miss")
def hit_costs_miss(call, turn):
    """This letter is new and in the word, but it counts as a miss. Is it already in `game.guessed`
    when you test for a miss?
    """
    is_hit = call.args[0] in turn.word and turn.letters.count(call.args[0]) == 1
    return is_hit and call.state == (*turn.state[:2], turn.state[2] + 1)


@guess_sim.mistake("a repeat is free")
def free_repeat(lab, call, turn):
    """A letter that was guessed before does not count as a miss. It reveals nothing new, so it
    should.
    """
    if call.state[2] != turn.state[2] - 1 or turn.letters.count(call.args[0]) == 1:
        return False
    answers(lab, "ab", "xy")
    return lab.read("game.misses").value == 2


def answer(call):
    return call.value if type(call.value) is int else None


@guess_sim.mistake("answers in words", *OUTCOMES)
def answers_in_words(call):
    """It returns words, but should return one of the numbers 0, 1 and 2."""
    return type(call.value) is str and not call.value.isdigit()


@guess_sim.mistake("winners swapped", *OUTCOMES)
def winners_swapped(lab, call, turn):
    """It returns the number of the player who lost. Player 2 wins by completing the word, and
    player 1 at the sixth miss.
    """
    return {answer(call), turn.outcome} == {1, 2} and answers(lab, "abc", "axb") == [0, 0, 0]


@guess_sim.mistake("wins on part of the word", *OUTCOMES)
def wins_too_soon(lab, call, turn):
    """It returns 2 while some letters of the word are still hidden. Does your test for a win check
    every letter before it returns?
    """
    return (answer(call), turn.outcome) == (2, 0) and answers(lab, "abc", "x") == [0]


@guess_sim.mistake("lost at the wrong miss", *OUTCOMES)
def wrong_last_miss(lab, call, turn):
    """It ends the game one miss too early or too late. The sixth miss loses. What is `game.misses`
    at the moment when you compare it?
    """
    is_about_losing = {answer(call), turn.outcome} == {0, 1}
    return is_about_losing and answers(lab, "ab", "cdefghi").index(1) in (4, 6)


@guess_sim.mistake("a doubled letter is never complete", *OUTCOMES)
def doubled_letter(lab, call, turn):
    """It misses the win when the word has a letter twice. One guess reveals every copy of a letter.
    Does your test for a win allow for that?
    """
    is_doubled = (answer(call), turn.outcome) == (0, 2) and len(set(turn.word)) < len(turn.word)
    return is_doubled and answers(lab, "aa", "a") == [0]


@guess_sim.mistake("a miss prevents the win", *OUTCOMES)
def misses_spoil_win(lab, call, turn):
    """It misses the win if there has been a wrong guess. `game.guessed` holds the wrong letters
    too, so it may have more than the word does.
    """
    has_missed = (answer(call), turn.outcome) == (0, 2) and call.state[1] > set(turn.word)
    return has_missed and answers(lab, "ab", "xab") == [0, 0, 0]
