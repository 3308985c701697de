"""Moodle's offline grading worksheet, in any language. Outside English, places tell the columns."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from gamelabs.classroom.names import Person
from gamelabs.classroom.platforms.comments import beside_earlier
from gamelabs.classroom.platforms.gradebook import Gradebook, Seat, pick, seat_at
from gamelabs.classroom.tables import Sheet, decimal, fold
from gamelabs.classroom.times import Stamp

PARTICIPANT = re.compile(r"\D+(\d+)")  # The word before the number is translated.
TIME = re.compile(r"-|(?=.*\d[:.h]\d\d)(?=.*\d{4}).{10,60}")
NO = {"no", "nein", "non", "não", "nee", "nej", "nei", "nie", "ne", "nem", "nu", "ei", "hayır"}
NO |= {"нет", "ні", "όχι", "いいえ", "否", "아니오"}
DRAFT = re.compile(
    r"(draft|entwurf|brouillon|borrador|bozza|concept|rascunho|utkast|черновик|下書き|草稿) ?\("
)


@dataclass
class Columns:
    grade: int
    maximum: int
    name: int | None
    can_change: int | None
    submitted: int | None
    graded: int | None
    comments: int | None
    is_english: bool


@dataclass
class Moodle(Gradebook):
    platform = "Moodle"
    has_ceiling = has_own_ids = True

    columns: Columns
    _groups: dict[str, list[Seat]] = field(default_factory=dict)  # By their name in the sheet.
    _spellings: dict[str, list[str]] = field(default_factory=dict)  # Those names, once squeezed.
    _teams: dict[tuple[str, str], list[Seat]] = field(default_factory=dict)  # By their folder.

    def prepare(self, people: Sequence[Person], teams: Collection[str]) -> None:
        """A team's folder has the group's name and id, which may be some student's id too."""
        super().prepare(people, teams)
        folders = {_squeezed(p.student) for p in people if p.platform or p.student != p.id} - {""}
        if (column := self._group_column(folders)) is not None:
            for seat in self.seats:
                if group := self.sheet.cell(seat.row, column):
                    self._groups.setdefault(group, []).append(seat)
                    # Older releases give each member a folder, with both names.
                    seat.team = group if _squeezed(group + seat.name) in folders else ""
        for group in self._groups:
            self._spellings.setdefault(_squeezed(group), []).append(group)
        claims = {(p.student, p.id): self._groups_called(p.student) for p in people}
        rivals = Counter(name for names in claims.values() for name in names)
        self._teams = {
            folder: self._groups[names[0]]
            for folder, names in claims.items()
            if len(names) == 1 and rivals[names[0]] == 1
        }
        unknown = [p for p in people if p.platform == "Moodle" and fold(p.student) not in teams]
        if not self._groups and self._is_of_groups(unknown):
            raise self.sheet.error(
                "the folders are named after groups and not after its students, but it has no "
                '"Group" column to say who is in them. Download the grading worksheet again.'
            )

    def team_of(self, person: Person) -> list[Seat]:
        """A folder with a student's own name and id is theirs, whatever the groups are called."""
        return [] if self.seats_of(person) else self._teams.get((person.student, person.id), [])

    def seats_of(self, person: Person) -> list[Seat]:
        seats = super().seats_of(person)
        if not self._groups:
            return seats
        if person.platform == "Moodle":  # The number may be a group's: the name must bear it out.
            seats = [
                seat
                for seat in seats
                if seat.resembles(person.student) or _is_named_in(person.student, seat)
            ]
        is_group = bool(self._groups_called(person.student))
        return [seat for seat in seats if not is_group or _is_named_in(person.student, seat)]

    def warnings(self, seat: Seat, share: float, new: str) -> Iterator[str]:
        yield from super().warnings(seat, share, new)
        if new == "0":
            yield "Some releases of Moodle skip a grade of 0, so check these after the upload"
        if not self.columns.is_english and self.sheet.cell(seat.row, self.column):
            yield "Graded before, so Moodle skips them unless you allow it to update newer records"

    def upload_cells(self, seat: Seat, comment: str) -> dict[int, str]:
        if (column := self.columns.comments) is None:
            return {}
        return {column: beside_earlier(self.sheet.cell(seat.row, column), comment)}

    def complete(self, lines: list[list[str]]) -> list[list[str]]:
        if self.columns.is_english and self.columns.graded is None:
            for number, line in enumerate(lines):
                line.append("-" if number else "Last modified (grade)")
        return lines

    def decimal_mark(self) -> str:
        """In English, Moodle reads 5,6 as 5."""
        return "." if self.columns.is_english else super().decimal_mark()

    def _is_of_groups(self, people: Sequence[Person]) -> bool:
        """Only students in no group have a folder without a number."""
        agree = [seat.resembles(p.student) for p in people for seat in self.seats_of(p)]
        return any(not p.id.isdecimal() for p in people) or sum(agree) < len(agree) / 2

    def _group_column(self, folders: set[str]) -> int | None:
        """Outside English, the one that has the most names of folders."""
        if self.columns.is_english:
            return self.sheet.column("group")
        hits = {
            column: len(folders & {_squeezed(self.sheet.cell(s.row, column)) for s in self.seats})
            for column in range(1, self.column)
            if column != self.columns.name
        }
        return max(hits, key=hits.__getitem__) if any(hits.values()) else None

    def _groups_called(self, folder: str) -> list[str]:
        alike = self._spellings.get(_squeezed(folder), [])
        return [name for name in alike if fold(name.replace("_", " ")) == fold(folder)] or alike


