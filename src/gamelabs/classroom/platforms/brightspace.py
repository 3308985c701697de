"""Brightspace's export of grades. Its ids are not those of its downloads, so names must match."""

import re
from dataclasses import dataclass

from gamelabs.classroom.names import Person, words
from gamelabs.classroom.platforms.gradebook import Gradebook, Seat, full_name, pick, points, seat_at
from gamelabs.classroom.tables import Sheet

KEYS = ["orgdefinedid", "username"]
ITEM = re.compile(r"(.+) points grade(?: <(?:.*maxpoints: ?([\d.,]+))?.*>)?")


@dataclass
class Brightspace(Gradebook):
    platform = "Brightspace"
    without_maximum = " Export it again, or add <Numeric MaxPoints:10> to that title."

    def seats_of(self, person: Person) -> list[Seat]:
        """A folder has the name, or a username or number and then some of the name."""
        if person.platform != self.platform:
            return super().seats_of(person)
        key, _, rest = person.student.partition(" ")
        return self.directory.find(person.student) or [
            seat
            for seat in self.directory.find(key)
            if not seat.name or {*words(rest)} <= {*words(seat.name)}
        ]

    def complete(self, lines: list[list[str]]) -> list[list[str]]:
        return [[*line, "#" if n else "End-of-Line Indicator"] for n, line in enumerate(lines)]


def is_brightspace(sheet: Sheet) -> bool:
    return any(key in sheet.header for key in KEYS) and any(map(ITEM.fullmatch, sheet.header))


def read_brightspace(sheet: Sheet, wanted: str | None) -> Brightspace:
    items = {c: found for c, title in enumerate(sheet.header) if (found := ITEM.fullmatch(title))}
    column = pick(sheet, {c: [it[1], f"{it[1]} points grade"] for c, it in items.items()}, wanted)
    maximum, seats = points(items[column][2] or ""), []
    for row in sheet.body:
        if users := [user for key in KEYS if (user := sheet.get(row, key).removeprefix("#"))]:
            seats.append(seat_at(sheet, row, users[0], full_name(sheet, row), maximum))
    return Brightspace(sheet, column, seats, [*sheet.columns(KEYS), column])
