"""The mistakes that are made in rpssl. After a failure, the first that shows is named."""

import ast
import re

import test_rpssl as checks
from test_rpssl import (
    BOXES,
    PAIRS,
    VARIED_ROUND,
    WINS,
    beats,
    main,
    menu_flowchart,
    needed_syntax,
    play_round,
    read_shape,
    suite,
)

from gamelabs.suite import own_code


@suite.mistake("no error message", read_shape, main)
def no_error_message(missed):
    """Nothing that it prints tells this bad entry from a valid one. An error message counts only if
    valid entries do not get it too. Which `print` runs for this entry, and not for a valid one?
    """
    return missed


# ---- menu_flowchart ----


@menu_flowchart.mistake("arrow leads nowhere")
def loose_arrow(after):
    """The path stops at an arrow that is missing, or that points to none of BOXES. Every box but
    "end" needs an arrow, and a decision needs a "yes" and a "no".
    """
    return after not in BOXES


@menu_flowchart.mistake("chart does not read again")
def no_new_read(path):
    """After "show error", the path goes on without "read item", so the item is still the wrong one.
    Where should that arrow point?
    """
    return path.count("show error") > path.count("read item")


@menu_flowchart.mistake("chart takes a wrong turn")
def wrong_path(path, due):
    """The path does not take the steps that the menu should. Which is the first box
    that differs?
    """
    return checks.actions(path) != due


# ---- needed_syntax ----


@needed_syntax.mistake("counted loop for the arrow back")
def counted_loop(part, syntax):
    """`for` repeats a known number of times, but the player may need any number of tries. Which
    loop repeats for as long as it takes?
    """
    return part == "arrow back" and syntax == "for"


# ---- beats ----

DIFFERENT = checks.test_different_shapes


def wins(lab):
    """The pairs for which beats says True, or None if it ever says neither that nor False."""
    calls = [*lab.call_each("beats", PAIRS)]
    if all(type(call.value) is bool for call in calls):
        return {call.args for call in calls if call.value}
    return None


@beats.mistake("beats is reversed", DIFFERENT)
def beats_reversed(lab):
    """For different shapes, every answer is the opposite of the right one. It should be True when
    `a` wins against `b`.
    """
    return wins(lab) == {(b, a) for a, b in WINS}


@beats.mistake("uses the formula of lab 1", DIFFERENT)
def lab_1_formula(lab):
    """Its answers follow the remainder of the first lab. The shapes have other numbers here, so use
    the five rules in the docstring.
    """
    by_remainder = {(a, b) for a, b in PAIRS if (a - b) % 5 in (1, 2)}
    return wins(lab) in (by_remainder, {*PAIRS} - by_remainder)


@beats.mistake("one rule wrong or left out", DIFFERENT)
def wrong_rule(lab):
    """Its answer for this pair is not the one in the docstring's rules. Each shape beats exactly
    two others. Which two does your code have for the first shape?
    """
    found = wins(lab)
    return found and (found < {*WINS} or len(found ^ {*WINS}) <= 2)


@beats.mistake("a shape beats itself", checks.test_equal_shapes)
def beats_itself(call):
    """It says that a shape beats itself. That is a tie, so the answer is False."""
    return call.value is True


# ---- read_shape: it has `read` so many of the `entries` ----


def drops_own_result(node):
    match node:
        case ast.Expr(ast.Call(ast.Name("read_shape"))):
            return True
    return False


def searched(name):
    """The kinds of node that stand to the right of an `in`."""
    tests = [node for node in own_code(name) if isinstance(node, ast.Compare)]
    return {type(n.comparators[0]) for n in tests if isinstance(n.ops[0], ast.In | ast.NotIn)}


@read_shape.mistake("drops the result of a retry")
def drops_retry(call, entries, read):
    """read_shape calls itself for another try, but does not return what that call gives. The valid
    key is lost.
    """
    is_dropped = any(map(drops_own_result, own_code("read_shape")))
    return read == len(entries) and not call.problem and is_dropped


@read_shape.mistake("only a few retries")
def limited_retries(lab, entries, read):
    """It gives up after a few tries. Which loop would ask again for as long as it takes?"""
    if not 1 < read < len(entries):
        return False
    # The first entry did get another try, so it should get one each time.
    again = lab.call("read_shape", typed=[entries[0]] * len(entries) + ["4"])
    has_ended = not again.problem or again.raised(ValueError) or again.raised(SystemExit)
    return has_ended and again.stand_ins_called.count("input") == read


