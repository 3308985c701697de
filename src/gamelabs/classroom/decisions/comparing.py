"""Comparing the sheets that were given with those that were stored."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gamelabs.classroom.roster.students import Roster, Student
from gamelabs.classroom.schema import Decision, Sheet
from gamelabs.classroom.tables import fold
from gamelabs.errors import UsageError


class Ruling(NamedTuple):
    """What a row says about one student, however it names them or their team."""

    student: Student
    topic: tuple[object, ...]  # It stays the same when the row's value is edited.
    comment: str
    value: tuple[object, ...]


def rulings(sheet: Sheet, roster: Roster, labs: Sequence[str]) -> dict[Ruling, Decision]:
    found = {}
    for row in sheet.decisions:
        gives_a_score = row.exercise or (row.criterion and row.points is not None)
        what = row.exercise, row.criterion, row.line, "" if gives_a_score else row.comment
        value = row.points, row.due, fold(row.team)
        with suppress(UsageError):  # A sheet that is being replaced may have an unclear name.
            for student in roster.find(row.student, row.person) if row.lab in ("", *labs) else ():
                found[Ruling(student, (sheet.kind, row.lab, *what), row.comment, value)] = row
    return found


def without_renamed(
    sheets: Sequence[Sheet], stored: Sequence[Sheet], roster: Roster, labs: Sequence[str]
) -> list[Sheet]:
    """Leave out each sheet that has come back under a new name, so that it does not count twice.

    `stored` are the sheets from before this run.
    """
    known = {(sheet.kind, fold(sheet.name)) for sheet in stored}
    kept = [*sheets]
    for new in sheets:
        if new.is_new and (new.kind, fold(new.name)) not in known:
            for old in [each for each in kept if each.kind == new.kind and each is not new]:
                if _is_renamed(old, new, roster, labs):
                    kept.remove(old)
                    why = f"{new.name} has the same rows as {old.name}, and replaces it"
                    roster.notices[why] = []
    return kept


def _is_renamed(old: Sheet, new: Sheet, roster: Roster, labs: Sequence[str]) -> bool:
    """Whether `new` is `old` under another name. Raise `UsageError` if that is unclear."""
    labs = [*labs, *{row.lab for row in old.decisions}]
    before, now = rulings(old, roster, labs).keys(), rulings(new, roster, labs).keys()
    adds_up = new.kind == "adjustments"
    if old.is_new:
        if adds_up and before and before == now:
            raise UsageError(
                f"{new.name} is the same as {old.name}, so it would count twice. Give only one of "
                "them."
            )
        return False
    topics = {(each.student, each.topic) for each in now}
    edited = [each for each in before if (each.student, each.topic) in topics]
    is_covered = before & now and len(edited) == len(before)
    if (before and before == now) or (is_covered and not adds_up):
        return True
    copied = [each for each in edited if each in now or (each.comment and adds_up)]
    has_its_rows = copied and 2 * len(copied) >= min(len(before), len(now))
    has_its_name = re.match(rf"{re.escape(fold(Path(old.name).stem))}(?![a-z])", fold(new.name))
    has_its_students = {each.student for each in before} & {each.student for each in now}
    if has_its_rows or (adds_up and has_its_name and has_its_students):
        raise UsageError(
            f"{new.name} may be an edited copy of {old.name}, which an earlier run stored. If both "
            "sheets should count, give both. If it replaces that sheet, add --drop-sheet "
            f'"{old.name}".'
        )
    return False


def tell_of_lost_rows(
    sheets: Sequence[Sheet], stored: Sequence[Sheet], roster: Roster, labs: Sequence[str]
) -> None:
    """Add a notice naming the students whose rows vanished when a sheet was replaced."""
    if gone := [old for old in stored if not any(old is sheet for sheet in sheets)]:
        topics = {(e.student, e.topic) for sheet in sheets for e in rulings(sheet, roster, labs)}
        for old in gone:
            lost = [e for e in rulings(old, roster, labs) if (e.student, e.topic) not in topics]
            if names := [*dict.fromkeys(each.student.person.label for each in lost)]:
                roster.notices[f"Rows of {old.name} were deleted or reworded for"] = names
