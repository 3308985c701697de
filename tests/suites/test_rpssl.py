"""The checks for lab 3."""

import re
from collections import Counter
from itertools import product

from gamelabs.suite import Failure, Mistake, Suite, expect_fair_draws, show

BOXES = (
    "start",
    "show menu",
    "read item",
    "item is s?",
    "item is e?",
    "play round",
    "show error",
    "end",
)
ANSWERS = {
    "show text": ["print"],
    "read a line": ["input"],
    "decision": ["if", "match"],
    "arrow back": ["while"],
    "round as one box": ["def"],
}
GIVEN = {
    "SHAPES": ("🪨", "🦎", "✂️", "🗒️", "🖖"),
    "WINNING_SCORE": 5,
    "BOXES": BOXES,
    "PARTS": tuple(ANSWERS),
    "SYNTAX": ("class", "def", "for", "if", "import", "input", "match", "print", "while"),
}

suite = Suite("The console game and its flowchart", order=3, given=GIVEN)

KEYS = range(5)
WINS = [(0, 1), (0, 2), (1, 3), (1, 4), (2, 1), (2, 3), (3, 0), (3, 4), (4, 0), (4, 2)]

# ---- menu_flowchart ----

LOOSE_ARROW = Mistake(
    "arrow leads nowhere",
    'Every box but "end" needs an arrow to one of BOXES, and a decision needs a "yes" and a "no".',
)
NO_NEW_READ = Mistake(
    "chart does not read again",
    "After an error, the old item is still the wrong one. Where does a new one come from?",
)
WRONG_PATH = Mistake(
    "chart takes a wrong turn",
    "Follow that path with your finger, and find the first box that the menu would not do next.",
)

menu_flowchart = suite.exercise(
    "menu_flowchart",
    hints=[
        "Draw it on paper first, with one box for each entry of BOXES.",
        'Each arrow on your paper is one entry: `"this box": "the next box"`.',
        "Follow the `no` arrows of both decisions. What is left then, and where does it lead?",
    ],
)


def follow(call, items):
    """The boxes that the chart passes through when these items are typed."""
    chart, path, waiting, item = call.returns_a(dict), ["start"], list(items), None
    while path[-1] != "end" and len(path) < 8 * len(items) + 8:
        box = path[-1]
        after = chart.get(box)
        if box == "read item":
            if not waiting:
                break
            item = waiting.pop(0)
        if box.endswith("?"):
            answer = "yes" if box == f"item is {item}?" else "no"
            if not isinstance(after, dict) or answer not in after:
                call.fail(f"has no {show(answer)} arrow from {show(box)}.", LOOSE_ARROW)
            after = after[answer]
        if after not in BOXES:
            what = f"leads from {show(box)} to {show(after)}, which is not one of BOXES."
            call.fail(what, LOOSE_ARROW)
        path.append(after)
    return path


def expect_path(call, items):
    path = follow(call, items)
    actions = " ".join(box for box in path if not box.endswith("?"))
    retries = "( show error( start)?( show menu)? read item)" * (len(items) - 1)
    ending = " play round end" if items[-1] == "s" else " end"
    if not re.fullmatch(f"start show menu read item{retries}{ending}", actions):
        due = ["show the menu", "read"] + ["show an error", "read again"] * (len(items) - 1)
        due += ["play one round"] * (items[-1] == "s")
        taken = " -> ".join(path[:14]) + (" -> ..." if path[14:] or path[-1] != "end" else "")
        call.fail(
            f"takes this path for {' then '.join(map(show, items))}:\n    {taken}\n"
            f"It should {', '.join(due)}, and end.",
            {NO_NEW_READ: path.count("show error") > path.count("read item"), WRONG_PATH: True},
        )


@menu_flowchart.check(points=1)
def test_chart_plays_on_s(lab):
    """Item s plays one round and ends."""
    expect_path(lab.call("menu_flowchart"), ["s"])


@menu_flowchart.check(points=1)
def test_chart_ends_on_e(lab):
    """Item e ends without a round."""
    expect_path(lab.call("menu_flowchart"), ["e"])


