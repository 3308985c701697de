"""Finding where statements begin and end, in a file that Python refuses to parse."""

import re
from dataclasses import dataclass, field

MARKS = re.compile(r"""\\.?|\"\"\"|'''|[#"'()\[\]{}]""")
DEFINITION = re.compile(r"\s*(?:(?:async\s+)?def|class)\s+(\w+)")
# The first line of a block, even one that lacks its colon or has its keyword misspelt.
HEADER = re.compile(r"\s*(?:(?:if|for|while|try|with|match)\b|\w+ +\w+ *\(|\w+\(.*\):)")
CELL = re.compile(r"# (?:-+ Cell \d|%%|In\[)")  # A notebook's next cell begins.
METHOD = re.compile(r"\s*def \w+\((?:self|cls)\b")
CLAUSE = re.compile(r"\s*(?:(?:else|elif|except|finally)\b|[)\]}])")
# A Markdown fence, a notebook's command, or a line from Python's prompt.
FOREIGN = re.compile(r"\s*(?:```|~~~|%%?[A-Za-z]|![A-Za-z{]|>>>)")


def indent_of(line: str) -> int:
    line = line.expandtabs().lstrip("\f")
    return len(line) - len(line.lstrip(" "))


def is_code(line: str) -> bool:
    return bool(line.strip(" \t\f")) and not line.lstrip().startswith("#")


@dataclass
class StatementSpan:
    """The lines of one statement, counted from 0."""

    start: int
    end: int
    end_if_broken: int  # A bracket or quote that was left open must not swallow the next statement.
    foreign: list[int] = field(default_factory=list)  # Lines in it that are not meant as Python.


@dataclass
class OpenDelimiters:
    """What the lines so far have left open."""

    quote: str = ""
    brackets: int = 0
    joined: bool = False  # By a backslash.
    block: bool = False  # The last line of code ended in a colon.

    def __bool__(self) -> bool:
        return bool(self.quote or self.brackets or self.joined)

    def read(self, line: str) -> None:
        self.joined = False
        for found in MARKS.finditer(line):
            mark = found[0]
            if mark == "\\":
                self.joined = True
            elif self.quote:
                self.quote = "" if mark.startswith(self.quote) else self.quote
            elif mark == "#":
                line = line[: found.start()]
                break
            elif mark[0] in "\"'":
                self.quote = mark
            elif mark in "([{":
                self.brackets += 1
            elif mark in ")]}":
                self.brackets = max(0, self.brackets - 1)
        if len(self.quote) == 1 and not self.joined:
            self.quote = ""
        self.block = line.rstrip().endswith(":")


def piece_at(lines: list[str], start: int, stop: int, margin: int) -> StatementSpan:
    """Return the statement that begins at `start`, among others that are indented by `margin`."""
    state, foreign, end = OpenDelimiters(), [], stop
    body = 0  # The indentation of its block.
    swallowed = 0  # The first line at the margin inside what is open now.
    cut = 0  # The first such line that is likely to begin a statement of its own.
    decorating = lines[start].lstrip().startswith("@")
    is_definition = decorating or DEFINITION.match(lines[start])
    state.read(lines[start])
    for number in range(start + 1, stop):
        line = lines[number]
        if not state.quote and not is_code(line):
            cut = cut or (number if CELL.match(line) else 0)
            continue
        indent, defines = indent_of(line), DEFINITION.match(line)
        is_outside = indent <= margin and is_code(line) and not CLAUSE.match(line)
        if state and is_outside:
            swallowed = swallowed or number
            if defines or not is_definition:  # A function may well print a text at the margin.
                cut = cut or swallowed
            if defines and not state.quote:  # A string may hold old code, but a bracket cannot.
                end = number
                break
        elif not state:
            if FOREIGN.match(line):
                foreign.append(number)
                continue
            if decorating:
                decorating = line.lstrip().startswith("@")
            elif is_outside or margin < indent <= (body - 1 if defines else (margin + body) / 2):
                end = number
                break
            elif not (body or state.block or is_definition or HEADER.match(lines[start])):
                end = number  # This line is indented by mistake.
                break
            else:
                body, swallowed = body or indent, 0
        state.read(line)
    return StatementSpan(start, end, cut or (swallowed if state else 0) or end, foreign)


def last_method(lines: list[str], end: int) -> int | None:
    """Return the line of the last indented method after a class that seems to stop at `end`.

    The search ends at the next top-level definition. None means that no method was found.
    """
    found = None
    for number in range(end, len(lines)):
        line = lines[number]
        if METHOD.match(line):
            found = number if indent_of(line) else found
        elif DEFINITION.match(line) and not indent_of(line):
            break
    return found
