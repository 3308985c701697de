"""The checks for rpssl."""

import random
import re
import string
from collections import Counter
from contextlib import suppress
from itertools import accumulate, cycle, permutations, product

import pytest

from gamelabs.suite import Failure, Suite, exactly, expect_fair_draws, from_table, show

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

suite = Suite(
    "The console game and its flowchart", order=3, given=GIVEN, diagnoses="diagnose_rpssl.py"
)

KEYS = range(5)
WINS = [(0, 1), (0, 2), (1, 3), (1, 4), (2, 1), (2, 3), (3, 0), (3, 4), (4, 0), (4, 2)]


def refusing(what):
    """A stand-in that is not to be called."""

    def refuse():
        raise Failure(what)

    return refuse


def nonsense():
    """Letters from the seed that make no word, and so no entry that a program might accept."""
    return "".join(random.choices("bcdfghjklmnpqrtvwz", k=random.randint(3, 7)))


def listed(entries):
    return " then ".join(map(show, entries[:4])) + " and so on" * (len(entries) > 4)


def unremarked(call, entries, valid_calls):
    """The bad entries after which no line is printed beyond those that a valid entry brings."""

    def lines(*texts):
        return Counter(line.strip() for text in texts for line in text.splitlines() if line.strip())

    missed = []
    for bad, text in zip(entries[:-1], call.printed_between("input")[1:], strict=False):
        usual = Counter()
        for valid, other in valid_calls.items():
            before, *after = other.printed_between("input")
            echoed = [re.sub(rf"\b{valid}\b", bad, text) for text in after]
            usual |= lines(before, *after) | lines(before, *echoed)
        if not lines(text) - usual:
            missed.append(bad)
    return missed


def nothing_new(entry):
    return f"After {show(entry)}, it printed nothing that it does not print for a valid entry too."


# ---- menu_flowchart ----

menu_flowchart = suite.exercise(
    "menu_flowchart",
    hints=[
        "Draw it on paper first, with one box for each entry of BOXES.",
        'Each arrow on your paper is one entry: `"this box": "the next box"`.',
        "An item that gets `no` from both decisions is neither s nor e. Which boxes come next?",
    ],
)


def follow(lab, items):
    """The boxes that the chart passes through when these items are typed."""
    chart = lab.call("menu_flowchart").returns_a(dict)
    path, waiting, item = ["start"], list(items), None
    while path[-1] != "end" and len(path) < 8 * len(items) + 8:
        box = path[-1]
        after = chart.get(box)
        if box == "read item":
            if not waiting:
                break
            item = waiting.pop(0)
        if box.endswith("?"):
            answer = "yes" if box == f"item is {item}?" else "no"
            after = after.get(answer) if isinstance(after, dict) else None
            assert after is not None, (
                f"It has no {show(answer)} arrow from {show(box)}.\n{route(path, items)}"
            )
        assert after is not None, f"It has no arrow from {show(box)}.\n{route(path, items)}"
        assert after in BOXES, (
            f"It leads from {show(box)} to {show(after)}, which is no box.\n{route(path, items)}"
        )
        path.append(after)
    return path


def actions(path):
    """A path without its decisions. After an error, it may go back as far as it likes."""
    steps = ", ".join(box for box in path if not box.endswith("?"))
    return re.sub("show error(, start)?(, show menu)?", "show error", steps)


def route(path, items):
    """The workbench marks a line such as `a -> b -> c` on the student's chart."""
    boxes = " -> ".join(path[:18]) + (" -> ..." if path[18:] or path[-1] != "end" else "")
    return f"For {listed(items)}, it takes this path:\n    {boxes}"


def taken(path, items, due):
    return f"{route(path, items)}\nIt should: {due}."


@menu_flowchart.check(points=1)
def test_chart_plays_on_s(lab):
    """Item s plays one round and ends."""
    path, due = follow(lab, "s"), "start, show menu, read item, play round, end"
    assert actions(path) == due, taken(path, "s", due)


