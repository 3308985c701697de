"""Blackboard. Its download of the Grade Center is also the only way back for feedback."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import takewhile

from gamelabs.classroom.files import MB
from gamelabs.classroom.platforms.base import Label, Tops
from gamelabs.classroom.platforms.comments import beside_earlier
from gamelabs.classroom.platforms.gradebook import (
    Gradebook,
    GradebookRow,
    full_name,
    pick_column,
    read_maximum,
    read_row,
)
from gamelabs.classroom.schema import Person
from gamelabs.classroom.tables import CsvTable
from gamelabs.program.files import Unreadable
from gamelabs.text import decode_source, printable

# It starts with "<assignment>_<username>". A receipt has no file name at its end.
FILE = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
RECEIPT_NAME = re.compile(r"[^:\n]+: *(.+) \((.+)\)")
RECEIPT_ZONE = re.compile(
    r"\d:\d\d(?::\d\d)?(?: o.clock)?(?:\s[AP]M)? ((?![AP]M)[A-Z]\S+)\s*$", re.M
)
# A calculated column has "up to" before its points.
ITEM = re.compile(r"(.+?) ?\[total pts: ([\d.,]+) ?([^\]]*)\] ?(?:\|(\d+))?")
FOLLOWERS = {"grading notes", "notes format", "feedback to learner", "feedback format"}
NO_FEEDBACK_COLUMN = (
    "To send feedback too, download that one column with its comments, and grade with that sheet."
)


class Blackboard(Gradebook):
    name = "Blackboard"
    which_gradebook = "the download of the Grade Center"
    how_to_upload = "In Blackboard's Grade Center, choose Work Offline, then Upload, and give {}."

    @classmethod
    def labels(cls, tops: Tops, ids: Collection[str]) -> dict[str, Label]:
        files = {top: found.groups("") for top in tops if (found := FILE.fullmatch(top))}
        users = _usernames({start for start, _, _ in files.values()}, ids)
        people = {start: Person(user, user, cls.name) for start, user in users.items()}
        zones = {}
        for top, (start, time, file) in files.items():
            with suppress(Unreadable):
                receipt = "" if file else decode_source(tops[top][0].read(MB))[:500]
                named = RECEIPT_NAME.match(printable(receipt))
                if named and start.endswith(f"_{named[2]}"):
                    people[start] = Person(named[1], named[2], cls.name)
                if zone := RECEIPT_ZONE.search(receipt):
                    zones[start, time] = zone[1]
        return {
            top: Label(
                (people[start],),
                file,
                time="{}-{}-{} {}:{}:{}".format(*time.split("-")),
                zone=zones.get((start, time), ""),
            )
            for top, (start, time, file) in files.items()
        }

    @classmethod
    def read(cls, table: CsvTable, column: str) -> "Blackboard | None":
        if "username" not in table.header or not any("[total pts:" in t for t in table.header):
            return None
        items = {c: item for c, title in enumerate(table.header) if (item := ITEM.fullmatch(title))}
        chosen = pick_column(table, {c: [item[1], item[4]] for c, item in items.items()}, column)
        _, maximum, shown_as, number = items[chosen].groups()
        title = table.cell(table.top, chosen)
        if not number:
            raise table.error(
                f'the title "{title}" has lost its id, so Blackboard would make a new column. '
                "Download the sheet again, and leave its titles as they are."
            )
        if shown_as not in ("", "score"):
            advice = "In Blackboard, display that column as a Score, and download the sheet again."
            raise table.error(f'"{title}" is not in points. {advice}')
        rows = [
            read_row(table, row, user, full_name(table, row), read_maximum(maximum))
            for row in table.body
            if (user := table.get(row, "username"))
        ]
        identity = table.columns(["last name", "first name", "username"])
        later = range(chosen + 1, len(table.header))
        followers = takewhile(lambda place: table.header[place] in FOLLOWERS, later)
        return cls(table, chosen, rows, [*identity, chosen, *followers])

    def upload_cells(self, row: GradebookRow, comment: str) -> dict[int, str]:
        cells = super().upload_cells(row, comment)
        for column in self.upload_columns:
            if self.table.header[column] == "feedback to learner":
                cells[column] = beside_earlier(self.table.cell(row.index, column), comment)
            elif self.table.header[column] == "feedback format":
                cells[column] = "HTML"
        return cells

    def next_steps(self, upload: str) -> list[str]:
        takes_feedback = any(
            self.table.header[c] == "feedback to learner" for c in self.upload_columns
        )
        return super().next_steps(upload) + ([] if takes_feedback else [NO_FEEDBACK_COLUMN])


def _usernames(starts: Collection[str], ids: Collection[str]) -> dict[str, str]:
    """Return the username in each "<assignment>_<username>".

    Both parts may hold a "_", so a known id decides first.
    """
    title = min(starts, default="")
    while title and not all(start.startswith(f"{title}_") for start in starts):
        title = title.rpartition("_")[0]
    users = {}
    for start in starts:
        endings = (start[found.end() :] for found in re.finditer("_", start))
        known = (ending for ending in endings if ending in ids)
        users[start] = next(known, start.removeprefix(f"{title}_"))
    return users
