"""Which sheets are in force. One that is given replaces its namesake, and the others hold."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from gamelabs.classroom.decisions.reading import read_sheet
from gamelabs.classroom.remarks import count, some
from gamelabs.classroom.schema import Decision, Sheet, SheetKind
from gamelabs.classroom.tables import fold
from gamelabs.errors import UsageError
from gamelabs.text import printable

COPY_NUMBER = re.compile(r"(?: ?\(\d+\))+(?=\.\w+$|$)")  # A browser adds it to a second download.


def sheet_name(name: str) -> str:
    return COPY_NUMBER.sub("", printable(name))


def is_called(stored_name: str, name: str) -> bool:
    return fold(stored_name) == fold(sheet_name(name))


def read_given(paths: Sequence[tuple[SheetKind, Path]], stored: Sequence[Sheet]) -> list[Sheet]:
    """Read each file under its name, or with its folder's too if two sheets share a name."""
    given: list[Sheet] = []
    for kind, path in paths:
        name = sheet_name(path.name)
        namesakes = [p for k, p in paths if k == kind and is_called(name, p.name)]
        in_folders = [s.name for s in stored if s.kind == kind and _is_in_a_folder(s, name)]
        if namesakes[1:] or in_folders:
            name = f"{printable(path.resolve().parent.name)}/{name}"
        if in_folders and not namesakes[1:] and name not in in_folders:
            raise UsageError(
                f"{path} could replace any of {some(in_folders)}. Put it in a folder of that "
                "name, or rename it if it is another sheet."
            )
        if any(sheet.kind == kind and is_called(sheet.name, name) for sheet in given):
            raise UsageError(
                f"{some(map(str, namesakes))} are all the sheet {sheet_name(path.name)}. Give only "
                "the newest. If they are different sheets, rename one."
            )
        given.append(read_sheet(kind, path, name))
    return given


def _is_in_a_folder(sheet: Sheet, name: str) -> bool:
    return "/" in sheet.name and is_called(Path(sheet.name).name, name)


def with_given(stored: Sequence[Sheet], given: Sequence[Sheet]) -> list[Sheet]:
    """Return the sheets in force, with those that were given last at the end."""
    names = {(new.kind, fold(name)) for new in given for name in (new.name, Path(new.name).name)}
    return [*(old for old in stored if (old.kind, fold(old.name)) not in names), *given]


def without_renamed(
    sheets: Sequence[Sheet], stored: Sequence[Sheet], kinds: Sequence[SheetKind]
) -> list[Sheet]:
    """Leave out each sheet that has come back under a new name, so that it does not count twice.

    `stored` are the sheets from before this run.
    """
    known = {(sheet.kind, fold(sheet.name)) for sheet in stored}
    kept = [*sheets]
    for new in sheets:
        if new.kind in kinds and new.is_new and (new.kind, fold(new.name)) not in known:
            others = [old for old in kept if old.kind == new.kind and old is not new]
            renamed = [old.name for old in others if _is_renamed(old, new)]
            kept = [each for each in kept if each.kind != new.kind or each.name not in renamed]
    return kept


def _is_renamed(old: Sheet, new: Sheet) -> bool:
    if old.is_new:
        old_rows, new_rows = ({content(row) for row in each.decisions} for each in (old, new))
        if old_rows and old_rows == new_rows and new.kind == "adjustments":
            raise UsageError(f"{new.name} is the same as {old.name}, so it would count twice.")
        return False
    if not (repeated := {*map(_wording, old.decisions)} & {*map(_wording, new.decisions)}):
        return False
    if rows_without_successor([old], [new]):
        raise UsageError(
            f"{new.name} repeats {count(len(repeated), 'row')} of {old.name}, which is in force, "
            f'and lacks others. If it replaces that sheet, add --drop-sheet "{old.name}". '
            "If not, take out the rows that it repeats."
        )
    return True


def rows_without_successor(old: Sequence[Sheet], new: Sequence[Sheet]) -> list[Decision]:
    """Return the rows of the old sheets on whose subject the new ones say nothing."""
    subjects = {_subject(row) for sheet in new for row in sheet.decisions}
    return [row for sheet in old for row in sheet.decisions if _subject(row) not in subjects]


def content(row: Decision) -> Hashable:
    """Return all that a row says, however it spells the student and wherever it stands."""
    who = row.person if row.person and not row.team else fold(row.student)
    what = row.lab, row.exercise, row.criterion, row.line
    return who, what, row.points, row.comment, row.due, row.team


def _wording(row: Decision) -> Hashable:
    """Return what gives away a copy of the row: its comment, or else all of it."""
    return content(replace(row, points=None) if row.comment else row)


def _subject(row: Decision) -> Hashable:
    """Return what a row decides on, which stays the same when its value is edited."""
    gives_a_score = row.exercise or (row.criterion and row.points is not None)
    comment, team = "" if gives_a_score else row.comment, row.team and "any"
    return content(replace(row, points=None, comment=comment, due="", team=team))
