"""Reading a sheet of the instructor's into decisions."""

import re
from collections.abc import Callable
from pathlib import Path

from gamelabs.classroom.lateness import read_extension
from gamelabs.classroom.row_errors import at_row
from gamelabs.classroom.schema import Decision, Sheet, SheetKind
from gamelabs.classroom.tables import figure, fold, number, parse_table, read_file, without_guard
from gamelabs.course.course import Course
from gamelabs.errors import UsageError
from gamelabs.text import printable

Cells = dict[str, str]  # One row's, by the title of their column.

NO_TEAM = re.compile(r"\W*|none|n/?a", re.I)
SIGNED = re.compile(r"([-+−–]?) ?(.*)")


def read_sheet(course: Course, kind: SheetKind, path: Path, name: str) -> Sheet:
    titles, read = KINDS[kind]
    table = parse_table(str(path), read_file(path), titles)
    sheet = Sheet(kind, name, [], table.encoding if table.is_guess else "")
    sheet.is_new = True
    for index in table.body:
        cells = {title: without_guard(table.get(index, title)) for title in table.header}
        decision = Decision(cells["student"], sheet=name, row=index + 1)
        if kind == "adjustments" and not cells["points"] and not cells["comment"]:
            continue  # A row of a class list that the marker left empty.
        with at_row(sheet, decision):
            read(course, decision, cells)
            if not decision.student:
                raise UsageError('the "student" cell is empty.')
        sheet.decisions.append(decision)
    return sheet


def _read_team(course: Course, decision: Decision, cells: Cells) -> None:
    if NO_TEAM.fullmatch(cells["team"]) or not decision.student:
        raise UsageError(
            "the row needs both a team and a student. Leave out students who work alone."
        )
    decision.team = cells["team"]


def _read_extension(course: Course, decision: Decision, cells: Cells) -> None:
    decision.lab = _lab(course, cells["lab"])
    decision.due = read_extension(course.settings, decision.lab, cells["due"])


def _read_override(course: Course, decision: Decision, cells: Cells) -> None:
    name, known = fold(cells["exercise"]), exercise_points(course)
    found = [(lab, each) for lab, each in known if name in (fold(each), fold(f"{lab}.{each}"))]
    if len(found) != 1:
        choices = ", ".join(f"{lab}.{exercise}" for lab, exercise in found or known)
        raise UsageError(f'the exercise "{cells["exercise"]}" must be one of {choices}.')
    cell, reason, most = cells["score"], cells["reason"], known[found[0]]
    if (score := number(cell)) is None or score > most:
        raise UsageError(f'the score "{cell}" must be a number from 0 to {figure(most)}.')
    if re.fullmatch(r"\d\d?", reason):
        raise UsageError(
            f'the reason is "{reason}", which looks like the end of a number. If the score is '
            f"{cell}.{reason}, write it with a decimal point."
        )
    decision.lab, decision.exercise = found[0]
    decision.points, decision.comment = round(score, 2), reason


def _read_adjustment(course: Course, decision: Decision, cells: Cells) -> None:
    cell, comment = cells["points"], cells["comment"]
    decision.lab, decision.points = _lab(course, cells["lab"]), _signed(cell) if cell else None
    # Only mark.html writes a version, and it puts no decimal comma between two cells.
    if cell and re.fullmatch(r"\d\d?", comment) and not cells.get("version"):
        raise UsageError(
            f'the comment is "{comment}", which looks like the end of a number. If you mean '
            f"{cell}.{comment}, write it with a decimal point."
        )
    decision.comment = printable("\n".join(comment.splitlines()))
    decision.made_for = cells.get("version", "")
    if line := cells.get("line"):
        if not (found := re.fullmatch(r"0*([1-9]\d{0,6})(?:[.,]00?)?", fold(line))):
            raise UsageError(f'the line "{line}" must be one whole number, or else empty.')
        decision.line = int(found[1])
    if name := cells.get("criterion"):
        criteria = {fold(each): each for each in course.settings.of(decision.lab).manual}
        decision.criterion = criteria.get(fold(name), name)


def _signed(cell: str) -> float:
    found = SIGNED.fullmatch(fold(cell).removeprefix("'"))
    if not found or (size := number(found[2])) is None or size > 10_000:
        raise UsageError(f'the points "{cell}" must be a number such as 2 or -1.5, or else empty.')
    return round(size if found[1] in ("", "+") else -size, 2) or 0.0


def _lab(course: Course, cell: str) -> str:
    labs = course.lab_names()
    for lab in labs:
        if fold(lab) == fold(cell).removesuffix(".py"):
            return lab
    raise UsageError(f'the lab "{cell}" must be one of {", ".join(labs)}.')


def exercise_points(course: Course) -> dict[tuple[str, str], float]:
    """Return what each exercise of the course is worth, by its lab and its name."""
    return {
        (spec.name, name): exercise.points
        for spec in course.usable_labs()[0]
        for name, exercise in spec.all_exercises.items()
    }


KINDS: dict[SheetKind, tuple[list[str], Callable[[Course, Decision, Cells], None]]] = {
    "teams": (["team", "student"], _read_team),
    "extensions": (["student", "lab", "due"], _read_extension),
    "overrides": (["student", "exercise", "score", "reason"], _read_override),
    "adjustments": (["student", "lab", "points", "comment"], _read_adjustment),
}