@menu_flowchart.check(points=1)
def test_chart_ends_on_e(lab):
    """Item e ends without a round."""
    path, due = follow(lab, "e"), "start, show menu, read item, end"
    assert actions(path) == due, taken(path, "e", due)


@menu_flowchart.check(points=2)
@pytest.mark.parametrize(
    ("items", "ending"), [("xe", "end"), ("xs", "play round, end"), ("xxs", "play round, end")]
)
def test_chart_tries_again(lab, items, ending):
    """Any other item shows an error and leads to another try."""
    retries = "show error, read item, " * items.count("x")
    path, due = follow(lab, items), f"start, show menu, read item, {retries}{ending}"
    assert actions(path) == due, taken(path, items, due)


# ---- needed_syntax ----

needed_syntax = suite.exercise(
    "needed_syntax",
    hints=[
        "Take each part of your flowchart in turn. What would you type to make Python do that?",
        "An arrow back means repeating. One box that hides many steps means giving them a name.",
    ],
)


def syntax_for(lab, part):
    answers = lab.call("needed_syntax").returns_a(dict)
    assert part in answers, f"It has no entry for {show(part)}."
    return answers[part]


@needed_syntax.check(points=1)
@pytest.mark.parametrize("part", ["show text", "read a line"])
def test_syntax_for_text(lab, part):
    """Showing text and reading a line each have their syntax."""
    syntax = syntax_for(lab, part)
    assert syntax in ANSWERS[part], f"{show(syntax)} does not build {show(part)}."


@needed_syntax.check(points=1)
@pytest.mark.parametrize("part", ["decision", "arrow back", "round as one box"])
def test_syntax_for_control(lab, part):
    """The decision, the arrow back and the round each have their syntax."""
    syntax = syntax_for(lab, part)
    assert syntax in ANSWERS[part], f"{show(syntax)} does not build {show(part)}."


# ---- beats ----

beats = suite.exercise(
    "beats",
    stand_in=from_table({pair: pair in WINS for pair in product(KEYS, KEYS)}),
    hints=[
        "Rewrite the docstring's five rules with keys in place of names.",
        "If you can look up the two keys that `a` beats, the `in` operator does the rest.",
    ],
)

PAIRS = [(a, b) for a, b in product(KEYS, KEYS) if a != b]


@beats.check(points=2)
def test_different_shapes(lab):
    """Each of the 20 pairs of different shapes has the right winner."""
    for call in lab.call_each("beats", PAIRS):
        assert call.value is (tuple(call.args) in WINS)


@beats.check(points=1, after=[test_different_shapes])
def test_equal_shapes(lab):
    """No shape beats itself."""
    for call in lab.call_each("beats", [(key, key) for key in KEYS]):
        assert call.value is False


# ---- agent_choice ----

agent_choice = suite.exercise(
    "agent_choice",
    hints=[
        "The module `random` has a function that picks a whole number between two bounds.",
        "The keys are the positions in SHAPES. What are the first and the last?",
    ],
)


@agent_choice.check(points=1)
def test_keys_are_equally_likely(lab):
    """The keys 0 to 4 come up equally often, whatever came before."""
    expect_fair_draws(lab, "agent_choice", KEYS)


# ---- read_shape ----

read_shape = suite.exercise(
    "read_shape",
    hints=[
        "input() always gives a string. Which five strings are valid?",
        "Put the question in a loop that only a valid entry can leave.",
        "Convert to a number only once you know that the entry is valid.",
    ],
)

BAD_KEYS = ["x", "5", "", "9", "-1", "12", "90", "10", "1.5", "2x", "-", "123"]


def retries():
    """Runs of bad entries, each with a key at its end."""
    numbers = random.randint(6, 8), random.randint(13, 89), random.randint(-99, -2)
    drawn = [nonsense(), *map(str, numbers)]
    yield from ([bad, "4"] for bad in [*BAD_KEYS, *drawn, "44"])
    yield from (["x", "9", "0"], ["9", "x", "2"])
    yield [*random.choices(BAD_KEYS + drawn, k=random.randint(26, 40)), random.choice("0123")]


