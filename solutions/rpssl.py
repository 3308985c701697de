"""The console game and its flowchart.

key         a shape's position in SHAPES:
            0 rock, 1 lizard, 2 scissors, 3 paper, 4 Spock
comparison  the player's shape against the agent's; the winner scores a point
round       comparisons until one side has WINNING_SCORE points

The keys are not the numbers of rpsls.py, so its formula does not work here.
Apart from the form of the score, all wording and emoji are yours to choose.
Ask for no input beyond what the docstrings describe.

Replace each `raise NotImplementedError` with your code, then check your work.
In the examples, the given `scripted` types for the player or chooses for the
agent, and `quiet=True` hides what is printed.
"""

import random
from typing import Any

# ---- Given code ----

SHAPES = ("🪨", "🦎", "✂️", "🗒️", "🖖")
WINNING_SCORE = 5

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
PARTS = (
    "show text",
    "read a line",
    "decision",
    "arrow back",
    "round as one box",
)
SYNTAX = (
    "class",
    "def",
    "for",
    "if",
    "import",
    "input",
    "match",
    "print",
    "while",
)

# ---- Your code ----


def menu_flowchart() -> dict[str, Any]:
    """Return the flowchart of the menu, as a dictionary of the `BOXES`.

    The menu is shown, and then an item is read. Item `s` plays one round and
    ends. Item `e` ends. Anything else shows an error and leads to another try,
    with or without the menu.

    Map each box but `"end"` to the box after it, as in `"start": "show menu"`.
    Map a decision (a box with a `?`) to `{"yes": box, "no": box}`. Any wiring
    that behaves as described is right.

    `print(flowchart_text(menu_flowchart()))` shows your chart as text.

    >>> chart = menu_flowchart()
    >>> chart["start"] in BOXES
    True
    >>> sorted(chart["item is s?"])
    ['no', 'yes']
    """
    return {
        "start": "show menu",
        "show menu": "read item",
        "read item": "item is s?",
        "item is s?": {"yes": "play round", "no": "item is e?"},
        "item is e?": {"yes": "end", "no": "show error"},
        "play round": "end",
        "show error": "show menu",
    }


def needed_syntax() -> dict[str, str]:
    """Return a dictionary that says how Python builds each part of the chart.

    For each of `PARTS`, it gives the entry of `SYNTAX` that builds it.

    The arrow back repeats the menu until an item is valid, however many tries
    that takes. The round is many steps that the chart shows as one box with a
    name. Where two entries would do, choose either.

    >>> answers = needed_syntax()
    >>> [answers[part] in SYNTAX for part in PARTS]
    [True, True, True, True, True]
    """
    return {
        "show text": "print",
        "read a line": "input",
        "decision": "if",
        "arrow back": "while",
        "round as one box": "def",
    }


def beats(a: int, b: int) -> bool:
    """Return `True` if shape `a` wins against shape `b`, else `False`.

    Both are given by their keys.

    - Rock (0) beats lizard and scissors.
    - Lizard (1) beats paper and Spock.
    - Scissors (2) beat lizard and paper.
    - Paper (3) beats rock and Spock.
    - Spock (4) beats rock and scissors.

    >>> beats(0, 2)
    True
    >>> beats(2, 0)
    False
    >>> beats(4, 4)
    False
    """
    victims = {0: (1, 2), 1: (3, 4), 2: (1, 3), 3: (0, 4), 4: (0, 2)}
    return b in victims[a]


def agent_choice() -> int:
    """Return a key from 0 to 4, drawn afresh at each call.

    Each of the five must be equally likely.

    This draws 200 times, and lists the different keys that came up:

    >>> sorted({agent_choice() for draw in range(200)})
    [0, 1, 2, 3, 4]
    """
    return random.randrange(len(SHAPES))


