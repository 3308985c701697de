"""Telling whose gradebook a sheet is."""

from pathlib import Path

from gamelabs.classroom.platforms.blackboard import is_blackboard, read_blackboard
from gamelabs.classroom.platforms.brightspace import is_brightspace, read_brightspace
from gamelabs.classroom.platforms.canvas import is_canvas, read_canvas
from gamelabs.classroom.platforms.gradebook import Gradebook
from gamelabs.classroom.platforms.moodle import read_moodle
from gamelabs.classroom.tables import read_sheet

READERS = [
    (is_brightspace, read_brightspace),
    (is_blackboard, read_blackboard),
    (is_canvas, read_canvas),
]


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    sheet = read_sheet(path)
    read = next((read for fits, read in READERS if fits(sheet)), read_moodle)
    if not (book := read(sheet, column)):
        raise sheet.error(
            "it has no students as in a Canvas export or a Moodle grading worksheet, and no column "
            "of points as in Brightspace's or Blackboard's grades."
        )
    seen = set()
    for seat in book.seats:
        if seat.id in seen:
            raise sheet.error(f"an earlier row has the same id, {seat.id}.", seat.row)
        if not seat.maximum:
            where = seat.row if book.platform == "Moodle" else None
            problem = f'"{book.title}" has no maximum such as 10 to scale to.'
            raise sheet.error(problem + book.without_maximum, where)
        seen.add(seat.id)
    return book
