"""Markers' own points and comments, from any number of sheets."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gamelabs.classroom.decisions.rows import Scope
from gamelabs.classroom.roll.members import Member
from gamelabs.classroom.rows import Adjustment
from gamelabs.classroom.tables import fold, number, read_table
from gamelabs.errors import UsageError
from gamelabs.text import printable

COLUMNS = ["student", "lab", "points", "comment"]
SIGNED = re.compile(r"'?([-+−–]?) ?(.*)")  # A spreadsheet keeps a "+" only behind a "'".


def read_adjustments(paths: Sequence[Path], scope: Scope) -> dict[Member, list[Adjustment]]:
    adjustments: dict[Member, list[Adjustment]] = defaultdict(list)
    seen: dict[str, Path] = {}
    for path in paths:
        sheet = read_table(path, COLUMNS)
        if (rows := repr(sheet.rows)) in seen and sheet.body:
            raise sheet.error(f"it is the same as {seen[rows]}, so its points would count twice.")
        seen[rows] = path
        is_namesake = sum(other.name == path.name for other in paths) > 1
        called = sheet_names(path)[is_namesake]
        for row in sheet.body:
            student, name, cell, comment = (sheet.get(row, title) for title in COLUMNS)
            if not cell and not comment:  # A row of a class list that the marker left empty.
                continue
            with sheet.at(row):
                lab, points = scope.lab(name), _points(cell, comment)
                text = printable("\n".join(comment.splitlines()))
                for member in scope.whose(student) if lab else ():
                    adjustments[member].append(Adjustment(lab, points, text, called))
    return dict(adjustments)


def sheet_names(path: Path) -> tuple[str, str]:
    """What a sheet is called, and with its folder, for when two markers' files have one name."""
    return printable(path.name), printable(f"{path.resolve().parent.name}/{path.name}")


def _points(cell: str, comment: str) -> float | None:
    if not cell:
        return None
    found = SIGNED.fullmatch(fold(cell))
    if not found or (size := number(found[2])) is None or size > 10_000:
        raise UsageError(f'the points "{cell}" must be a number such as 2 or -1.5, or else empty.')
    if re.fullmatch(r"\d\d?", comment):
        raise UsageError(f'the comment is "{comment}". If you mean {cell}.{comment}, use a point.')
    return round(size if found[1] in ("", "+") else -size, 2) or 0.0