def read_shape() -> int:
    """Ask with `input()` until the player types a key. Return it as a number.

    Anything else, such as `9`, `12`, `-1`, `x` or an empty line, gets an error
    message and another try, as often as it takes. An error message is any text
    that a valid entry does not produce, printed or in the next prompt.

    Here the player types `x`, then `12`, then `3`:

    >>> scripted(read_shape, input=["x", "12", "3"], quiet=True)
    3
    """
    keys = [str(key) for key in range(len(SHAPES))]
    prompt = "  || ".join(f"{key}{shape}" for key, shape in enumerate(SHAPES))
    while True:
        print("\nSelect a shape:")
        entry = input(f"{prompt} : ")
        if entry in keys:
            return int(entry)
        culprit = entry if entry[:1] in keys else entry[:1]
        print(f"❌ Shape key {culprit} does not exist. Try again.")


def play_round() -> str:
    """Play a round, and return its winner: `"player"` or `"agent"`.

    Play from 0:0 until one side has `WINNING_SCORE`. Each comparison sets a
    new `read_shape()` against a new `agent_choice()`. Its winner scores a
    point; in a tie, nobody does. After every comparison, ties too, print the
    score as the player's points, a colon and the agent's points, without
    spaces: `1:0`. After the last score, print an announcement of the winner,
    in any language or in emoji. Each side needs one of its own, which differs
    in more than the score, and does not name the wrong winner.

    Here rock (0) meets scissors (2) every time. Each side has nine shapes
    ready, and the round needs only five:

    >>> player, agent = [0] * 9, [2] * 9
    >>> scripted(play_round, read_shape=player, agent_choice=agent, quiet=True)
    'player'
    >>> len(player)
    4
    """
    player_score = 0
    agent_score = 0
    while player_score < WINNING_SCORE and agent_score < WINNING_SCORE:
        player = read_shape()
        agent = agent_choice()
        if beats(player, agent):
            player_score += 1
        elif beats(agent, player):
            agent_score += 1
        print(f"Agent: {agent}")
        print(f"👫:🤖  {player_score}:{agent_score}")
    if player_score > agent_score:
        print("👫 Player won!")
        return "player"
    print("🤖 Agent won!")
    return "agent"


def main() -> None:
    """Show the menu and read an item with `input()`, as in your flowchart.

    The menu comes before the first read, printed or in the prompt. A bare
    prompt such as `> ` is no menu.

    Item `s` calls `play_round()` once and ends. Item `e` ends. Anything else
    gets an error message and another try, as often as it takes. End with
    `return`, `sys.exit()` or `quit()`.

    Here the player types `x`, then `s`. One round is played, so one of the
    two scripted winners is left over:

    >>> winners = ["player", "agent"]
    >>> scripted(main, input=["x", "s"], play_round=winners, quiet=True)
    >>> winners
    ['agent']
    """
    print("Welcome to 🪨  ✂️  🗒️  🖖  🦎 !")
    while True:
        print("(s) Single player")
        print("(e) Exit")
        item = input("Select an item: ")
        if item == "s":
            print("Starting game 🎉")
            play_round()
            return
        if item == "e":
            return
        print(f"❌ Item {item} does not exist. Try again.")


# ---- Given code: there is nothing to change below ----


def scripted(
    function: Any, *arguments: Any, quiet: bool = False, **script: Any
) -> Any:
    """Given: call a function, with a script for the functions that it uses.

    `scripted(f, 7, input=["yes", "no"])` calls `f(7)`, and returns its result.
    Meanwhile the first `input()` in this file gives "yes", and the next gives
    "no". Any function of this file can be scripted in the same way, and each
    answer leaves its list when it is used. `quiet=True` hides what is printed.
    """
    import io
    import sys
    from contextlib import redirect_stdout, suppress

    def stand_in_for(name: str) -> Any:
        def next_answer(*ignored: Any) -> Any:
            if not script[name]:
                raise RuntimeError(f"the script for {name} has run out")
            return script[name].pop(0)

        return next_answer

    names = globals()  # Every name in this file, with what it stands for.
    before = names.copy()
    for name in script:
        names[name] = stand_in_for(name)
    try:
        screen = io.StringIO() if quiet else sys.stdout
        with redirect_stdout(screen), suppress(SystemExit):
            return function(*arguments)
    finally:
        for name in script:
            if name in before:
                names[name] = before[name]
            else:
                del names[name]


