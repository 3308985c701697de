"""Setting aside what Python refuses in a file, so that the rest can be graded."""

import keyword
import re
import warnings
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from gamelabs import limits
from gamelabs.program.statement_spans import (
    DEFINITION,
    FOREIGN,
    METHOD,
    StatementSpan,
    indent_of,
    is_code,
    last_method,
    piece_at,
)

MOST_CHARACTERS = 4 * limits.FILE_BYTES  # To read in all. What is left then is set aside unread.
MEANT = re.compile(r"\s*(?:(\w+)\s+)?(\w+)\s*[(:]")  # Perhaps with `def` misspelt or left out.
SETS = re.compile(
    r"^[^\S\n]*(?:type +)?(\w+)\s*"
    r"(?:(?:\[.*\]\s*|:[^=\n]+\s*)?\+?=(?!=)|\.(?:append|extend|insert|add)\b)",
    re.M,
)
OF_A_FUNCTION = re.compile(r"(?:^|:)[^\S\n]*(?:return|yield|nonlocal)\b", re.M)


@dataclass(frozen=True)
class InvalidFile:
    """A file that Python refuses."""

    written: str = ""
    valid_text: str = ""  # With blank lines in place of its invalid statements.
    error_lines: tuple[range, ...] = ()  # The lines of each.


@dataclass(kw_only=True)
class SyntaxProblem:
    """One syntax error, and the lines that were set aside because of it."""

    line: int
    kind: str  # The name of Python's exception.
    text: str  # Python's message.
    code: str = ""  # The line, as it was written.
    statement: str = ""  # The whole statement.
    lines: range = range(0)
    names: set[str] = field(default_factory=set)  # What it would have defined or added to.
    inside: str = ""  # The top-level function or class that it is part of.
    module: str = ""  # The path of the student's other module that it is in.
    file: InvalidFile = field(default=InvalidFile(), repr=False)

    @property
    def is_foreign(self) -> bool:
        return bool(FOREIGN.match(self.code))