def retried_calls(lab):
    """Each of those runs, with the call of read_shape that has it typed."""
    runs = list(retries())
    return zip(runs, lab.call_each("read_shape", [()] * len(runs), typed=runs), strict=True)


@read_shape.check(points=1)
def test_a_key_is_returned(lab):
    """A typed key comes back as a number."""
    calls = lab.call_each("read_shape", [()] * len(KEYS), typed=[[str(key)] for key in KEYS])
    for key, call in zip(KEYS, calls, strict=True):
        assert call.value == exactly(key)


@read_shape.check(points=1, after=[test_a_key_is_returned])
def test_bad_entries_get_another_try(lab):
    """Anything else gets another try, as often as it takes."""
    for entries, call in retried_calls(lab):
        read = call.stand_ins_called.count("input")
        assert call.value == exactly(int(entries[-1]))
        assert read == len(entries), f"It should have asked again after {show(entries[read - 1])}."


@read_shape.check(points=1, after=[test_bad_entries_get_another_try])
def test_bad_entries_get_a_message(lab):
    """Each bad entry gets an error message."""
    valid = {"4": lab.call("read_shape", typed=["4"])}
    for entries, call in retried_calls(lab):
        missed = unremarked(call, entries, valid)
        assert not missed, nothing_new(missed[0])


# ---- play_round ----

play_round = suite.exercise(
    "play_round",
    needs=["beats"],
    hints=[
        "Keep two scores, and write one comparison: both choose, someone may score, print.",
        "Ask `beats` both ways round. If neither shape wins, it is a tie.",
        "Loop for as long as both scores are below WINNING_SCORE. Announce after the loop.",
    ],
)

# A round is the player's keys, and the agent's. Against scissors (2), rock (0) wins and
# paper (3) loses. The last five rounds between them hold all 25 pairs.
AGAINST_SCISSORS = ["00000", "33333", "300000", "200000", "233333", "030303030", "00003333223"]
AGAINST_SCISSORS += ["2" * 40 + "00000"]
ROUNDS = [([*map(int, keys)], [2] * len(keys)) for keys in AGAINST_SCISSORS]
ROUNDS += [([*KEYS, *[min(a for a, b in WINS if b == key)] * 3], [key] * 8) for key in KEYS]
# The player's keys against scissors, and who wins: by 5:0, and by 5:4 from behind.
ANNOUNCED_ROUNDS = [([0] * 5, "player"), ([3] * 5, "agent")]
ANNOUNCED_ROUNDS += [([3] * 4 + [0] * 5, "player"), ([0] * 4 + [3] * 5, "agent")]
VARIED_ROUND = [0, 0, 1, 0, 3, 2, 0, 4], [1, 3, 4, 0, 2, 3, 2, 0]


def scores(keys, agents):
    """The score after each comparison."""
    pairs = [*zip(keys, agents, strict=True)]
    player = accumulate(int((a, b) in WINS) for a, b in pairs)
    agent = accumulate(int((b, a) in WINS) for a, b in pairs)
    return [*map("{}:{}".format, player, agent)]


def drawn_round():
    """Keys from the seed, up to the one that decides the round, against one shape."""
    keys, agent = [random.choice(KEYS)], random.choice(KEYS)
    while "5" not in scores(keys, [agent] * len(keys))[-1]:
        keys.append(random.choice(KEYS))
    return keys, [agent] * len(keys)


