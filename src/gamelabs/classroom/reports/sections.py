"""Telling a student's sections apart, where a gradebook puts them all in one cell."""

import re
from collections.abc import Iterable
from itertools import combinations

JOINT = re.compile(r"(,? and |, )")


def split_sections(cells: Iterable[str]) -> dict[str, set[str]]:
    """Return the sections in each cell, such as "A and B" or "A, B, and C".

    One section may be called "Tuesday and Thursday". So a cell is cut only round a name that
    some student has alone, or that is left over when another cell is cut.
    """
    sections = {cell: {cell} for cell in cells}
    known: set[str] = set()
    while new := {name for names in sections.values() for name in names} - known:
        known |= new
        sections = {cell: _split(cell, known) for cell in sections}
    return sections


def _split(cell: str, known: set[str]) -> set[str]:
    pieces = JOINT.split(cell)  # Names, with a joint between each and the next.
    for start, end in combinations(range(0, len(pieces) + 2, 2), 2):
        name = "".join(pieces[start : end - 1])
        if name in known and name not in (cell, ""):
            parts = filter(None, ["".join(pieces[:start][:-1]), name, "".join(pieces[end:])])
            return {section for part in parts for section in _split(part, known)}
    return {cell}