@menu_flowchart.check(points=2)
def test_chart_tries_again(lab):
    """Any other item shows an error and leads to another try."""
    call = lab.call("menu_flowchart")
    for items in (["x", "e"], ["x", "s"], ["x", "x", "s"]):
        expect_path(call, items)


# ---- needed_syntax ----

COUNTED_LOOP = Mistake(
    "counted loop for the arrow back", "Do you know in advance how many tries the player will need?"
)

needed_syntax = suite.exercise(
    "needed_syntax",
    hints=[
        "Take each part of your flowchart in turn. What would you type to make Python do that?",
        "An arrow back means repeating. One box that hides many steps means giving them a name.",
    ],
)


def expect_answers(lab, parts):
    call = lab.call("needed_syntax")
    answers = call.returns_a(dict)
    for part in parts:
        if part not in answers:
            call.fail(f"has no entry for {show(part)}.")
        if answers[part] not in ANSWERS[part]:
            what = f"gives {show(answers[part])} for {show(part)}, which does not build it."
            call.fail(what, {COUNTED_LOOP: part == "arrow back" and answers[part] == "for"})


@needed_syntax.check(points=1)
def test_syntax_for_text(lab):
    """Showing text and reading a line each have their syntax."""
    expect_answers(lab, ["show text", "read a line"])


@needed_syntax.check(points=1)
def test_syntax_for_control(lab):
    """The decision, the arrow back and the round each have their syntax."""
    expect_answers(lab, ["decision", "arrow back", "round as one box"])


# ---- beats ----

LAB_1_FORMULA = Mistake(
    "uses the formula of lab 1",
    "The keys are in another order here, so that remainder no longer tells who wins.",
)
BEATS_REVERSED = Mistake(
    "beats is reversed", "Every answer is the opposite. Which of a and b wins?"
)
WRONG_RULE = Mistake(
    "one rule wrong or left out", "Each shape beats exactly two others. Check this one's two."
)
BEATS_ITSELF = Mistake("a shape beats itself", "Not losing is not the same as winning.")

beats = suite.exercise(
    "beats",
    stand_in=lambda a, b: (a, b) in WINS,
    hints=[
        "Rewrite the docstring's five rules with keys in place of names.",
        "If you can look up the two keys that `a` beats, the `in` operator does the rest.",
    ],
)


@beats.check(points=2)
def test_different_shapes(lab):
    """Each of the 20 pairs of different shapes has the right winner."""
    pairs = [(a, b) for a, b in product(KEYS, KEYS) if a != b]

    def diagnose():
        got = [call.value for call in lab.call_each("beats", pairs)]
        if not all(type(answer) is bool for answer in got):
            return {}
        return {
            BEATS_REVERSED: got == [(b, a) in WINS for a, b in pairs],
            LAB_1_FORMULA: any(
                got == [(a - b) % 5 in r for a, b in pairs] for r in ((1, 2), (3, 4))
            ),
            WRONG_RULE: True,
        }

    for call in lab.call_each("beats", pairs):
        call.returns(tuple(call.args) in WINS, diagnose)


@beats.check(points=1, after=[test_different_shapes])
def test_equal_shapes(lab):
    """No shape beats itself."""
    for key in KEYS:
        call = lab.call("beats", key, key)
        call.returns(False, {BEATS_ITSELF: call.value is True})


# ---- agent_choice ----

agent_choice = suite.exercise(
    "agent_choice",
    hints=[
        "This is like `computer_choice` in lab 1, with other bounds.",
        "The keys are the positions in SHAPES. What are the first and the last?",
    ],
)


@agent_choice.check(points=1)
def test_keys_are_equally_likely(lab):
    """The keys 0 to 4 come up equally often, whatever came before."""
    expect_fair_draws(lab, "agent_choice", KEYS)


# ---- read_shape ----

