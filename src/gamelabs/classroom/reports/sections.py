"""Telling a student's sections apart, where a gradebook puts them all in one cell."""

import re
from collections.abc import Iterable


def split_sections(cells: Iterable[str]) -> dict[str, list[str]]:
    """Return the sections in each cell, such as "A and B" or "A, B, and C".

    One section may be called "Tuesday and Thursday". So a cell is cut only round a name that
    some other student has alone.
    """
    known = sorted({*cells}, key=len)
    return {cell: _split(cell, known) for cell in known}


def _split(cell: str, known: list[str]) -> list[str]:
    joint = r"(?:,? and |, )"
    for name in filter(None, known):
        found = re.search(rf"(?:^|{joint}){re.escape(name)}(?:$|{joint})", cell)
        if found and name != cell:
            before, after = cell[: found.start()], cell[found.end() :]
            others = [part for rest in (before, after) if rest for part in _split(rest, known)]
            return sorted({name, *others})
    return [cell]
