"""What every platform's gradebook has: a row for each student, and one column to fill."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import ClassVar, NamedTuple

from gamelabs.classroom.names import Directory, Person, is_same_name
from gamelabs.classroom.tables import Sheet, as_csv, decimal, figure, fold, inert
from gamelabs.classroom.times import Stamp

IDENTITIES = {"id", "sis user id", "sis login id", "id number", "username", "student id"}
SECTIONS = {"section", "sections", "section membership"}
FREE_TEXT = {"student", "last name", "first name", "lastname", "firstname"}  # Students choose it.
EXCUSED = {"ex", "excused", "exempt"}
ANY_GRADEBOOK = {"", "Gradescope"}  # Work from these has no id of a gradebook's.


@dataclass(eq=False)
class Seat:
    """One student's row."""

    row: int
    id: str
    name: str
    maximum: float
    section: str = ""
    aliases: tuple[str, ...] = ()
    handed_in: Stamp = field(default_factory=Stamp)
    is_draft: bool = False
    extension: str = ""  # What the platform says of one.
    team: str = ""
    anonymous_name: str = ""  # Under blind marking.
    is_locked: bool = False
    platform: str = ""

    def resembles(self, name: str) -> bool:
        return is_same_name(name, self.name) or is_same_name(name, self.anonymous_name or self.name)


@dataclass(frozen=True)
class Grade:
    label: str  # Whose it is.
    seat: Seat | None
    share: float | None  # Of full marks. None after a grader fault.
    comment: str = ""  # HTML
    is_news: bool = False  # An update has just changed their results.


class Filled(NamedTuple):
    upload: bytes
    news: bytes  # The same, with only those whom an update has changed.
    notices: dict[str, list[str]]  # Who needs a word, by why.