def _is_named_in(folder: str, seat: Seat) -> bool:
    return _squeezed(folder) in (_squeezed(seat.name), _squeezed(seat.team + seat.name))


def _squeezed(name: str) -> str:
    """Moodle drops some marks from a name when it makes a folder of it."""
    return re.sub(r"[\W_]", "", fold(name))


def read_moodle(sheet: Sheet, wanted: str | None) -> Moodle | None:
    """None if it lists no participants."""
    user = sheet.column("identifier") or 0
    ids = {r: found[1] for r in sheet.body if (found := PARTICIPANT.fullmatch(sheet.cell(r, user)))}
    if not ids:
        return None
    is_english = "grade" in sheet.header and "maximum grade" in sheet.header
    columns = _by_title(sheet, wanted) if is_english else _by_place(sheet, [*ids], wanted)
    seats = [_seat(sheet, row, number, columns) for row, number in ids.items()]
    needed = [c for c in (user, columns.grade, columns.graded, columns.comments) if c is not None]
    if columns.graded is None and not is_english:  # Any of them might be the date.
        needed = [*range(len(sheet.header))]
    return Moodle(sheet, columns.grade, seats, needed, columns)


def _by_title(sheet: Sheet, wanted: str | None) -> Columns:
    return Columns(
        grade=pick(sheet, {sheet.header.index("grade"): []}, wanted),
        maximum=sheet.header.index("maximum grade"),
        name=sheet.column("full name"),
        can_change=sheet.column("grade can be changed"),
        submitted=sheet.column("last modified (submission)"),
        graded=sheet.column("last modified (grade)"),
        comments=sheet.column("feedback comments"),
        is_english=True,
    )


def _by_place(sheet: Sheet, rows: list[int], wanted: str | None) -> Columns:
    """The grade stands before its maximum, which is one number throughout. Two times follow."""
    cells = [{sheet.cell(row, c) for row in rows} for c in range(len(sheet.header))]
    grades: dict[int, list[str]] = {
        c: []
        for c in range(1, len(cells) - 1)
        if len(cells[c + 1]) == 1 and decimal(min(cells[c + 1]))
        if all(decimal(cell) is not None for cell in cells[c] if cell)
    }
    grade = pick(sheet, grades, wanted)
    later = range(grade + 2, len(cells))
    times = [c for c in later if all(map(TIME.fullmatch, cells[c]))]
    submitted, graded = times if len(times) == 2 else (None, None)
    return Columns(
        grade=grade,
        maximum=grade + 1,
        # The status stands before the grade, and under blind marking no name before that.
        name=1 if grade > 2 and len(cells[1]) > len(rows) / 2 else None,
        can_change=submitted - 1 if submitted else grade + 2,
        submitted=submitted,
        graded=graded,
        comments=graded + 1 if graded and graded + 2 == len(cells) else None,
        is_english=False,
    )


def _seat(sheet: Sheet, row: int, user: str, columns: Columns) -> Seat:
    def cell(column: int | None) -> str:
        return "" if column is None else sheet.cell(row, column)

    seat = seat_at(sheet, row, user, cell(columns.name), decimal(cell(columns.maximum)) or 0)
    identifier = cell(sheet.column("identifier") or 0)
    seat.anonymous_name = f"{identifier.removesuffix(user).replace('/', '')} {user}"
    seat.handed_in = Stamp(cell(columns.submitted))
    seat.is_locked = fold(cell(columns.can_change)) in NO
    seat.is_draft = any(DRAFT.match(fold(cell(column))) for column in range(columns.grade))
    if granted := re.search(r"Extension granted until.*", sheet.get(row, "status")):
        seat.extension = granted[0]
    return seat
