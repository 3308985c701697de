"""What every platform's gradebook has: a row for each student, and one column to fill."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from gamelabs.classroom.names import Directory, is_same_name
from gamelabs.classroom.platforms.base import Platform
from gamelabs.classroom.schema import Address, Person
from gamelabs.classroom.tables import CsvTable, as_csv, decimal, figure, fold, inert

IDENTITIES = {"id", "sis user id", "sis login id", "id number", "username", "student id"}
SECTIONS = {"section", "sections", "section membership"}
# Text that students choose.
FREE_TEXT = {"student", "last name", "first name", "lastname", "firstname"}
EXCUSED = {"ex", "excused", "exempt"}
ANY_GRADEBOOK = {"", "Gradescope"}  # Work from these can go with any platform's gradebook.


@dataclass(eq=False)
class GradebookRow:
    index: int  # Among the table's rows.
    id: str
    name: str
    maximum: float
    section: str = ""
    aliases: tuple[str, ...] = ()
    team: str = ""
    time: str = ""  # Of handing in, in the platform's words.
    due: str = ""  # The student's own due date, likewise.
    is_draft: bool | None = None  # None where the platform does not tell.
    anonymous_name: str = ""  # Under blind marking.

    def resembles(self, name: str) -> bool:
        return is_same_name(name, self.name) or is_same_name(name, self.anonymous_name or self.name)


@dataclass
class Gradebook(Platform):
    """A platform that takes grades. An instance is one sheet that was exported from it."""

    ids_are_internal: ClassVar[bool] = False  # Numbers that mean nothing elsewhere.
    without_maximum: ClassVar[str] = ""  # Advice for a column that has no maximum.
    how_to_upload: ClassVar[str]

    table: CsvTable
    column: int
    rows: list[GradebookRow]
    upload_columns: list[int]  # Those that the platform needs, `column` among them.

    def __post_init__(self) -> None:
        self._logins: dict[str, str] = {}  # By the name of a cloned repository.
        self._by_id: dict[str, GradebookRow] = {}
        for row in self.rows:
            if self._by_id.setdefault(fold(row.id), row) is not row:
                raise self.table.error(f"an earlier row has the same id, {row.id}.", row.index)
            if not row.maximum:
                problem = (
                    f'the column "{self.title}" has no maximum points, so scores cannot be scaled '
                    "to it."
                )
                raise self.table.error(problem + self.without_maximum, row.index)

    @classmethod
    def read(cls, table: CsvTable, column: str) -> "Gradebook | None":
        """Return the gradebook in `table`, or None if it is not this platform's.

        `column` names the column to fill, and may be empty.
        """
        raise NotImplementedError

    @property
    def title(self) -> str:
        return self.table.cell(self.table.top, self.column)

    # ---- Finding a student's row ----

    def prepare(self, people: Sequence[Person], teams: Collection[str]) -> None:
        """Take note of who handed in work, and stop if this sheet cannot go with it.

        `teams` are the folded names of those whose members are known without this sheet.
        """
        if others := {person.platform for person in people} - {self.name, *ANY_GRADEBOOK}:
            raise self.table.error(
                f"this gradebook is from {self.name}, but the submissions are from {min(others)}. "
                "Give the gradebook of the same platform."
            )
        self._logins = self._find_logins({each.student for each in people if not each.platform})

    def lists(self, person: Person) -> bool:
        """Whether it has a row for someone whom an earlier gradebook had."""
        has_id = any(fold(alias) in self._by_id for alias in person.aliases)
        return has_id or bool(self.directory.find(person.name, loosely=False))

    def group_of(self, person: Person) -> list[GradebookRow]:
        """Return the members, if what looks like one student in the download is a group."""
        return []

    def rows_of(self, person: Person) -> list[GradebookRow]:
        """Return every row that could be theirs."""
        if person.platform == self.name:
            return [row] if (row := self._by_id.get(fold(person.id))) else []
        find = self.directory.find
        by_id = find(person.id) or find(self._logins.get(person.id, ""))
        if (
            person.platform and self.ids_are_internal
        ):  # A student number may be one of those by chance.
            by_id = [row for row in by_id if row.id != person.id or row.resembles(person.student)]
        by_alias = [find(alias) or find(alias.partition("@")[0]) for alias in person.aliases]
        found = [rows for rows in (by_id, find(person.student), *by_alias) if rows]
        agreed = [row for row in found[0] if all(row in rows for rows in found)] if found else []
        return agreed or [*dict.fromkeys(row for rows in found for row in rows)]

    @cached_property
    def directory(self) -> Directory[GradebookRow]:
        directory: Directory[GradebookRow] = Directory()
        for row in self.rows:
            directory.add(row, [], [row.id, row.name, *row.aliases])
        return directory

    def _find_logins(self, folders: Collection[str]) -> dict[str, str]:
        """Return the login in each folder that is named as a repository: <assignment>-<login>.

        Both parts may hold hyphens. The assignment is what stands before the most logins.
        """
        logins: dict[str, dict[str, str]] = defaultdict(dict)  # By the part before them.
        for folder in sorted(folders):
            for hyphen in re.finditer("-", folder):
                start, rest = folder[: hyphen.end()], folder[hyphen.end() :]
                if not rest.isdecimal() and self.directory.find(rest, loosely=False):
                    logins[start][folder] = rest
        found: dict[str, str] = {}
        for start in sorted(logins, key=lambda start: (len(logins[start]), -len(start))):
            if len(logins[start]) > 1 or all(folder.startswith(start) for folder in folders):
                found |= logins[start]
        return found

    # ---- Entering scores ----

    def why_not_entered(self, row: GradebookRow) -> str:
        """Return why this row must be left as it is, or nothing."""
        return "Left as excused" if fold(self.old_score(row)) in EXCUSED else ""

    def old_score(self, row: GradebookRow) -> str:
        return self.table.cell(row.index, self.column)

    def scale(self, row: GradebookRow, share: float) -> float:
        """Return the score for a share of full marks. Rounding never takes it past the maximum."""
        score = round(share * row.maximum, 2)
        return round(score - 0.01, 2) if share <= 1 and score > row.maximum else score

    def warnings(self, row: GradebookRow, share: float) -> Iterator[str]:
        if share > 1:
            yield "Entered above the maximum, so check that the platform accepts these scores"

    def enter(self, row: GradebookRow, score: float, comment: str) -> list[str]:
        """Put the score in the table, and return the row's line of the upload."""
        cells = {self.column: figure(score)} | self.upload_cells(row, comment)
        self.table.put(row.index, self.column, figure(score).replace(".", self.decimal_mark))
        return [
            cells.get(column, self.table.cell(row.index, column)) for column in self.upload_columns
        ]

    def upload_cells(self, row: GradebookRow, comment: str) -> dict[int, str]:
        """Return, by column, what the upload has in place of the sheet's own cells."""
        names = [column for column in self.upload_columns if self.table.header[column] in FREE_TEXT]
        return {column: inert(self.table.cell(row.index, column)) for column in names}

    def upload(self, lines: Sequence[list[str]]) -> bytes:
        header = [self.table.cell(self.table.top, column) for column in self.upload_columns]
        return as_csv(self.with_required_columns(header, lines))

    def with_required_columns(
        self, header: list[str], lines: Sequence[list[str]]
    ) -> list[list[str]]:
        """Return the whole upload, with whatever the platform needs and the sheet lacks."""
        return [header, *lines]

    def next_steps(self, upload: str) -> list[str]:
        maximum = figure(max(row.maximum for row in self.rows))
        return [self.how_to_upload.format(f'{upload} ("{self.title}", out of {maximum})')]

    def address_of(self, row: GradebookRow) -> Address | None:
        """Return where this student's feedback goes, if the row tells."""
        return None

    @cached_property
    def decimal_mark(self) -> str:
        """Return the decimal mark that the sheet's own numbers use."""
        cells = [cell.strip() for row in self.table.rows for cell in row[self.column :]]
        marks = Counter(m[1] for cell in cells if (m := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return marks.most_common()[0][0] if marks else "," if self.table.separator == ";" else "."


def read_row(table: CsvTable, index: int, user: str, name: str, maximum: float) -> GradebookRow:
    """Return a row with the section and the other names that any platform's sheet may have."""
    cells = [(title, table.cell(index, column)) for column, title in enumerate(table.header)]
    section = next((cell for title, cell in cells if title in SECTIONS), "")
    aliases = [
        cell.removeprefix("#")
        for title, cell in cells
        if cell and (title in IDENTITIES or "mail" in title or title.startswith("github"))
    ]
    return GradebookRow(index, user, " ".join(name.split()), maximum, section, tuple(aliases))


def full_name(
    table: CsvTable, index: int, last: str = "last name", first: str = "first name"
) -> str:
    return ", ".join(filter(None, [table.get(index, last), table.get(index, first)]))


def read_maximum(cell: str) -> float:
    """Return a maximum, which has at most two decimals, so 1,500 and 1.500 are both 1500."""
    return decimal(re.sub(r"(?<=\d)[.,\s'](?=\d{3}(?!\d))", "", cell)) or 0


def pick_column(table: CsvTable, names: Mapping[int, Sequence[str]], wanted: str) -> int:
    """Return the only column, or the only one with `wanted` as its title or among its `names`."""
    if not names:
        raise table.error("no column has a maximum in points, so there is none to fill.")
    columns = [c for c in names if not wanted or fold(wanted) in [table.header[c], *names[c]]]
    if len(columns) != 1:
        choices = "".join(f"\n  {table.cell(table.top, column)}" for column in names)
        problem = "several columns match" if columns else f'no assignment is called "{wanted}"'
        raise table.error(f"{problem}. Name one of these with --column:{choices}")
    return columns[0]