@dataclass
class Gradebook:
    platform: ClassVar[str]
    has_ceiling: ClassVar[bool] = False  # Whether a score above the maximum is refused.
    has_own_ids: ClassVar[bool] = False  # Numbers that mean nothing elsewhere.
    without_maximum: ClassVar[str] = ""  # What to do about that.

    sheet: Sheet
    column: int
    seats: list[Seat]
    uploaded: list[int]  # The columns that the platform needs, `column` among them.

    def __post_init__(self) -> None:
        for seat in self.seats:
            seat.platform = self.platform

    @property
    def title(self) -> str:
        return self.sheet.cell(self.sheet.top, self.column)

    def prepare(self, people: Sequence[Person], teams: Collection[str]) -> None:
        """Takes note of who is in the download, and stops if the sheet cannot go with it.

        `teams` are the folded names of those whose members are known without the sheet.
        """
        if other := next(iter({p.platform for p in people} - {self.platform, *ANY_GRADEBOOK}), ""):
            raise self.sheet.error(f"it is {self.platform}'s, but the work is {other}'s.")

    def team_of(self, person: Person) -> list[Seat]:
        """The members, if what looks like one student in the download is a team."""
        return []

    def seats_of(self, person: Person) -> list[Seat]:
        """Every row that could be theirs."""
        if person.platform == self.platform:
            return self._by_id.get(fold(person.id), [])
        find = self.directory.find
        by_id = find(person.id)
        if person.platform and self.has_own_ids:  # A student number may be one of those by chance.
            by_id = [s for s in by_id if s.id != person.id or s.resembles(person.student)]
        by_alias = [find(alias) or find(alias.partition("@")[0]) for alias in person.aliases]
        found = [seats for seats in (by_id, find(person.student), *by_alias) if seats]
        agreed = [seat for seat in found[0] if all(seat in f for f in found)] if found else []
        return agreed or [*dict.fromkeys(seat for seats in found for seat in seats)]

    def fill(self, grades: Sequence[Grade]) -> Filled:
        """Enters the grades in the sheet."""
        notices, mark, is_news = defaultdict(list), self.decimal_mark(), [True]
        lines = [[self.sheet.cell(self.sheet.top, column) for column in self.uploaded]]
        for grade in sorted(grades, key=lambda grade: grade.seat.row if grade.seat else 0):
            if not (seat := grade.seat):
                continue
            old = self.sheet.cell(seat.row, self.column)
            if grade.share is None:
                notices["Left as it was, after a grader fault"].append(grade.label)
            elif fold(old) in EXCUSED:
                notices["Left as excused"].append(grade.label)
            elif seat.is_locked:
                why = f"Left as it was, since the grade is locked in {self.platform}"
                notices[why].append(grade.label)
            else:
                new = figure(self._scaled(grade.share, seat))
                for why in self.warnings(seat, grade.share, new):
                    notices[why].append(grade.label)
                if re.search(r"\d", old) and decimal(old) != decimal(new):
                    change = f"{grade.label} ({old} to {new})"
                    notices["An earlier score was replaced"].append(change)
                cells = {self.column: new} | self.upload_cells(seat, grade.comment)
                lines.append([cells.get(c, self.sheet.cell(seat.row, c)) for c in self.uploaded])
                self.sheet.put(seat.row, self.column, new.replace(".", mark))
                is_news.append(grade.is_news)
        lines = self.complete(lines)
        return Filled(as_csv(lines), as_csv(compress(lines, is_news)), notices)

    def warnings(self, seat: Seat, share: float, new: str) -> Iterator[str]:
        if share > 1 and self.has_ceiling:
            yield f"Entered as the maximum, since {self.platform} skips a higher grade"
        elif share > 1:
            yield "Entered above the maximum, so check that it was taken"

    def upload_cells(self, seat: Seat, comment: str) -> dict[int, str]:
        """By column, what the upload has in place of the sheet's own cells."""
        names = [column for column in self.uploaded if self.sheet.header[column] in FREE_TEXT]
        return {column: inert(self.sheet.cell(seat.row, column)) for column in names}

    def complete(self, lines: list[list[str]]) -> list[list[str]]:
        """The upload, with any column that the platform needs and the sheet has lost."""
        return lines

    def decimal_mark(self) -> str:
        """As the sheet's own numbers have it."""
        cells = [cell.strip() for row in self.sheet.rows for cell in row[self.column :]]
        marks = Counter(m[1] for cell in cells if (m := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return marks.most_common()[0][0] if marks else "," if self.sheet.separator == ";" else "."

    def _scaled(self, share: float, seat: Seat) -> float:
        share = min(share, 1) if self.has_ceiling else share
        score = round(share * seat.maximum, 2)
        return score - 0.01 * (share <= 1 and score > seat.maximum)

    @cached_property
    def directory(self) -> Directory[Seat]:
        directory: Directory[Seat] = Directory()
        for seat in self.seats:
            directory.add(seat, [], [seat.id, seat.name, *seat.aliases])
        return directory

    @cached_property
    def _by_id(self) -> dict[str, list[Seat]]:
        return {fold(seat.id): [seat] for seat in self.seats}


def seat_at(sheet: Sheet, row: int, user: str, name: str, maximum: float) -> Seat:
    """With the section and the other names that any platform's sheet may have."""
    cells = [(title, sheet.cell(row, column)) for column, title in enumerate(sheet.header)]
    section = next((cell for title, cell in cells if title in SECTIONS), "")
    aliases = [cell.removeprefix("#") for t, cell in cells if t in IDENTITIES or "mail" in t]
    return Seat(row, user, " ".join(name.split()), maximum, section, tuple(filter(None, aliases)))


def full_name(sheet: Sheet, row: int, last: str = "last name", first: str = "first name") -> str:
    return ", ".join(filter(None, [sheet.get(row, last), sheet.get(row, first)]))


def points(cell: str) -> float:
    """A maximum that has at most two decimals, so that 1,500 and 1.500 are both 1500."""
    return decimal(re.sub(r"(?<=\d)[.,\s'](?=\d{3}(?!\d))", "", cell)) or 0


def pick(sheet: Sheet, names: Mapping[int, Sequence[str]], wanted: str | None) -> int:
    """The only column, or the only one that has `wanted` as its title or among its `names`."""
    if not names:
        raise sheet.error("no column has a maximum in points, so there is none to fill.")
    columns = [c for c in names if wanted is None or fold(wanted) in [sheet.header[c], *names[c]]]
    if len(columns) != 1:
        choices = "".join(f"\n  {sheet.cell(sheet.top, column)}" for column in names)
        problem = "several columns fit" if columns else f'no assignment is called "{wanted}"'
        raise sheet.error(f"{problem}. Name one of these with --column:{choices}")
    return columns[0]