UNGUARDED_INT = Mistake(
    "converts before checking",
    "int() raises an error on text that is no number. Look at the text first, or catch the error.",
)
SUBSTRING = Mistake(
    "tests for a substring",
    'On a string, `in` finds any part of it: "12" and "" are both in "01234". A list is stricter.',
)
BAD_KEY_PLAYED = Mistake(
    "plays an entry that is no key", "Test the whole entry, against both ends of the range."
)
USES_UP_TURN = Mistake(
    "a bad entry uses up the turn", "After the error message, the same call has to ask again."
)
LIMITED_RETRIES = Mistake(
    "only a few retries", "`if` asks again once. What asks again for as long as it takes?"
)
DROPS_RETRY = Mistake(
    "drops the result of a retry",
    "The second try read a good key. If the function calls itself, where does that result go?",
)
NO_ERROR_MESSAGE = Mistake(
    "no error message", "The player is asked again without being told that anything was wrong."
)

read_shape = suite.exercise(
    "read_shape",
    hints=[
        "input() always gives a string. Which five strings are valid?",
        "Put the question in a loop that only a valid entry can leave.",
        "Convert to a number only once you know that the entry is valid.",
    ],
)

BAD_KEYS = ["x", "5", "", "9", "-1", "12", "90", "10", "1.5", "2x", "-", "123"]
RETRIES = [[bad, "4"] for bad in BAD_KEYS] + [
    ["x", "9", "0"],
    ["9", "x", "2"],
    [*BAD_KEYS * 2, "3"],
]


def expect_error_messages(call, entries, valid_calls):
    """After each bad entry, there must be a line that no valid entry brings about."""

    def lines(*texts):
        return Counter(line.strip() for text in texts for line in text.splitlines() if line.strip())

    for bad, text in zip(entries[:-1], call.printed_between("input")[1:], strict=False):
        usual = Counter()
        for valid, other in valid_calls.items():
            before, *after = other.printed_between("input")
            echoed = [re.sub(rf"\b{valid}\b", bad, text) for text in after]
            usual |= lines(before, *after) | lines(before, *echoed)
        if not lines(text) - usual:
            call.fail(f"gave no error message after {show(bad)}.", NO_ERROR_MESSAGE)


@read_shape.check(points=1)
def test_a_key_is_returned(lab):
    """A typed key comes back as a number."""
    for key in KEYS:
        lab.call("read_shape", typed=[str(key)]).returns(key)


@read_shape.check(points=1, after=[test_a_key_is_returned])
def test_bad_entries_get_another_try(lab):
    """Anything else gets another try, as often as it takes."""
    refuses_ten = lab.call("read_shape", typed=["10", "4"]).value == 4
    for entries in RETRIES:
        call = lab.call("read_shape", typed=entries)
        read = call.stand_ins_called.count("input")
        last = entries[read - 1]
        suspects = {
            DROPS_RETRY: read == len(entries) and not call.problem,
            LIMITED_RETRIES: 1 < read < len(entries),
            SUBSTRING: read == 1
            and (not last or (last == "12" and call.value == 12 and refuses_ten)),
            UNGUARDED_INT: call.raised(ValueError),
            BAD_KEY_PLAYED: last != "x" and type(call.value) is int,
            USES_UP_TURN: not call.problem,
        }
        call.returns(int(entries[-1]), suspects)
        if read < len(entries):
            call.fail(f"returned after {show(last)}, but should ask again.", suspects)


@read_shape.check(points=1, after=[test_bad_entries_get_another_try])
def test_bad_entries_get_a_message(lab):
    """Each bad entry gets an error message."""
    valid = {"4": lab.call("read_shape", typed=["4"])}
    for entries in RETRIES:
        expect_error_messages(lab.call("read_shape", typed=entries), entries, valid)


# ---- play_round ----

PLAYS_ON = Mistake(
    "round goes on past the winning score",
    "Print the scores to see that they go up. Then say your loop's condition aloud for 5:0. "
    "Must one side be short of 5 for play to go on, or both?",
)
FIVE_TURNS = Mistake(
    "counts comparisons, not points", "A round has no fixed length. What is it that must reach 5?"
)
TIE_SCORES = Mistake("a tie scores", "There are three outcomes, and an `else` catches two of them.")
STALE_CHOICE = Mistake(
    "not one new choice a comparison",
    "Call read_shape() and agent_choice() once each inside the loop, and keep what they return.",
)
OWN_INPUT = Mistake(
    "play_round reads input itself",
    "read_shape() already asks until it has a valid key, so that a bad entry costs no turn.",
)
WRONG_SCORE = Mistake(
    "score missing or in another form",
    "Print it after the points are given, in every case, with the player first and no spaces.",
)
SCORE_CARRIES_OVER = Mistake(
    "score carries over",
    "A second round starts where the first ended. Where are the scores set to 0?",
)
NO_ANNOUNCEMENT = Mistake("no announcement", "Returning the winner does not tell the player.")

