"""Brightspace. The ids in its gradebook are not those of its downloads, so names must match."""

import re
from collections.abc import Collection, Sequence

from gamelabs.classroom.names import words
from gamelabs.classroom.platforms.base import Label, Tops
from gamelabs.classroom.platforms.gradebook import (
    Gradebook,
    GradebookRow,
    full_name,
    pick_column,
    read_maximum,
    read_row,
)
from gamelabs.classroom.schema import Address, Person
from gamelabs.classroom.tables import CsvTable

FOLDER = re.compile(
    r"(\d+)-\d+ - (.+?) ?- ([^-]*\d{4}),? (\d\d?)[:_]?(\d\d)(?:\s?([AP])M)?(?: - (.+))?", re.I
)
KEYS = ["orgdefinedid", "username"]
ITEM = re.compile(r"(.+) points grade(?: <(?:.*maxpoints: ?([\d.,]+))?.*>)?")


class Brightspace(Gradebook):
    name = "Brightspace"
    index_file = "index.html"
    gradebook_ids_differ = True
    which_gradebook = "Brightspace's export of grades"
    without_maximum = " Export it again, or add <Numeric MaxPoints:10> to that title."
    how_to_upload = (
        "In Brightspace, choose Grades, then Import, and upload {}. Students may see it at once."
    )
    how_to_return_feedback = (
        'In the assignment in Brightspace, choose "Add Feedback Files" and give {}. '
        "Then publish the drafts."
    )

    @classmethod
    def labels(cls, tops: Tops, ids: Collection[str]) -> dict[str, Label]:
        labels = {}
        for found in filter(None, map(FOLDER.fullmatch, tops)):
            user, student, date, hour, minute, half, file = found.groups("")
            hours = int(hour) % 12 + 12 * (half.upper() == "P") if half else int(hour)
            start = found[0].removesuffix(file) if file else f"{found[0]}/"
            labels[found[0]] = Label(
                (Person(student, user, cls.name),),
                file,
                time=f"{date} {hours:02}:{minute}",
                address=Address(cls.name, f"{start}feedback.html"),
            )
        return labels

    @classmethod
    def read(cls, table: CsvTable, column: str) -> "Brightspace | None":
        items = {c: item for c, title in enumerate(table.header) if (item := ITEM.fullmatch(title))}
        if not (items and table.columns(KEYS)):
            return None
        names = {place: [item[1], f"{item[1]} points grade"] for place, item in items.items()}
        chosen = pick_column(table, names, column)
        maximum, rows = read_maximum(items[chosen][2] or ""), []
        for row in table.body:
            if users := [user for key in KEYS if (user := table.get(row, key).removeprefix("#"))]:
                rows.append(read_row(table, row, users[0], full_name(table, row), maximum))
        return cls(table, chosen, rows, [*table.columns(KEYS), chosen])

    def rows_of(self, person: Person) -> list[GradebookRow]:
        """Return every row that could be this person's.

        A folder has the student's name, or a username or number and then part of the name.
        """
        if person.platform != self.name:
            return super().rows_of(person)
        key, _, rest = person.student.partition(" ")
        return self.directory.find(person.student) or [
            row
            for row in self.directory.find(key)
            if not row.name or {*words(rest)} <= {*words(row.name)}
        ]

    def with_required_columns(
        self, header: list[str], lines: Sequence[list[str]]
    ) -> list[list[str]]:
        return [[*header, "End-of-Line Indicator"], *([*line, "#"] for line in lines)]