@read_shape.mistake("tests for a substring")
def substring(lab, call, entries, read):
    """It accepts an entry that is no key. On a string, `in` finds any part: "12" and "" are both in
    "01234". On a list, it finds only whole items.
    """
    if read != 1 or entries[0] not in ("", "12") or call.raised(IndexError):
        return False
    kinds = searched("read_shape")
    if entries[0] == "" and ast.Constant in kinds:
        return True
    twelve, ten = (lab.call("read_shape", typed=[bad, "4"]).value for bad in ("12", "10"))
    return kinds & {ast.Constant, ast.Name} and (twelve, ten) == (12, 4)


@read_shape.mistake("converts before checking", checks.test_bad_entries_get_another_try)
def unguarded_int(call):
    """It calls int() on an entry that is not a number. Check that the entry is a valid key before
    you convert it.
    """
    return call.raised(ValueError) and "for int()" in call.problem.text


@read_shape.mistake("plays an entry that is no key")
def bad_key_played(call, entries, read):
    """It returns a number for an entry that is no key. The whole entry must be one of "0" to "4".
    Which test lets this one through?
    """
    return read < len(entries) and type(call.value) is int and str(call.value) in entries[read - 1]


@read_shape.mistake("a bad entry uses up the turn", checks.test_bad_entries_get_another_try)
def uses_up_turn(call, entries, read):
    """It returns after a bad entry, but should ask again until it gets a valid key."""
    return read < len(entries) and not call.problem


# ---- play_round: it has `read` so many of the `keys` ----

TO_FIVE = checks.test_first_to_five_wins


@play_round.mistake("score carries over", checks.test_the_score_is_printed)
def score_carries_over(lab, keys, agents):
    """The scores are right in a first round, but not in a later one. Are both set to 0 inside
    play_round?
    """
    lab.reload()
    checks.assert_scores_are_printed(lab, keys, agents)  # As a first round, it is right.
    return True


@play_round.mistake("counts comparisons, not points", TO_FIVE)
def five_turns(keys, read):
    """It ends after five comparisons, when neither side has five points. What does your
    loop count?
    """
    return read == 5 and keys == [3, 0, 0, 0, 0, 0]


@play_round.mistake("a tie scores", TO_FIVE)
def tie_scores(keys, read):
    """It ended a point early, in a round that began with a tie. A tie gives nobody a point. What
    does your code do when neither shape wins?
    """
    return read == 5 and len(keys) == 6 and keys[0] == 2


def choices(call):
    """How often the player and the agent have chosen."""
    refused = call.stopped_by == "read_shape"
    called = call.stand_ins_called
    return called.count("read_shape") - refused, called.count("agent_choice")


def printed_scores(text):
    return [":".join(score) for score in re.findall(r"(\d+) ?[:-] ?(\d+)", text)]


def shows_each(call, due):
    """For each comparison that printed a score: was it the right one, either way round?"""
    printed = map(printed_scores, call.printed_between("read_shape")[1:])
    pairs = zip(due, printed, strict=False)
    return [score in shown or score[::-1] in shown for score, shown in pairs if shown]


@play_round.mistake("round ends after one comparison", TO_FIVE)
def one_comparison(call, read):
    """It returns after one comparison. Is the `return` below a loop that plays the whole round, and
    not inside it?
    """
    return choices(call) == (1, 1) and {*printed_scores(call.printed)} - {"0:0"} == {"1:0"}


@play_round.mistake("not one new choice a comparison", TO_FIVE)
def stale_choice(call, keys):
    """The two sides do not each choose once for every comparison. Call read_shape() and
    agent_choice() once each inside the loop, and keep what they return.
    """
    if call.problem and call.stopped_by not in ("read_shape", "agent_choice"):
        return False
    reads, draws = choices(call)
    is_stuck = reads == 1 and (draws > 2 or len({*printed_scores(call.printed)}) > 2)
    # A second draw does harm only where the agent varies.
    draws_more = draws > reads + 1 and keys == VARIED_ROUND[0]
    return call.stopped_by == "agent_choice" or is_stuck or reads > draws or draws_more


def returns_the_loser(call, due):
    return call.value == ("agent" if due[-1].startswith("5") else "player")


def wrong_scorer(call, due):
    """The side that got the other's point, if that is how the printed score first goes wrong."""
    printed = map(printed_scores, call.printed_between("read_shape")[1:])
    for before, score, shown in zip(["0:0", *due], due, printed, strict=False):
        if score in shown:
            continue
        if score == before or (score[::-1] in shown and not returns_the_loser(call, due)):
            return None  # It is a tie, or the score may only be printed the wrong way round.
        player, agent = map(int, before.split(":"))
        scorers = {f"{player + 1}:{agent}": "player", f"{player}:{agent + 1}": "agent"}
        return next(filter(None, map(scorers.get, shown)), None)
    return None


