"""Lab 3: the console game and its flowchart.

key         a shape's position in SHAPES: 0 rock, 1 lizard, 2 scissors, 3 paper, 4 Spock
comparison  the player's shape against the agent's; the winner scores a point
round       comparisons until one side has WINNING_SCORE points

The keys are not the numbers of lab 1, so that lab's formula does not work here.
Apart from the form of the score, all wording and emoji are yours to choose.
Ask for no input beyond what the docstrings describe.

Replace each `raise NotImplementedError` with your code, then run `gamelabs check rpssl`.
In the examples, `patch` types for the player, chooses for the agent, or hides what is printed.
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
PARTS = ("show text", "read a line", "decision", "arrow back", "round as one box")
SYNTAX = ("class", "def", "for", "if", "import", "input", "match", "print", "while")

# ---- Your code ----


def menu_flowchart() -> dict[str, Any]:
    """Return the flowchart of the menu, as a dictionary of the `BOXES`.

    The menu is shown, and then an item is read. Item `s` plays one round and ends. Item `e`
    ends. Anything else shows an error and leads to another try, with or without the menu.

    Map each box but `"end"` to the box after it, as in `"start": "show menu"`. Map a decision
    (a box with a `?`) to `{"yes": box, "no": box}`. Any wiring that behaves as described is right.
    To see your chart, run `python labs/rpssl.py chart`.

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
    """Return a dictionary that gives, for each of `PARTS`, the entry of `SYNTAX` that builds it.

    The arrow back repeats the menu until an item is valid, however many tries that takes.
    The round is many steps that the chart shows as one box with a name. Where two entries
    would do, choose either.

    >>> answers = needed_syntax()
    >>> all(answers[part] in SYNTAX for part in PARTS)
    True
    """
    return {
        "show text": "print",
        "read a line": "input",
        "decision": "if",
        "arrow back": "while",
        "round as one box": "def",
    }


def beats(a: int, b: int) -> bool:
    """Return `True` if the shape with key `a` wins against the one with key `b`, else `False`.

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
    """Return a key from 0 to 4, each equally likely, drawn afresh at each call.

    >>> sorted({agent_choice() for _ in range(200)})
    [0, 1, 2, 3, 4]
    """
    return random.randrange(len(SHAPES))


def read_shape() -> int:
    """Ask with `input()` until the player types a key, and return that key as a number.

    Anything else, such as `9`, `12`, `-1`, `x` or an empty line, gets an error message and
    another try, as often as it takes. An error message is any text that a valid entry
    does not produce, printed or in the next prompt.

    >>> from unittest.mock import patch
    >>> with patch("builtins.input", side_effect=["x", "12", "3"]), patch("sys.stdout"):
    ...     key = read_shape()
    >>> key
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
    """Play from 0:0 until one side has `WINNING_SCORE`, and return `"player"` or `"agent"`.

    Each comparison sets a new `read_shape()` against a new `agent_choice()`. Its winner scores
    a point; in a tie, nobody does. After every comparison, ties too, print the score as the
    player's points, a colon and the agent's points, without spaces: `1:0`. After the last
    score, print an announcement of the winner.

    >>> from unittest.mock import patch
    >>> with (
    ...     patch(f"{__name__}.read_shape", return_value=0),
    ...     patch(f"{__name__}.agent_choice", return_value=2),
    ...     patch("sys.stdout"),
    ... ):
    ...     winner = play_round()
    >>> winner
    'player'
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

    Item `s` calls `play_round()` once and ends. Item `e` ends. Anything else gets an error
    message and another try, as often as it takes. End with `return`, `sys.exit()` or `quit()`.

    >>> from contextlib import suppress
    >>> from unittest.mock import patch
    >>> with (
    ...     patch("builtins.input", side_effect=["x", "s"]),
    ...     patch(f"{__name__}.play_round", return_value="player") as rounds,
    ...     patch("sys.stdout"),
    ...     suppress(SystemExit),
    ... ):
    ...     main()
    >>> rounds.call_count
    1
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


def flowchart_arrows(chart: dict[str, Any]) -> list[tuple[str, str, str]]:
    """Given: the arrows of a chart, each as its box, its label and its target.

    >>> flowchart_arrows({"start": "tired?", "tired?": {"yes": "end"}})
    [('start', '', 'tired?'), ('tired?', 'yes', 'end')]
    """
    arrows = []
    for box, after in chart.items():
        branches = after if isinstance(after, dict) else {"": after}
        arrows += [(str(box), str(label), str(target)) for label, target in branches.items()]
    return arrows


def flowchart_text(chart: dict[str, Any]) -> str:
    """Given: a chart as text, one arrow to a line.

    >>> print(flowchart_text({"start": "tired?", "tired?": {"yes": "end", "no": "start"}}))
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
    boxes = dict.fromkeys(box for source, _, target in arrows for box in (source, target))
    lines = [f"  {quote(box)} [shape={symbol(box)}]" for box in boxes]
    lines += [f"  {quote(a)} -> {quote(b)} [label={quote(label)}]" for a, label, b in arrows]
    return "\n".join(["digraph {", *lines, "}"])


def play_lab() -> None:
    """Given: play the game at the keyboard."""
    main()


if __name__ == "__main__":
    import io
    import sys

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console can show an emoji.
    if sys.argv[1:] == ["chart"]:
        print(flowchart_text(menu_flowchart()))
    elif sys.argv[1:] == ["dot"]:
        print(flowchart_dot(menu_flowchart()))
    else:
        play_lab()
