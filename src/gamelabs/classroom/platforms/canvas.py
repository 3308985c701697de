"""Canvas's export. Its import takes any cell that differs as a change, so the upload has few."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from gamelabs.classroom.names import Person
from gamelabs.classroom.platforms.gradebook import Gradebook, Seat, full_name, pick, points, seat_at
from gamelabs.classroom.tables import Sheet, fold

IDENTITY = ["student", "lastname", "firstname", "id", "sis user id", "sis login id"]
IDENTITY += ["integration id", "root account", "section"]
ANONYMOUS = (
    "the assignment is graded anonymously, so Canvas hides whose work is whose, and takes no "
    "upload until its grades are posted. Grade without --gradebook and enter the scores in "
    "SpeedGrader, or turn anonymous grading off, then download the work and the sheet again."
)


@dataclass
class Canvas(Gradebook):
    platform = "Canvas"
    has_own_ids = True

    def prepare(self, people: Sequence[Person], teams: Collection[str]) -> None:
        super().prepare(people, teams)
        is_hidden = all(self.sheet.cell(seat.row, self.column) == "N/A" for seat in self.seats)
        if (self.seats and is_hidden) or any(p.student == f"anon_{p.id}" for p in people):
            raise self.sheet.error(ANONYMOUS)

    def upload_cells(self, seat: Seat, comment: str) -> dict[int, str]:
        return super().upload_cells(seat, comment) | {self.sheet.header.index("id"): seat.id}

    def complete(self, lines: list[list[str]]) -> list[list[str]]:
        if "section" not in self.sheet.header:
            for number, line in enumerate(lines):
                line.insert(-1, "" if number else "Section")
        return lines


def is_canvas(sheet: Sheet) -> bool:
    return "id" in sheet.header and bool({"student", "section", "sis login id"} & {*sheet.header})


def read_canvas(sheet: Sheet, wanted: str | None) -> Canvas:
    most = next((r for r in sheet.body if "points possible" in fold(" ".join(sheet.rows[r]))), 0)
    if not most:
        raise sheet.error('the row "Points Possible" is missing. Export it again, in English.')
    assignments = {
        c: re.split(r" ?\((\d+)\)$", title)[:2]
        for c, title in enumerate(sheet.header)
        if re.search(r"\(\d+\)$", title) or re.match(r"\d", sheet.cell(most, c))
        if sheet.cell(most, c) != "(read only)"
    }
    column = pick(sheet, assignments, wanted)
    maximum, seats = points(sheet.cell(most, column)), []
    for row in sheet.body:
        if (user := re.sub(r"[.,]00?$", "", sheet.get(row, "id"))) and row != most:
            split = full_name(sheet, row, "lastname", "firstname")
            name = sheet.get(row, "student") or split or sheet.cell(row, 0)
            seats.append(seat_at(sheet, row, user, name, maximum))
    identity = sheet.columns(IDENTITY)
    if sheet.header[0] not in IDENTITY and "student" not in sheet.header:
        identity.insert(0, 0)  # The names, under a title in another language.
    return Canvas(sheet, column, seats, [*identity, column])
