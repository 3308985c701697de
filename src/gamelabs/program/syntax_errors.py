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
    sound: str = ""  # With blank lines in place of its flawed statements.
    flaws: tuple[range, ...] = ()  # The lines of each.


@dataclass(kw_only=True)
class SyntaxProblem:
    """One error, and the lines that it has cost."""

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
    """Why Python refuses `text`, which follows so many `skipped` lines of a file."""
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
    """The file with blank lines in place of its flawed statements, and their flaws.

    `expected` are the names that are to be defined at the top level.
    """
    sorter = StatementSorter(text.split("\n"), expected)
    sorter.sort(0, len(sorter.lines), 0, "")
    sorter.sort_whole()
    flaws = sorted(sorter.flaws, key=lambda flaw: flaw.line)
    file = InvalidFile(text, "\n".join(sorter.lines), tuple(flaw.lines for flaw in flaws))
    return file.sound, [replace(flaw, file=file) for flaw in flaws]


class StatementSorter:
    def __init__(self, lines: list[str], expected: Collection[str]) -> None:
        self.written, self.lines, self.expected = lines, [*lines], expected
        self.flaws: list[SyntaxProblem] = []
        self.sound: list[StatementSpan] = []  # At the top level.
        self.defined: dict[
            str, list[StatementSpan]
        ] = {}  # Those of them that are functions or classes.
        self.latest = ""  # The last function or class so far, sound or not,
        self.latest_end = 0  # and the line after it.
        self.margin = ""  # The indentation of the members of the class that is being sorted.
        self.room = MOST_CHARACTERS

    def sort(self, start: int, stop: int, margin: int, owner: str) -> None:
        """Go through the statements of the file, or of the class `owner`."""
        while start < stop:
            if not is_code(self.lines[start]):
                start += 1
            elif FOREIGN.match(self.lines[start]):
                self._drop_foreign(start)
            elif self.room < 0:
                flaw = SyntaxProblem(line=start + 1, kind="SyntaxError", text="too many errors")
                self._drop(flaw, start, stop, owner)
                return
            else:
                start = self._sort_one(piece_at(self.lines, start, stop, margin), owner)

    def sort_whole(self) -> None:
        """A few statements are wrong only after others, such as a late `global`."""
        while self.sound and (flaw := self._refusal(0, len(self.lines))):
            before = [piece for piece in self.sound if piece.start < flaw.line] or self.sound
            first = self.sound[0] if self.room < 0 else before[-1]
            last = self.sound[-1] if self.room < 0 else before[-1]
            self.sound = [p for p in self.sound if not first.start <= p.start <= last.start]
            self._set_aside(flaw, first.start, last.end)
            self.flaws.append(flaw)

    def _sort_one(self, piece: StatementSpan, owner: str) -> int:
        """Keep a statement or set it aside, and tell where the next may begin."""
        if not owner and self.lines[piece.start].startswith("class "):
            piece = self._whole_class(piece)
        start, end = piece.start, piece.end
        for number in piece.foreign:
            if number < piece.end_if_broken:
                self._drop_foreign(number)
        flaw = self._refusal(start, end, owner)
        if flaw and piece.end_if_broken < end:
            end = piece.end_if_broken
            flaw = self._refusal(start, end, owner)
        name = _defined(self.lines[start:end])
        if flaw and not owner:
            flaw = self._sort_members(start, end, name, flaw)
        if flaw:
            self._drop(flaw, start, end, owner)
        elif not owner:
            self.sound.append(StatementSpan(start, end, end))
            self.defined.setdefault(name, []).append(self.sound[-1])
        if (name := flaw.inside if flaw else name) and not owner:
            self.latest, self.latest_end = name, end
        return end

    def _whole_class(self, piece: StatementSpan) -> StatementSpan:
        """A line that has slipped to the margin must not cut off the methods below it."""
        if (last := last_method(self.lines, piece.end)) is None:
            return piece
        end = piece_at(self.lines, last, len(self.lines), 0).end
        is_cut = self._refusal(piece.start, end)
        return StatementSpan(piece.start, end, end, piece.foreign) if is_cut else piece

    def _sort_members(
        self, start: int, end: int, name: str, flaw: SyntaxProblem
    ) -> SyntaxProblem | None:
        """An error in one method leaves the rest of its class. Gives the flaw that is left."""
        head = next((n for n in range(start, end) if self.lines[n].startswith("class ")), end)
        body = [n for n in range(head + 1, end) if is_code(self.lines[n])]
        if not body or refusal("\n".join([*self.lines[start : head + 1], " pass"])):
            return flaw
        heads = [self.lines[body[0]], *filter(METHOD.match, self.lines[body[0] : end])]
        self.margin = Counter(line[: -len(line.lstrip())] for line in heads).most_common(1)[0][0]
        margin = indent_of(self.margin)
        before = len(self.flaws)
        self.sort(body[0], end, margin, name)
        if not any(map(is_code, self.lines[body[0] : end])):
            self.lines[body[0]] = f"{self.margin}pass"
        if self._refusal(start, end):
            del self.flaws[before:]
            return flaw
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
        flaw = SyntaxProblem(line=number + 1, kind="SyntaxError", text="this line is not Python")
        flaw.code = flaw.statement = self.written[number].strip()
        flaw.lines, self.lines[number] = range(number + 1, number + 2), ""
        self.flaws.append(flaw)

    def _set_aside(self, flaw: SyntaxProblem, start: int, end: int) -> str:
        """Blank these lines, and tell `flaw` of them. Gives the name that they were to define."""
        lines = self.lines[start:end]
        self.lines[start:end] = [""] * len(lines)
        last = start + max((n for n, line in enumerate(lines, 1) if is_code(line)), default=1)
        flaw.line = max(start + 1, min(flaw.line, last))
        flaw.code, flaw.statement = self.written[flaw.line - 1].strip(), "\n".join(lines)
        flaw.lines = range(start + 1, end + 1)
        name = flaw.inside = _defined(lines) or _meant(lines)
        flaw.names = {name} if name else {*SETS.findall(flaw.statement)}
        return name

    def _drop(self, flaw: SyntaxProblem, start: int, end: int, owner: str) -> None:
        first_line, name = self.lines[start], self._set_aside(flaw, start, end)
        is_indented = bool(indent_of(first_line))
        flaw.inside = owner or name
        is_inner = name and is_indented and name not in self.expected
        returns = OF_A_FUNCTION.search(flaw.statement) and "__name__" not in first_line
        is_tail = not name and (returns or (is_indented and self._follows_a_slip(start)))
        if not owner and (is_inner or is_tail):  # Part of the function above, by its meaning.
            flaw.inside, flaw.lines = self.latest, range(self.latest_end + 1, end + 1)
        elif name and not owner:
            for earlier in self.defined.pop(name, []):  # This one was to replace them.
                self.lines[earlier.start : earlier.end] = [""] * (earlier.end - earlier.start)
        if owner or (name and not is_inner) or not self._absorb(flaw, is_indented):
            self.flaws.append(flaw)

    def _follows_a_slip(self, start: int) -> bool:
        """Whether just one statement at the margin lies between the latest function and `start`."""
        return any((last.start, last.end) == (self.latest_end, start) for last in self.sound[-1:])

    def _absorb(self, flaw: SyntaxProblem, is_indented: bool) -> bool:
        """Make `flaw` part of the one before, if it is likely to be a mere result of that."""
        first = self.flaws[-1] if self.flaws else None
        if first is None or first.is_foreign or flaw.lines.start > first.lines.stop:
            return False
        if not (is_indented or flaw.inside or not (first.inside or flaw.names)):
            return False
        first.lines = range(min(first.lines.start, flaw.lines.start), flaw.lines.stop)
        first.inside = first.inside or flaw.inside
        return True


def _defined(lines: list[str]) -> str:
    """The function or class that a statement defines."""
    decorated = lines[0].lstrip().startswith("@")
    found = next(filter(None, map(DEFINITION.match, lines if decorated else lines[:1])), None)
    return found[1] if found else ""


def _meant(lines: list[str]) -> str:
    """The function that a statement would define, if it began with `def`."""
    found, body = MEANT.match(lines[0]), [line for line in lines[1:] if is_code(line)]
    if not found or not body or keyword.iskeyword(found[1] or found[2]):
        return ""
    return found[2] if found[1] or lines[0].rstrip().endswith(":") else ""
