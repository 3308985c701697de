"""Splits a file that has syntax errors into logical lines.

Python's tokenizer gives up on such files, and each version does so in its own place. So they are
split here, and Python is asked only whether it accepts a text.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gamelabs.program.statement_spans import indent_of
from gamelabs.program.syntax_errors import refusal

LITERAL = re.compile(
    r"""\\["']|#[^\n]*|(?P<long>"{3}|'{3})(?:\\.|[^\\])*?(?:(?P<closed>(?P=long))|\\?\Z)"""
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""",
    re.S,
)
ROW = re.compile(r"^[ \t\f]*([^ \t\f\n].*)", re.M)
HEADER = r"(?:if|elif|else|for|while|def|class|try|except|finally|with|match|case)\b"
NEVER_IN_BRACKETS = re.compile(
    r"(?:def|class|return|while|elif|try|except|raise|import|break|continue)\b(?!\s*[=,)])"
)
OPENS_BRACES = re.compile(
    rf"(?:\)|=>|^do|^{HEADER}(?:.*[\w\]\"])?(?<!case)(?<! in)(?<! or)(?<! and))\s*\{{$"
)
# For each way a line may begin, the text before and after it that makes a whole statement.
SURROUNDINGS = {
    r"(?:elif|else)\b": ("if _: pass\n", ""),
    r"(?:except|finally)\b": ("try: pass\n", ""),
    r"try\b": ("", "\nfinally: pass"),
    r"case\b.*:": ("match _:\n ", ""),
    r"@": ("", "\ndef _(): pass"),
}
MOST_CHARACTERS = 2_000_000  # The search's budget for one file.
LEAST_CHARGE = 100


class SearchLimitReached(Exception):
    """The search has used up its budget of characters, or met a line that is too long."""


class LimitedCompiler:
    """Checks whether Python accepts texts, within a budget of characters and not of time."""

    def __init__(self) -> None:
        self.room = MOST_CHARACTERS

    def charge(self, characters: int) -> None:
        self.room -= max(characters, LEAST_CHARGE)
        if self.room < 0:
            raise SearchLimitReached

    def compiles(self, text: str) -> bool:
        self.charge(len(text))
        return refusal(text) is None

    def parses(self, line: str) -> bool:
        """Whether a logical line would be valid, given suitable lines around it."""
        self.charge(len(line))
        return not line[:1].isspace() and tree_of(whole_statement(line)) is not None


def tree_of(text: str) -> ast.Module | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text + "\n")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def whole_statement(line: str) -> str:
    """Add what a line needs to parse alone, such as a body, or an `if` before an `else`."""
    code = mask(line).rstrip()
    if code.endswith(":"):
        line += "\n  case _: pass" if re.match(r"match\b", code) else "\n  pass"
    for start, (before, after) in SURROUNDINGS.items():
        if re.match(start, code, re.S):
            return before + line + after
    return line


def mask(text: str) -> str:
    """Replace comments with spaces and strings with `"~~~"`, keeping the text's length."""
    return LITERAL.sub(_masked, text)


def _masked(found: re.Match[str]) -> str:
    size = len(found[0])
    if found[0][0] == "\\":
        return "\\~"  # An escaped quote begins no string.
    return " " * size if found[0][0] == "#" else f'"{"~" * (size - 2)}"'


@dataclass(frozen=True)
class Line:
    """A simple statement, or the head of a block. It may run over several rows of the file."""

    number: int  # The line number of its first row.
    indent: str
    text: str
    has_block: bool = False  # What follows is indented further.

    @cached_property
    def code(self) -> str:
        return mask(self.text)

    @property
    def word(self) -> str:
        """The word with which it begins."""
        return re.split(r"\W", self.code.removeprefix("async "), maxsplit=1)[0]

    @property
    def is_compound(self) -> bool:
        return bool(re.match(HEADER, self.word))

    @property
    def last(self) -> int:
        return self.row_of(len(self.text))

    def row_of(self, position: int) -> int:
        return self.number + self.text.count("\n", 0, position)


def lines_of(text: str) -> Iterator[Line]:
    rows = [*ROW.finditer(mask(text))]
    first, number, position = 0, 1, 0
    while first < len(rows):
        row, end = rows[first], _end_of(rows, first)
        number, position = number + text.count("\n", position, row.start()), row.start()
        has_block = end < len(rows) and indent_of(rows[end][0]) > indent_of(row[0])
        indent, written = text[row.start() : row.start(1)], text[row.start(1) : rows[end - 1].end()]
        yield Line(number, indent, written, has_block)
        first = end


def _end_of(rows: list[re.Match[str]], first: int) -> int:
    """Return the index of the row after the logical line that starts at row `first`.

    If a bracket is never closed, the indentation decides where the line ends.
    """
    depth = by_layout = 0
    is_header = re.match(HEADER, rows[first][1])
    for after in range(first + 1, len(rows)):
        code, following = rows[after - 1][1].rstrip(), rows[after]
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        if (depth <= 0 and not code.endswith("\\")) or OPENS_BRACES.search(rows[first][1].rstrip()):
            return after
        is_outside = indent_of(following[0]) <= indent_of(rows[first][0])
        if (is_outside and following[1][0] not in ")]}") or (is_header and code.endswith(":")):
            by_layout = by_layout or after
        if NEVER_IN_BRACKETS.match(following[1]):
            return by_layout or after
    depth += sum(map(rows[-1][1].count, "([{")) - sum(map(rows[-1][1].count, ")]}"))
    return (depth > 0 and by_layout) or len(rows)