def play(lab, keys, agents, spare=()):
    """Play a round, which the last of `keys` should decide."""
    due = scores(keys, agents)
    no_more_keys = refusing(f"asked for another shape, but should end at {due[-1]}.")
    lab.stand_in("read_shape", no_more_keys, first=keys)
    draws = [*spare, *agents, *agents[-1:] * 100]
    lab.stand_in("agent_choice", refusing("called agent_choice() far too often."), first=draws)
    lab.stand_in("input", refusing("called input() itself, but should leave that to read_shape()."))
    agent = f"always {agents[0]}" if len(set(agents)) == 1 else show(agents)
    when = f"with the player choosing {show(keys)} and the agent {agent}"
    call = lab.call("play_round", when=when)
    call.finishes()
    read = call.stand_ins_called.count("read_shape")
    assert read == len(keys), (
        f"It ended after comparison {read}, when the score should be only {['0:0', *due][read]}."
    )
    assert "agent_choice" in call.stand_ins_called, "It never called agent_choice()."
    assert call.value == ("player" if due[-1].startswith("5") else "agent")
    return call


def play_alone(lab, keys, agents, spare=()):
    """As `play`, but what an earlier round has left behind is not held against this one."""
    with suppress(AssertionError):
        return play(lab, keys, agents, spare)
    lab.reload()
    return play(lab, keys, agents, spare)


@play_round.check(points=2)
def test_first_to_five_wins(lab):
    """The round ends when a side has five points, and that side is returned."""
    lab.reload()
    play(lab, *ROUNDS[0])
    for keys, agents in [*ROUNDS[1:], drawn_round()]:
        play_alone(lab, keys, agents)
    try:
        play_alone(lab, *VARIED_ROUND)
    except AssertionError:
        with suppress(AssertionError):  # It may make one spare draw before the first comparison.
            play_alone(lab, *VARIED_ROUND, spare=[3])
            return
        raise


@play_round.check(points=1, after=[test_first_to_five_wins])
def test_the_score_is_printed(lab):
    """Each round counts from 0:0, and prints the score after every comparison."""
    lab.reload()
    for keys, agents in [*ROUNDS, drawn_round()]:
        assert_scores_are_printed(lab, keys, agents)


def assert_scores_are_printed(lab, keys, agents):
    printed = play(lab, keys, agents).printed_between("read_shape")[1:]
    for number, (score, text) in enumerate(zip(scores(keys, agents), printed, strict=False), 1):
        is_shown = re.search(rf"(?<!\d){score}(?!\d)", text)
        assert is_shown, f"After comparison {number} it printed {show(text)}, without {score}."


@play_round.check(points=1, after=[test_first_to_five_wins])
def test_the_winner_is_announced(lab):
    """The winner is announced after the last score."""
    seed, announced = random.random(), []
    for keys, winner in ANNOUNCED_ROUNDS:
        lab.reload()
        random.seed(seed)  # So a remark that is picked at random is the same in every round.
        text = announcement(lab, keys, [2] * len(keys))
        named = named_winners(text)
        names_the_loser = named and winner not in named
        assert not names_the_loser, f"The {winner} won, but it announced {show(text)}."
        announced.append((winner, text))
        assert_announcements_differ(announced)


def assert_announcements_differ(announced):
    for (winner, text), (other_winner, other_text) in permutations(announced, 2):
        same_for_both = winner != other_winner and is_within(wording(text), wording(other_text))
        assert not same_for_both, (
            f"All that it announces when the {winner} wins is {show(text)}. "
            f"It prints those words when the {other_winner} wins too."
        )


def announcement(lab, keys, agents):
    """The lines after the last score, but for those that follow the score before it too."""
    *_, usual, last = play(lab, keys, agents).printed_between("read_shape")
    *_, earlier, score = scores(keys, agents)
    nothing_new = re.sub(r"[\d\s]", "", usual).startswith(re.sub(r"[\d\s]", "", last))
    lines = lines_after(score, last)
    for line in lines_after(earlier, usual):
        if line in lines:
            lines.remove(line)
    announces = lines and not nothing_new
    assert announces, f"It announced no winner after the last score, {score}."
    return "\n".join(lines)


