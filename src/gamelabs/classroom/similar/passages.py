"""Two files side by side, with every difference and every gap accounted for."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from gamelabs.classroom.similar.statements import lines_of
from gamelabs.classroom.similar.traits import KEYWORDS, TraitKind, TraitReader
from gamelabs.text import printable, shorten

MOST_COLUMNS = 160
LEAST_LIKENESS = 0.1  # Of two functions, for one to be moved beside the other.
FIRST_DIFFERENCES = 10  # So many are shown, whatever else has to give way.
SHORTEST_GAP = 3  # Fewer lines take no more room than saying that they are left out.


class NumberedLine(NamedTuple):
    number: int = 0  # 0 where only the other file has a line.
    text: str = ""


class LinePair(NamedTuple):
    left: NumberedLine
    right: NumberedLine

    @property
    def differs(self) -> bool:
        return self.left.text != self.right.text or not (self.left.number and self.right.number)

    def pieces(self) -> list[tuple[bool, str, str]]:
        """Return the two lines in pieces, each as (whether it differs, left text, right text)."""
        one, other = (shorten(printable(line.text), MOST_COLUMNS) for line in self)
        if one == other:
            return [(False, one, other)]
        left, right = re.findall(r"\w+|\s+|.", one), re.findall(r"\w+|\s+|.", other)
        return [
            (tag != "equal", "".join(left[a:b]), "".join(right[c:d]))
            for tag, a, b, c, d in SequenceMatcher(None, left, right).get_opcodes()
        ]


class Passage(NamedTuple):
    rows: list[LinePair]
    is_shown: bool  # Or else it is a gap.


def side_by_side(
    reader: TraitReader, one: str, other: str, is_rare: Callable[[TraitKind, int], bool], most: int
) -> list[Passage]:
    """Return all the lines of both. About `most` rows of the students' own work are shown."""
    left, right = lines_of(one), lines_of(other)
    keys = {trait.key for trait in reader.traits(right) if is_rare(trait.kind, trait.key)}
    rare = {trait.line + 1 for trait in reader.traits(left) if trait.key in keys}
    its = _parts(left)
    parts = [_align(*pair) for pair in zip(its, _moved_to(its, _parts(right)), strict=True)]
    rows = [row for part in parts for row in part]

    own = [row for row in rows if _is_own(row, reader)]
    differing = [*dict.fromkeys(row for row in own + rows if row.differs)]
    wanted = differing[:FIRST_DIFFERENCES] + [row for row in own if row.left.number in rare] + own
    shown = set([*dict.fromkeys(wanted)][:most])
    shown |= {part[0] for part in parts[1:] if shown.intersection(part)}  # Their `def` lines.
    runs = [(list(run), is_shown) for is_shown, run in groupby(rows, shown.__contains__)]
    return [Passage(run, is_shown or len(run) < SHORTEST_GAP) for run, is_shown in runs]


def _parts(lines: list[str]) -> list[list[NumberedLine]]:
    """Cut a file before each top-level function or class."""
    parts: list[list[NumberedLine]] = [[]]
    for number, text in enumerate(lines, 1):
        if text.startswith(("def ", "class ")):
            parts.append([])
        parts[-1].append(NumberedLine(number, text))
    return parts


def _moved_to(
    left: list[list[NumberedLine]], right: list[list[NumberedLine]]
) -> list[list[NumberedLine]]:
    """Return the right file's lines for each part on the left. A new part follows its neighbour."""
    features = [_features(part) for part in left]
    moved: list[list[NumberedLine]] = [[] for _ in left]
    place = 0
    for part in right:
        own = _features(part)
        likeness = [len(own & each) / (len(own | each) or 1) for each in features]
        if (best := max(likeness)) >= LEAST_LIKENESS:
            places = [n for n, each in enumerate(likeness) if each == best]
            place = next((n for n in places if not moved[n]), places[0])
        moved[place] += part
    return moved


def _features(part: list[NumberedLine]) -> set[object]:
    lines = [line for line in part if line.text.strip()]
    return {*(line.text for line in lines), *pairwise(_outline(line.text) for line in lines)}


def _align(left: list[NumberedLine], right: list[NumberedLine]) -> list[LinePair]:
    """Put each line beside its counterpart, even if its names and spacing have been changed."""
    same = {line.text for line in left} & {line.text for line in right}
    one, other = ([t if t in same else _outline(t) for _, t in side] for side in (left, right))
    return [
        LinePair(*pair)
        for _, a, b, c, d in SequenceMatcher(None, one, other).get_opcodes()
        for pair in zip_longest(left[a:b], right[c:d], fillvalue=NumberedLine())
    ]


@lru_cache(maxsize=4096)
def _outline(text: str) -> str:
    """Return a line's keywords, with a dot for each other word."""
    code = text.partition("#")[0].strip() or text
    return "".join(word if word in KEYWORDS else "." for word in re.findall(r"\w+", code))


def _is_own(row: LinePair, reader: TraitReader) -> bool:
    texts = [line.text for line in row if line.text.strip()]
    return bool(texts) and not any(map(reader.is_given, texts))