play_round = suite.exercise(
    "play_round",
    needs=["beats"],
    hints=[
        "Keep two scores, and write one comparison: both choose, someone may score, print.",
        "Ask `beats` both ways round. If neither shape wins, it is a tie.",
        "Loop for as long as both scores are below WINNING_SCORE. Announce after the loop.",
    ],
)

# Each round as the player's keys against an agent who always picks scissors (2):
# rock (0) wins, paper (3) loses, scissors tie.
ROUNDS = [
    ("00000", None),
    ("33333", None),
    ("300000", FIVE_TURNS),
    ("200000", TIE_SCORES),
    ("233333", TIE_SCORES),
    ("030303030", None),
    ("00003333223", None),
    ("2" * 40 + "00000", None),
]


def scores(pairs):
    player = agent = 0
    for a, b in pairs:
        player, agent = player + ((a, b) in WINS), agent + ((b, a) in WINS)
        yield f"{player}:{agent}"


def refusing(failure):
    def refuse():
        raise failure

    return refuse


def play(lab, keys, agents, cut_short=None, spare=()):
    """Play a round that the last of `keys` should decide, and require the right winner."""
    due = list(scores(zip(keys, agents, strict=False)))
    refusals = {
        "read_shape": Failure(f"asked for another shape, but should end at {due[-1]}.", PLAYS_ON),
        "agent_choice": Failure("called agent_choice() far too often.", STALE_CHOICE),
        "input": Failure(
            "called input() itself, but should leave that to read_shape().", OWN_INPUT
        ),
    }
    scripts = {"read_shape": keys, "agent_choice": [*spare, *agents, *agents[-1:] * 100]}
    for name, failure in refusals.items():
        lab.stand_in(name, refusing(failure), first=scripts.get(name, ()))
    agent = f"always {agents[0]}" if len(set(agents)) == 1 else show(agents)
    call = lab.call(
        "play_round", when=f"with the player choosing {show(keys)} and the agent {agent}"
    )
    call.finishes()
    if (read := call.stand_ins_called.count("read_shape")) < len(keys):
        what = (
            f"ended after comparison {read}, when the score should be only {['0:0', *due][read]}."
        )
        call.fail(what, cut_short or {STALE_CHOICE: read == 1})
    if not call.stand_ins_called.count("agent_choice"):
        call.fail("never called agent_choice().", STALE_CHOICE)
    call.returns("player" if due[-1].startswith("5") else "agent")
    return call, due


def rounds(lab):
    """Rounds that between them hold all 25 pairs, each on a freshly loaded file."""
    scripts = [([int(key) for key in keys], 2, mistake) for keys, mistake in ROUNDS]
    for agent in KEYS:
        winner = next(a for a, b in WINS if b == agent)
        scripts.append(([*KEYS, winner, winner, winner], agent, None))
    for keys, agent, mistake in scripts:
        lab.reload()
        yield play(lab, keys, [agent] * len(keys), mistake)


@play_round.check(points=2)
def test_first_to_five_wins(lab):
    """The round ends when a side has five points, and that side is returned."""
    list(rounds(lab))
    # Now the agent's keys vary. A program may make one spare draw before the first comparison.
    keys, agents = [0, 0, 1, 0, 3, 2, 0, 4], [1, 3, 4, 0, 2, 3, 2, 0]
    lab.reload()
    try:
        play(lab, keys, agents, STALE_CHOICE)
    except Failure as failure:
        lab.reload()
        try:
            play(lab, keys, agents, spare=[3])
        except Failure:
            raise Failure(failure.message, STALE_CHOICE, failure.call) from None


