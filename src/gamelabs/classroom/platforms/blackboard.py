"""Blackboard's download of the Grade Center, which is also the only way back for feedback."""

import re
from dataclasses import dataclass
from itertools import takewhile

from gamelabs.classroom.platforms.comments import beside_earlier
from gamelabs.classroom.platforms.gradebook import Gradebook, Seat, full_name, pick, points, seat_at
from gamelabs.classroom.tables import Sheet

# A calculated column has "up to" before its points.
ITEM = re.compile(r"(.+?) ?\[total pts: ([\d.,]+) ?([^\]]*)\] ?(?:\|(\d+))?")
FOLLOWERS = {"grading notes", "notes format", "feedback to learner", "feedback format"}


@dataclass
class Blackboard(Gradebook):
    platform = "Blackboard"

    def upload_cells(self, seat: Seat, comment: str) -> dict[int, str]:
        cells = super().upload_cells(seat, comment)
        for column in self.uploaded:
            if self.sheet.header[column] == "feedback to learner":
                cells[column] = beside_earlier(self.sheet.cell(seat.row, column), comment)
            elif self.sheet.header[column] == "feedback format":
                cells[column] = "HTML"
        return cells

    @property
    def takes_feedback(self) -> bool:
        return any(self.sheet.header[c] == "feedback to learner" for c in self.uploaded)


def is_blackboard(sheet: Sheet) -> bool:
    return "username" in sheet.header and any("[total pts:" in title for title in sheet.header)


def read_blackboard(sheet: Sheet, wanted: str | None) -> Blackboard:
    items = {c: found for c, title in enumerate(sheet.header) if (found := ITEM.fullmatch(title))}
    column = pick(sheet, {c: [item[1], item[4]] for c, item in items.items()}, wanted)
    _, most, shown_as, number = items[column].groups()
    title = sheet.cell(sheet.top, column)
    if not number:
        raise sheet.error(f'"{title}" has lost its id, so Blackboard would make a new column.')
    if shown_as not in ("", "score"):
        raise sheet.error(f'"{title}" is not in points. Display it as a Score, and download again.')
    seats = [
        seat_at(sheet, row, user, full_name(sheet, row), points(most))
        for row in sheet.body
        if (user := sheet.get(row, "username"))
    ]
    identity = sheet.columns(["last name", "first name", "username"])
    after = takewhile(lambda c: sheet.header[c] in FOLLOWERS, range(column + 1, len(sheet.header)))
    return Blackboard(sheet, column, seats, [*identity, column, *after])