def refusal(text: str, skipped: int = 0) -> SyntaxProblem | None:
    """Return the first syntax error in `text`, or None. In its file, `skipped` lines precede it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            compile(text + "\n", "<lab>", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            said = str(getattr(error, "msg", None) or error) or "too deeply nested"
            said = re.sub(r" \(detected at line \d+\)", "", said)
            said = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + skipped), said)
            line = getattr(error, "lineno", None) or text[: max(0, text.find("\0"))].count("\n") + 1
            return SyntaxProblem(line=line + skipped, kind=type(error).__name__, text=said)
    return None


def set_aside(text: str, expected: Collection[str] = ()) -> tuple[str, list[SyntaxProblem]]:
    """Return the file with blank lines in place of its invalid statements, and their errors.

    `expected` are the names that are to be defined at the top level.
    """
    sorter = StatementSorter(text.split("\n"), expected)
    sorter.sort(0, len(sorter.lines), 0, "")
    sorter.sort_whole()
    errors = sorted(sorter.errors, key=lambda error: error.line)
    file = InvalidFile(text, "\n".join(sorter.lines), tuple(error.lines for error in errors))
    return file.valid_text, [replace(error, file=file) for error in errors]


class StatementSorter:
    def __init__(self, lines: list[str], expected: Collection[str]) -> None:
        self.written, self.lines, self.expected = lines, [*lines], expected
        self.errors: list[SyntaxProblem] = []
        self.valid: list[StatementSpan] = []  # At the top level.
        self.defined: dict[str, list[StatementSpan]] = {}  # Its functions and classes, by name.
        self.latest = ""  # The last function or class so far, valid or not,
        self.latest_end = 0  # and the line after it.
        self.margin = ""  # The indentation of the members of the class that is being sorted.
        self.room = MOST_CHARACTERS

    def sort(self, start: int, stop: int, margin: int, owner: str) -> None:
        """Keep or set aside each statement of the file, or of the class `owner`."""
        while start < stop:
            if not is_code(self.lines[start]):
                start += 1
            elif FOREIGN.match(self.lines[start]):
                self._drop_foreign(start)
            elif self.room < 0:
                error = SyntaxProblem(line=start + 1, kind="SyntaxError", text="too many errors")
                self._drop(error, start, stop, owner)
                return
            else:
                start = self._sort_one(piece_at(self.lines, start, stop, margin), owner)

    def sort_whole(self) -> None:
        """Set aside the statements that are invalid only after others, such as a late `global`."""
        while self.valid and (error := self._refusal(0, len(self.lines))):
            before = [piece for piece in self.valid if piece.start < error.line] or self.valid
            first = self.valid[0] if self.room < 0 else before[-1]
            last = self.valid[-1] if self.room < 0 else before[-1]
            self.valid = [p for p in self.valid if not first.start <= p.start <= last.start]
            self._set_aside(error, first.start, last.end)
            self.errors.append(error)

    def _sort_one(self, piece: StatementSpan, owner: str) -> int:
        """Keep a statement or set it aside, and return the line where the next may begin."""
        if not owner and self.lines[piece.start].startswith("class "):
            piece = self._whole_class(piece)
        start, end = piece.start, piece.end
        for number in piece.foreign:
            if number < piece.end_if_broken:
                self._drop_foreign(number)
        error = self._refusal(start, end, owner)
        if error and piece.end_if_broken < end:
            end = piece.end_if_broken
            error = self._refusal(start, end, owner)
        name = _defined(self.lines[start:end])
        if error and not owner:
            error = self._sort_members(start, end, name, error)
        if error:
            self._drop(error, start, end, owner)
        elif not owner:
            self.valid.append(StatementSpan(start, end, end))
            self.defined.setdefault(name, []).append(self.valid[-1])
        if (name := error.inside if error else name) and not owner:
            self.latest, self.latest_end = name, end
        return end

    def _whole_class(self, piece: StatementSpan) -> StatementSpan:
        """Extend a class's span over the methods that a wrongly unindented line has cut off."""
        if (last := last_method(self.lines, piece.end)) is None:
            return piece
        end = piece_at(self.lines, last, len(self.lines), 0).end
        is_cut = self._refusal(piece.start, end)
        return StatementSpan(piece.start, end, end, piece.foreign) if is_cut else piece

    def _sort_members(
        self, start: int, end: int, name: str, error: SyntaxProblem
    ) -> SyntaxProblem | None:
        """Set aside only the broken members of a class, so that the rest of it is kept.

        Return None if that works, or else `error`, for which the whole statement must go.
        """
        head = next((n for n in range(start, end) if self.lines[n].startswith("class ")), end)
        body = [n for n in range(head + 1, end) if is_code(self.lines[n])]
        if not body or refusal("\n".join([*self.lines[start : head + 1], " pass"])):
            return error
        heads = [self.lines[body[0]], *filter(METHOD.match, self.lines[body[0] : end])]
        self.margin = Counter(line[: -len(line.lstrip())] for line in heads).most_common(1)[0][0]
        margin = indent_of(self.margin)
        before = len(self.errors)
        self.sort(body[0], end, margin, name)
        if not any(map(is_code, self.lines[body[0] : end])):
            self.lines[body[0]] = f"{self.margin}pass"
        if self._refusal(start, end):
            del self.errors[before:]
            return error
        return None

    def _refusal(self, start: int, end: int, owner: str = "") -> SyntaxProblem | None:
        if owner and not indent_of(self.lines[start]):
            return SyntaxProblem(
                line=start + 1, kind="IndentationError", text="this line has left its class"
            )
        above = ["class _:", f"{self.margin}pass"] if owner else []
        text = "\n".join(above + self.lines[start:end])
        self.room -= len(text)
        return refusal(text, start - len(above))

    def _drop_foreign(self, number: int) -> None:
        error = SyntaxProblem(line=number + 1, kind="SyntaxError", text="this line is not Python")
        error.code = error.statement = self.written[number].strip()
        error.lines, self.lines[number] = range(number + 1, number + 2), ""
        self.errors.append(error)

    def _set_aside(self, error: SyntaxProblem, start: int, end: int) -> str:
        """Blank these lines and record them in `error`. Return the name that they would define."""
        lines = self.lines[start:end]
        self.lines[start:end] = [""] * len(lines)
        last = start + max((n for n, line in enumerate(lines, 1) if is_code(line)), default=1)
        error.line = max(start + 1, min(error.line, last))
        error.code, error.statement = self.written[error.line - 1].strip(), "\n".join(lines)
        error.lines = range(start + 1, end + 1)
        name = error.inside = _defined(lines) or _meant(lines)
        error.names = {name} if name else {*SETS.findall(error.statement)}
        return name

    def _drop(self, error: SyntaxProblem, start: int, end: int, owner: str) -> None:
        first_line, name = self.lines[start], self._set_aside(error, start, end)
        is_indented = bool(indent_of(first_line))
        error.inside = owner or name
        is_inner = name and is_indented and name not in self.expected
        returns = OF_A_FUNCTION.search(error.statement) and "__name__" not in first_line
        is_tail = not name and (returns or (is_indented and self._follows_a_slip(start)))
        if not owner and (is_inner or is_tail):  # Part of the function above, by its meaning.
            error.inside, error.lines = self.latest, range(self.latest_end + 1, end + 1)
        elif name and not owner:
            for earlier in self.defined.pop(name, []):  # This one was to replace them.
                self.lines[earlier.start : earlier.end] = [""] * (earlier.end - earlier.start)
        if owner or (name and not is_inner) or not self._absorb(error, is_indented):
            self.errors.append(error)

    def _follows_a_slip(self, start: int) -> bool:
        """Whether just one statement at the margin lies between the latest function and `start`."""
        return any((last.start, last.end) == (self.latest_end, start) for last in self.valid[-1:])

    def _absorb(self, error: SyntaxProblem, is_indented: bool) -> bool:
        """Merge `error` into the previous one if it likely follows from it. Return whether so."""
        first = self.errors[-1] if self.errors else None
        if first is None or first.is_foreign or error.lines.start > first.lines.stop:
            return False
        if not (is_indented or error.inside or not (first.inside or error.names)):
            return False
        first.lines = range(min(first.lines.start, error.lines.start), error.lines.stop)
        first.inside = first.inside or error.inside
        return True


def _defined(lines: list[str]) -> str:
    """Return the name of the function or class that a statement defines, or ""."""
    decorated = lines[0].lstrip().startswith("@")
    found = next(filter(None, map(DEFINITION.match, lines if decorated else lines[:1])), None)
    return found[1] if found else ""


def _meant(lines: list[str]) -> str:
    """Return the name of the function that a statement would define if it began with `def`."""
    found, body = MEANT.match(lines[0]), [line for line in lines[1:] if is_code(line)]
    if not found or not body or keyword.iskeyword(found[1] or found[2]):
        return ""
    return found[2] if found[1] or lines[0].rstrip().endswith(":") else ""