def flowchart_arrows(chart: dict[str, Any]) -> list[tuple[str, str, str]]:
    """Given: a chart's arrows, each as its box, its label and its target.

    >>> flowchart_arrows({"start": "tired?", "tired?": {"yes": "end"}})
    [('start', '', 'tired?'), ('tired?', 'yes', 'end')]
    """
    arrows = []
    for box, after in chart.items():
        branches = after if isinstance(after, dict) else {"": after}
        for label, target in branches.items():
            arrows.append((str(box), str(label), str(target)))
    return arrows


def flowchart_text(chart: dict[str, Any]) -> str:
    """Given: a chart as text, one arrow to a line.

    >>> chart = {"start": "tired?", "tired?": {"yes": "end", "no": "start"}}
    >>> print(flowchart_text(chart))
         [start] -------> [tired?]
        [tired?] --yes--> [end]
        [tired?] --no---> [start]
    """
    return "\n".join(
        f"{'[' + box + ']':>12} --{label:-<3}--> [{target}]"
        for box, label, target in flowchart_arrows(chart)
    )


def flowchart_dot(chart: dict[str, Any]) -> str:
    """Given: a chart in DOT, the language that Graphviz draws.

    >>> print(flowchart_dot({"start": "end"}))
    digraph {
      "start" [shape=oval]
      "end" [shape=oval]
      "start" -> "end" [label=""]
    }
    """

    def quote(text: str) -> str:
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

    def symbol(box: str) -> str:
        if box in ("start", "end"):
            return "oval"
        if box.endswith("?"):
            return "diamond"
        return "parallelogram" if box.startswith(("show", "read")) else "box"

    arrows = flowchart_arrows(chart)
    boxes = dict.fromkeys(box for a, _, b in arrows for box in (a, b))
    lines = [f"  {quote(box)} [shape={symbol(box)}]" for box in boxes]
    for a, label, b in arrows:
        lines.append(f"  {quote(a)} -> {quote(b)} [label={quote(label)}]")
    return "\n".join(["digraph {", *lines, "}"])


def play_lab() -> None:
    """Given: play the game at the keyboard."""
    main()


def is_unwritten(function: Any) -> bool:
    """Given: whether a function can end only in `NotImplementedError`."""
    import dis
    from types import FunctionType

    if not isinstance(function, FunctionType):
        return False
    steps = [*dis.get_instructions(function)]
    raises = any(step.argval == "NotImplementedError" for step in steps)
    returns = any(step.opname.startswith("RETURN") for step in steps)
    return raises and not returns


def run_lab() -> None:
    """Given: say what to write next or, once all is written, play."""
    import traceback

    advice = "Replace its line `raise NotImplementedError` with your code."
    for name, value in globals().items():
        if is_unwritten(value):
            print(f"Next, write {name}. {advice}")
            return
    try:
        play_lab()
    except NotImplementedError as error:
        name = traceback.extract_tb(error.__traceback__)[-1].name
        print(f"Next, finish {name}. {advice}")


if __name__ == "__main__":
    import io
    import sys

    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every console can show an emoji.
        sys.stdout.reconfigure(errors="replace")
    has_chart = not is_unwritten(menu_flowchart)
    if has_chart and sys.argv[1:] == ["chart"]:
        print(flowchart_text(menu_flowchart()))
    elif has_chart and sys.argv[1:] == ["dot"]:
        print(flowchart_dot(menu_flowchart()))
    else:
        run_lab()