@play_round.check(points=1, after=[test_first_to_five_wins])
def test_the_score_is_printed(lab):
    """Each round counts from 0:0, and prints the score after every comparison."""
    for call, due in rounds(lab):
        printed = call.printed_between("read_shape")[1:]
        for number, (score, text) in enumerate(zip(due, printed, strict=False), 1):
            if not re.search(rf"(?<!\d){score}(?!\d)", text):
                what = f"printed {show(text)} after comparison {number}, which should show {score}."
                call.fail(what, WRONG_SCORE)
    play(lab, [3] * 5, [2] * 5, SCORE_CARRIES_OVER)


@play_round.check(points=1, after=[test_first_to_five_wins])
def test_the_winner_is_announced(lab):
    """The winner is announced after the last score."""
    for keys in ([0] * 5, [3] * 5):
        lab.reload()
        call, due = play(lab, keys, [2] * 5)
        score = due[-1].replace(":", r"\s*:\s*")
        *_, usual, last = call.printed_between("read_shape")
        pieces = re.split(score, last)
        nothing_new = re.sub(r"[\d\s]", "", usual).startswith(re.sub(r"[\d\s]", "", last))
        if nothing_new or not "".join(pieces[1:] or pieces).strip():
            call.fail(f"announced no winner after the last score, {due[-1]}.", NO_ANNOUNCEMENT)


# ---- main ----

WRONG_ITEM = Mistake(
    "menu does the wrong thing for an item",
    "Follow your flowchart for this entry, and your code beside it. Where do they part?",
)
MENU_GIVES_UP = Mistake(
    "menu does not ask again", "Your flowchart has an arrow back. Which statement builds it?"
)
MENU_RETURNS = Mistake(
    "menu comes back after the end",
    "Does your code recognise this entry? If it does, what makes it leave the loop afterwards?",
)

main = suite.exercise(
    "main",
    hints=[
        "Turn your flowchart into code box by box, with the answers from `needed_syntax`.",
        "The arrow back is a loop around the reading. Each arrow to `end` has to leave that loop.",
    ],
)


def run_menu(lab, entries, winner="player"):
    lab.reload()  # A program calls main once, so it may keep its state at the top of the file.
    more = Failure("asked for more input, but should have ended.", MENU_RETURNS)
    again = Failure("called play_round() more than once.", WRONG_ITEM)
    lab.stand_in("input", refusing(more), first=entries)
    lab.stand_in("play_round", refusing(again), first=[winner])
    typed = " then ".join(map(show, entries[:4])) + " and so on" * (len(entries) > 4)
    call = lab.call("main", when=f"with {typed} typed")
    if not call.raised(SystemExit):
        call.finishes()
    read, played = call.stand_ins_called.count("input"), call.stand_ins_called.count("play_round")
    if played and entries[read - 1 : read] != ["s"]:
        call.fail("called play_round(), but should do so only after an s.", WRONG_ITEM)
    if read < len(entries):
        call.fail(f"ended after reading {read} of these entries.", {MENU_GIVES_UP: read})
    if entries[-1] == "s" and call.stand_ins_called[-1] != "play_round":
        call.fail("should call play_round() after reading the s, but did not.", WRONG_ITEM)
    return call


@main.check(points=1)
def test_menu_plays_on_s(lab):
    """Item s plays one round and ends."""
    for winner in ("player", "agent"):
        run_menu(lab, ["s"], winner)


@main.check(points=1)
def test_menu_tries_again(lab):
    """Any other item gets an error message and another try."""
    valid, failures = {}, []
    for item in "es":  # An item that is broken costs its own point, and not this one.
        try:
            valid[item] = run_menu(lab, [item])
        except Failure as failure:
            failures.append(failure)
    if not valid:
        raise failures[0]
    for bad, item in product((["x"], [""], ["se"], ["es"], ["0"], ["x", "9"], ["x"] * 25), valid):
        expect_error_messages(run_menu(lab, [*bad, item]), [*bad, item], valid)


@main.check(points=1, after=[test_menu_plays_on_s, test_menu_tries_again])
def test_menu_ends_on_e(lab):
    """Item e ends without a round."""
    run_menu(lab, ["e"])
