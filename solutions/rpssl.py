"""The console game and its flowchart.

key         a shape's position in SHAPES:
            0 rock, 1 lizard, 2 scissors, 3 paper, 4 Spock
comparison  the player's shape against the agent's; the winner scores a point
round       comparisons until one side has WINNING_SCORE points

The keys are not the numbers of rpsls.py, so its formula does not work here.
Apart from the form of the score, all wording and emoji are yours to choose.
Ask for no input beyond what the docstrings describe.

Replace each `raise NotImplementedError` with your code, then check your work.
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
    >>> beats(0, 1)
    True
    >>> beats(3, 0)
    True
    """
    victims = {0: [1, 2], 1: [3, 4], 2: [1, 3], 3: [0, 4], 4: [0, 2]}
    return b in victims[a]


def agent_choice() -> int:
    """Return a key from 0 to 4, drawn afresh at each call.

    Each of the five must be equally likely.

    >>> agent_choice() in [0, 1, 2, 3, 4]
    True
    """
    return random.randrange(len(SHAPES))


def read_shape() -> int:
    """Ask with `input()` until the player types a key. Return it as a number.

    Anything else, such as `9`, `12`, `-1`, `x` or an empty line, gets an error
    message and another try, as often as it takes. An error message is any text
    that a valid entry does not produce, printed or in the next prompt.

    Here the player types `x`, then `12`, then `3`, so it returns 3:

        Your shape, 0 to 4: x
        There is no such shape. Try again.
        Your shape, 0 to 4: 12
        There is no such shape. Try again.
        Your shape, 0 to 4: 3
    """
    keys = ["0", "1", "2", "3", "4"]
    while True:
        print()
        print("Select a shape:")
        entry = input("0🪨  || 1🦎  || 2✂️  || 3🗒️  || 4🖖 : ")
        if entry in keys:
            return int(entry)
        elif entry[:1] in keys:
            print(f"❌ Shape key {entry} does not exist. Try again.")
        else:
            print(f"❌ Shape key {entry[:1]} does not exist. Try again.")


def play_round() -> str:
    """Play a round, and return its winner: `"player"` or `"agent"`.

    Play from 0:0 until one side has `WINNING_SCORE`. Each comparison sets a
    new `read_shape()` against a new `agent_choice()`. Its winner scores a
    point; in a tie, nobody does. After every comparison, ties too, print the
    score as the player's points, a colon and the agent's points, without
    spaces: `1:0`. After the last score, print an announcement of the winner,
    in any language or in emoji. Each side needs one of its own, which differs
    in more than the score, and does not name the wrong winner.

    Here is the end of a round, from 4:2 on. It returns `"player"`:

        Your shape, 0 to 4: 3
        You chose paper, and the agent chose paper. The score is 4:2
        Your shape, 0 to 4: 0
        You chose rock, and the agent chose scissors. The score is 5:2
        You win the round!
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
    else:
        print("🤖 Agent won!")
        return "agent"


def main() -> None:
    """Show the menu and read an item with `input()`, as in your flowchart.

    The menu comes before the first read, printed or in the prompt. A bare
    prompt such as `> ` is no menu.

    Item `s` calls `play_round()` once and ends. Item `e` ends. Anything else
    gets an error message and another try, as often as it takes. End with
    `return`, `sys.exit()` or `quit()`.

    Here the player types `x`, then `e`, so no round is played:

        (s) Single player
        (e) Exit
        Select an item: x
        There is no such item. Try again.
        Select an item: e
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
        elif item == "e":
            return
        else:
            print(f"❌ Item {item} does not exist. Try again.")


# ---- Given code: there is nothing to change below ----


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


def next_exercise() -> str:
    """Given: the name of the first exercise still to write, if any."""
    from inspect import getsource, isfunction

    for exercise in (
        menu_flowchart,
        needed_syntax,
        beats,
        agent_choice,
        read_shape,
        play_round,
        main,
    ):
        if isfunction(exercise):
            before_return = getsource(exercise).split("  return")[0]
            if "\n    raise NotImplementedError" in before_return:
                return exercise.__name__
    return ""


if __name__ == "__main__":
    import io
    import sys

    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every console can show an emoji.
        sys.stdout.reconfigure(errors="replace")
    if sys.argv[1:] == ["chart"] and next_exercise() != "menu_flowchart":
        print(flowchart_text(menu_flowchart()))
    elif sys.argv[1:] == ["dot"] and next_exercise() != "menu_flowchart":
        print(flowchart_dot(menu_flowchart()))
    elif next_exercise():
        print(f"Next, write {next_exercise()}.")
        print("Replace its line `raise NotImplementedError` with your code.")
    else:
        play_lab()
