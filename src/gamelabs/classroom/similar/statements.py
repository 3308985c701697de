"""Any text, cut into statements and comments.

Python's own parser and tokenizer would stop at a syntax error, and differ between versions.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

MOST_CHARACTERS = 100_000
MOST_LINES = 2_000

# Nothing here can fail and backtrack: a string that is never closed ends with its line, or in
# triple quotes at the next function.
TOKEN = re.compile(
    r"""
      \n[ \t]*
    | \#[^\n]*
    | [rRbBfFuU]{0,2} (?:
          "{3} (?:[^"\\\n]+|\\.|.)*? (?:"{3}|(?=\ndef[ ])|\Z)
        | '{3} (?:[^'\\\n]+|\\.|.)*? (?:'{3}|(?=\ndef[ ])|\Z)
        | " (?:\\.|[^"\\\n])* "?
        | ' (?:\\.|[^'\\\n])* '?
      )
    | \d[\w.]* | \w+ | \\\n | [-+*/%<>=!:]= | \S
    """,
    re.VERBOSE | re.DOTALL,
)
BEFORE_A_FUNCTION = re.compile(r"\n(?<!\\\n)(?=def )")  # No token or statement goes past this.
# These cannot stand inside brackets, so they show that one was left open.
STARTERS = frozenset({"def", "class", "return", "while", "elif", "raise", "import", "try"})
HEADINGS = frozenset({"def", "class", "if", "elif", "for", "while"})
OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")


@dataclass(slots=True)
class LogicalLine:
    """A logical line, or a comment as a single token."""

    first: int  # Lines count from 0.
    last: int
    indented: bool
    tokens: list[str] = field(default_factory=list)


def lines_of(text: str) -> list[str]:
    """Return the lines of a text, up to the limits of what is compared."""
    return re.split(r"\r\n?|\n", text[:MOST_CHARACTERS])[:MOST_LINES]


def is_string(token: str) -> bool:
    return token[0] != "#" and ('"' in token or "'" in token)


def ends_a_heading(tokens: list[str]) -> bool:
    return tokens[0] in HEADINGS and tokens[-1] == ":"


def statements(lines: list[str]) -> list[LogicalLine]:
    """Return the logical lines and the comments of a file.

    Each function is read separately and cached, since many students have the same one.
    """
    found, start = [], 0
    for part in BEFORE_A_FUNCTION.split("\n".join(lines)):
        found += [
            LogicalLine(start + each.first, start + each.last, each.indented, each.tokens)
            for each in _read(part)
        ]
        start += part.count("\n") + 1
    return found


@lru_cache(maxsize=256)
def _read(text: str) -> list[LogicalLine]:
    found: list[LogicalLine] = []
    current = None
    line, depth, indented = -1, 0, False
    for token in TOKEN.findall("\n" + text):
        if token[0] == "\n":
            line, indented = line + 1, len(token) > 1
            if not depth or (current and ends_a_heading(current.tokens)):
                current, depth = None, 0
        elif token[0] == "#":
            found.append(LogicalLine(line, line, indented, [token]))
        elif token == "\\\n":
            line += 1
        else:
            if depth and token in STARTERS:
                current, depth = None, 0
            if current is None:
                current = LogicalLine(line, line, indented)
                found.append(current)
            if token in OPENERS:
                depth += 1
            elif token in CLOSERS:
                depth = max(depth - 1, 0)
            elif "\n" in token:
                line += token.count("\n")
            current.tokens.append(token)
            current.last = line
    return found