def lines_after(score, text):
    """The lines that follow this score. All of them, if it is printed in some other form."""
    pattern = score.replace(":", r"\s*:\s*")
    rest = re.split(rf"(?<!\d){pattern}(?!\d)", text, maxsplit=1)[-1]
    return [line.strip() for line in rest.splitlines() if line.strip()]


def wording(text):
    """Its lines, without figures. A number up to 2 stays, since "Player 1" may name a side."""
    return re.sub(r"\d+\s*[:-]\s*\d+|\d\d+|[3-9]", "#", text).splitlines()


def is_within(lines, other_lines):
    """Whether all the lines are among the others, in the same order."""
    rest = iter(other_lines)
    return all(line in rest for line in lines)


# The wording is the student's own, so only a whole clause in one of these English forms counts.
PLAYER = r"(?:you|(?:the )?(?:human player|player|human|user))"
AGENT = r"(?:the )?(?:computer player|agent|computer|robot|bot|cpu|ai|machine)"
SIDE = rf"(?:{PLAYER}|{AGENT})"
ROUND = r"(?:the|this) (?:round|game|match)"
IS = r"(?: is| are|'re| was| were| has| have|'ve)?(?: been)?"
WINNER_CLAUSES = [
    rf"({SIDE}){IS} (?:wins?|won|victorious|(?:the )?(?:winner|champion))",
    rf"({SIDE}){IS} (?:beats?|beaten|defeats?|defeated) {SIDE}",
    rf"({SIDE}) (?:takes?|took) {ROUND}",
    rf"(?:the )?(?:winner|champion)(?: of {ROUND})?(?: is)?[ ,:]+({SIDE})",
    rf"(?:victory|(?:the )?(?:round|game|match|win)) (?:for|to|goes to|won by) ({SIDE})",
]
LOSER_CLAUSES = [
    rf"({SIDE}){IS} (?:loses?|lost|(?:the )?loser)(?: (?:to|against) {SIDE})?",
    rf"({SIDE})(?: is| are|'re| was| were| has been| have been|'ve been) (?:beaten|defeated)",
    rf"(?:the )?loser(?: is)?[ ,:]+({SIDE})",
]
OPENING = r"(?:^|[,:]) ?(?:(?:and|so|sorry|congratulations|congrats|game over|oh no|yay) )*"
ENDING = rf"(?: {ROUND})?(?: again)?(?: (?:with|by|after) .*|$|[ :]*,(?![ ,]*\d))"
DOUBTS = r"\?|\b(?:next|last|if|not|nothing|never|false|maybe|almost|kidding|dreams?)\b"
AGENT_AS_YOU = rf"\b{AGENT}[ ,]+you\b|\byou \w+, {AGENT}$"
# As in "computer-player" or "🤖 player", where "player" need not mean the human.
MARKS = r"[^\w\n.!?]+"
AGENT_AS_PLAYER = rf"\b(?!(?:the )?computer player){AGENT}{MARKS}player|🤖 ?player"
AGENT_AS_PLAYER += rf"|player{MARKS}(?:{AGENT}|🤖)"
ALL_THAT_IS_SAID = {  # Forms that are plain only if they are the whole announcement.
    "player": r"player|[👫🧑👤] ?(?:🏆|wins|won)|(?:🏆|winner:) ?[👫🧑👤]",
    "agent": r"agent|🤖 ?(?:🏆|wins|won)|(?:🏆|winner:) ?🤖",
    "nobody": r"(?:it is a |it's a )?(?:tie|draw)(?: game)?",
}


def named_winners(text):
    """The sides that a text plainly calls the winner. Most often that is one, or none."""
    text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    text = re.sub(AGENT_AS_PLAYER, "someone", text)
    named = {
        side for side, form in ALL_THAT_IS_SAID.items() if re.fullmatch(form, text.strip("!."))
    }
    for sentence in plain_sentences(text):
        for clause in WINNER_CLAUSES + LOSER_CLAUSES:
            for side in re.findall(OPENING + clause + ENDING, sentence):
                is_player = bool(re.fullmatch(PLAYER, side))
                named.add("player" if is_player == (clause in WINNER_CLAUSES) else "agent")
    return named