@play_round.mistake("point goes to the wrong side", TO_FIVE)
def point_to_agent(call, due):
    """The player's shape won a comparison, but in the printed score the agent got the point.
    `beats(a, b)` is True when `a` wins. Whose score goes up when the player's shape wins?
    """
    return not call.problem and wrong_scorer(call, due) == "agent"


@play_round.mistake("point goes to the wrong side", TO_FIVE)
def point_to_player(call, due):
    """The agent's shape won a comparison, but in the printed score the player got the point.
    `beats(a, b)` is True when `a` wins. Whose score goes up when the agent's shape wins?
    """
    return not call.problem and wrong_scorer(call, due) == "player"


@play_round.mistake("returns the loser", TO_FIVE)
def loser_returned(call, due):
    """It printed the right final score, but returned the side that lost. Which test chooses between
    "player" and "agent"?
    """
    is_counted = due[-1] in printed_scores(call.printed)
    return is_counted and returns_the_loser(call, due)


@play_round.mistake("returns the loser", TO_FIVE)
def loser_returned_unseen(call, due, read):
    """It returned the side that lost. Print the score after each comparison, as in 1:0, to see
    whether the points go to the right side.
    """
    return read == len(due) and returns_the_loser(call, due) and not printed_scores(call.printed)


@play_round.mistake("points go wrong", TO_FIVE)
def wrong_points(call, due):
    """One of the scores that it printed is wrong. Find the first such score. Who should have got
    that point?
    """
    return (call.stopped_by == "read_shape" or not call.problem) and not all(shows_each(call, due))


@play_round.mistake("round goes on past the winning score")
def plays_on(call, due):
    """The points are right, but the round goes on after one side has 5. Is your loop's condition
    False when only one of the scores is 5?
    """
    return call.stopped_by == "read_shape" and shows_each(call, due) == [True] * len(due)


@play_round.mistake("play_round reads input itself")
def own_input(call):
    """It calls input() itself. Call read_shape(), which already asks until it gets a valid key."""
    return call.stopped_by == "input"


@play_round.mistake("score missing or in another form")
def wrong_score(is_shown, score, text):
    """This score is not printed in the form 1:0. Print it after every comparison, once the point is
    given, with the player first and no spaces.
    """
    shown = re.findall(r"\d+:\d+", text)
    return not is_shown and (not shown or score[::-1] in shown or shown == ["0:0"])


@play_round.mistake("no announcement")
def no_announcement(announces):
    """It returns the winner, but prints nothing new after the last score. Print who has won before
    you return.
    """
    return not announces


@play_round.mistake("announces the wrong winner")
def wrong_announcement(names_the_loser):
    """It returns the right side, but announces that the other has won. Which test chooses the
    message?
    """
    return names_the_loser


@play_round.mistake("same announcement for both sides")
def same_announcement(same_for_both):
    """The words that announce one side's win are also printed when the other side wins. Each side
    needs words of its own. Which test chooses between the two?
    """
    return same_for_both


# ---- main ----


@main.mistake("no menu")
def no_menu(shows_no_menu):
    """It waits for an item without showing which there are. Print them first, or put them in the
    prompt.
    """
    return shows_no_menu


@main.mistake("menu comes back after the end")
def menu_returns(call, entries):
    """It asks again after this entry, but should end. Which line leaves the loop for this entry?"""
    return call.stopped_by == "input" and len(entries) == 1


@main.mistake("menu loses an entry", checks.test_menu_tries_again)
def entry_lost(call, entries, valid):
    """The last entry works when it comes first, but not after a wrong one. Is the result of every
    input() stored and then tested?
    """
    return call.stopped_by == "input" and entries[-1] in valid


@main.mistake("menu does the wrong thing for an item")
def wrong_item(call, entries, plays_out_of_turn=False, read=0):
    """It should play a round for "s" and for nothing else, but here it does otherwise. Which of
    your tests is True for this entry?
    """
    does_not_play = read == len(entries) and entries[-1] == "s"
    return call.stopped_by == "play_round" or plays_out_of_turn or does_not_play


@main.mistake("menu does not ask again")
def menu_gives_up(entries, read):
    """It ended before it had read all the entries. After an entry that is neither "s" nor "e", what
    takes your code back to the question?
    """
    return 0 < read < len(entries)
