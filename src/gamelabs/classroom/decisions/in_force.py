"""Which sheets are in force. A new sheet replaces one of the same name, and the others stay."""

import re
from collections.abc import Sequence
from pathlib import Path

from gamelabs.classroom.decisions.reading import read_sheet
from gamelabs.classroom.schema import Sheet, SheetKind
from gamelabs.classroom.tables import fold
from gamelabs.course.course import Course
from gamelabs.errors import UsageError
from gamelabs.text import printable, some

COPY_NUMBER = re.compile(r"(?: ?\(\d+\))+(?=\.\w+$|$)")  # A browser adds it to a second download.


def sheet_name(name: str) -> str:
    return COPY_NUMBER.sub("", printable(name))


def is_called(stored_name: str, name: str) -> bool:
    return fold(stored_name) in (fold(name), fold(sheet_name(name)))


def read_given(
    course: Course, paths: Sequence[tuple[SheetKind, Path]], stored: Sequence[Sheet]
) -> list[Sheet]:
    given: list[Sheet] = []
    for kind, path in paths:
        others = [other for its_kind, other in paths if its_kind == kind and other is not path]
        name = _name_for(path, others, [sheet.name for sheet in stored if sheet.kind == kind])
        if any(sheet.kind == kind and fold(sheet.name) == fold(name) for sheet in given):
            raise UsageError(
                f"{path} and another file that you gave are both the sheet "
                f"{sheet_name(path.name)}, since a sheet is known by its file name. Give only the "
                "newest. If they are different sheets, rename one."
            )
        given.append(read_sheet(course, kind, path, name))
    return given


def _name_for(path: Path, others: Sequence[Path], stored: Sequence[str]) -> str:
    """Return the file's name, with its folder's too if two sheets share one."""
    name = path.name if path.name in stored else sheet_name(path.name)
    with_folder = f"{printable(path.resolve().parent.name)}/{name}"
    if with_folder in stored or any(is_called(name, other.name) for other in others):
        return with_folder
    if rivals := [each for each in stored if "/" in each and is_called(Path(each).name, name)]:
        raise UsageError(
            f"{path} could replace any of {some(rivals)}, which an earlier run stored. Move it "
            "into a folder named like that of the sheet that it replaces. If it is a new sheet, "
            "rename it."
        )
    return name


def with_given(stored: Sequence[Sheet], given: Sequence[Sheet]) -> list[Sheet]:
    """Return the sheets in force, with those that were given last at the end."""
    names = {(new.kind, fold(name)) for new in given for name in (new.name, Path(new.name).name)}
    return [*(old for old in stored if (old.kind, fold(old.name)) not in names), *given]