def plain_sentences(text):
    """Those that mean what they say, with a comma in place of each score, emoji or other mark."""
    text = re.sub(r"\d+ ?(?::|-|to) ?\d+|\.\.\.", ",", text)
    text = re.sub(rf"({AGENT})!+ *(?=you)", r"\1, ", text)
    for sentence in re.findall(r"[^.!?\n]+\??", text):
        sentence = " ".join(re.sub(r"[^\w\s':?]", ",", sentence).split())
        if not re.search(DOUBTS, sentence) and not re.search(AGENT_AS_YOU, sentence):
            yield sentence


# ---- main ----

main = suite.exercise(
    "main",
    hints=[
        "Turn your flowchart into code box by box, with the answers from `needed_syntax`.",
        "The arrow back is a loop around the reading. Each arrow to `end` has to leave that loop.",
    ],
)


def run_menu(lab, entries, winner="player"):
    """Run main on entries that it must all read, and that may have it play one round on an s."""
    lab.reload()  # A program calls main once, so it may keep its state at the top of the file.
    lab.stand_in("input", refusing("asked for more input, but should have ended."), first=entries)
    lab.stand_in("play_round", refusing("called play_round() more than once."), first=[winner])
    call = lab.call("main", when=f"with {listed(entries)} typed")
    if not call.raised(SystemExit):
        call.finishes()
    steps = call.stand_ins_called
    read = steps.count("input")
    plays_out_of_turn = "play_round" in steps and entries[read - 1 : read] != ["s"]
    assert not plays_out_of_turn, "It called play_round(), but should do so only after an s."
    assert read == len(entries), f"It ended after reading {read} of these entries."
    if entries[-1] == "s":
        assert steps[-1] == "play_round", "It did not call play_round() after reading the s."
    return call


@main.check(points=1)
@pytest.mark.parametrize("winner", ["player", "agent"])
def test_menu_plays_on_s(lab, winner):
    """Item s plays one round and ends."""
    assert run_menu(lab, ["s"], winner).stand_ins_called == ["input", "play_round"]


@main.check(points=1)
def test_menu_tries_again(lab):
    """The menu is shown, and any other item gets an error message and another try."""
    valid = {}
    for item in "es":  # An item that is broken costs its own point, and not this one.
        with suppress(AssertionError):
            valid[item] = run_menu(lab, [item])
    valid = valid or {"e": run_menu(lab, ["e"])}
    runs = [["x", item] for item in valid]
    drawn = [nonsense(), str(random.randint(1, 99))]
    many = random.choices(["x", *drawn], k=random.randint(26, 40))
    bad_runs = ["", "se", "es"], ["0", *drawn, "1", "2", "q"], many
    for bad, item in zip(bad_runs, cycle(valid), strict=False):
        runs.append([*bad, item])
    for entries in runs:
        missed = unremarked(run_menu(lab, entries), entries, valid)
        assert not missed, nothing_new(missed[0])
    assert_menu_is_shown(lab, valid[min(valid)])


def assert_menu_is_shown(lab, call):
    before_reading = call.printed_between("input")[0]
    shows_no_menu = not before_reading.strip(string.whitespace + string.punctuation)
    assert not shows_no_menu, "It showed no menu before it read the item."
    words = set(re.findall("[a-z]+", before_reading.lower()))
    if words and not words & {"s", "e"}:
        lab.note("main does not show s and e before it reads. Can the player tell what to type?")


@main.check(points=1, after=[test_menu_plays_on_s, test_menu_tries_again])
def test_menu_ends_on_e(lab):
    """Item e ends without a round."""
    assert run_menu(lab, ["e"]).stand_ins_called == ["input"]
