"""Showing how two pieces of output differ, line by line."""

import difflib
from collections.abc import Sequence

from gamelabs.remote.values import show
from gamelabs.results import Mistake
from gamelabs.text import reveal, shorten

LEGEND = 'Lines with "-" are expected and missing. Lines with "+" are yours and not expected.'
MOST_LINES = 14
MOST_COMPARED = 500  # From the first difference on. The time grows with the square.
LINE_CHARACTERS = 120
SPACING = Mistake(
    "output differs only in spacing", "The words are right. Compare the spaces and the line breaks."
)
CAPITALS = Mistake(
    "output differs only in capitals", "The words are right. Compare capital and small letters."
)


def diff(got: str, wanted: str) -> str:
    """Return the lines that differ, each with the line before and after it."""
    mine, theirs = got.split("\n"), wanted.split("\n")
    if got and (got + "\n" == wanted or got == wanted + "\n"):
        change = "lacks the line break" if len(got) < len(wanted) else "has a line break too many"
        return f"It {change} at its end."
    if not (mine[-1] or theirs[-1]):
        del mine[-1], theirs[-1]
    elif not got:
        mine, theirs = [], wanted.splitlines()
    same = next((n for n, (a, b) in enumerate(zip(mine, theirs, strict=False)) if a != b), None)
    start = max(0, (min(len(mine), len(theirs)) if same is None else same) - 1)
    part = slice(start, start + MOST_COMPARED)
    rows = [*difflib.unified_diff(theirs[part], mine[part], n=1, lineterm="")][3:]
    is_subtle = any(_has_hidden_space(row[1:]) for row in rows if row[0] in "+-")
    shown = ["  ..." if row[0] == "@" else f"{row[0]} {_line(row[1:], is_subtle)}" for row in rows]
    shown = ["  ..."] * bool(start) + shown[:MOST_LINES] + ["  ..."] * bool(shown[MOST_LINES:])
    return "\n".join([LEGEND, *(f"    {row}" for row in shown)])


def _has_hidden_space(line: str) -> bool:
    return not line or line != line.rstrip()


def _line(text: str, in_quotes: bool) -> str:
    return show(text) if in_quotes else reveal(shorten(text, LINE_CHARACTERS))


def near_miss(got: str, wanted: str) -> Mistake | None:
    if "".join(got.split()) == "".join(wanted.split()):
        return SPACING
    return CAPITALS if got.casefold() == wanted.casefold() else None


def as_text(value: object) -> str | None:
    """Return a string, or a list of lines as one string. Any other value gives None."""
    if type(value) is list:
        lines: Sequence[object] = value
        is_text = all(type(line) is str for line in lines)
        return (
            "".join(f"{str(line).removesuffix(chr(10))}\n" for line in lines) if is_text else None
        )
    return value if type(value) is str else None
