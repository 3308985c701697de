"""Moodle, and its offline grading worksheet in any language."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from gamelabs.classroom.platforms.base import Label, Tops, safe_name
from gamelabs.classroom.platforms.comments import beside_earlier
from gamelabs.classroom.platforms.gradebook import Gradebook, GradebookRow, read_row
from gamelabs.classroom.platforms.moodle_columns import Columns, find_columns
from gamelabs.classroom.schema import Address, Person
from gamelabs.classroom.tables import CsvTable, decimal, fold
from gamelabs.classroom.times import find_date

# Students in no group share a folder that has no number.
FOLDER = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?")
PARTICIPANT = re.compile(r"\D+(\d+)")  # The word before the number is translated.
NO = {"no", "nein", "non", "não", "nee", "nej", "nei", "nie", "ne", "nem", "nu", "ei", "hayır"}
NO |= {"нет", "ні", "όχι", "いいえ", "否", "아니오"}
DRAFT = re.compile(
    r"(draft|entwurf|brouillon|borrador|bozza|concept|rascunho|utkast|черновик|下書き|草稿) ?\("
)
YEAR_AND_CLOCK = re.compile(r"(?=.*\d ?[:.h] ?\d\d)(?=.*(?<!\d)\d{4}(?!\d))[^@]*")


@dataclass
class Moodle(Gradebook):
    name = "Moodle"
    id_may_be_a_groups = ids_are_internal = True
    which_gradebook = "the assignment's grading worksheet"
    how_to_upload = (
        'In Moodle, choose "Upload grading worksheet" in the assignment, and upload {}. If you '
        "have uploaded before, tick the box that allows updating more recent records."
    )
    how_to_return_feedback = (
        'After the grades, choose "Upload multiple feedback files in a zip" and give {}.'
    )

    columns: Columns
    # By a group's squeezed name, and then by its name in the sheet.
    _groups: dict[str, dict[str, list[GradebookRow]]] = field(default_factory=dict)
    _members: dict[tuple[str, str], list[GradebookRow]] = field(default_factory=dict)  # By folder.

    @classmethod
    def labels(cls, tops: Tops, ids: Collection[str]) -> dict[str, Label]:
        folders = {top: found.groups("") for top in tops if (found := FOLDER.fullmatch(top))}
        has_groups = not all(number for _, number, _ in folders.values())
        return {
            top: Label(
                (Person(name, number or name, cls.name),),
                file,
                address=None if has_groups else _address(name, number),
            )
            for top, (name, number, file) in folders.items()
        }

    @classmethod
    def read(cls, table: CsvTable, column: str) -> "Moodle | None":
        first = table.column("identifier") or 0
        ids = {r: user for r in table.body if (user := PARTICIPANT.fullmatch(table.cell(r, first)))}
        if not ids:
            return None
        columns = find_columns(table, [*ids], column)
        rows = [_read_row(table, index, user, columns) for index, user in ids.items()]
        uploaded = [first, columns.grade, columns.graded, columns.comments]
        if columns.graded is None and not columns.is_english:  # Any of them might be the date.
            uploaded = [*range(len(table.header))]
        return cls(table, columns.grade, rows, [c for c in uploaded if c is not None], columns)

    def prepare(self, people: Sequence[Person], teams: Collection[str]) -> None:
        """Work out which folders belong to groups, and each student's own due date.

        A group's folder has the group's name and id, which may be some student's id too.
        """
        super().prepare(people, teams)
        folders = {_squeezed(p.student) for p in people if p.platform or p.student != p.id} - {""}
        group_column, self._groups = self._group_column(folders), defaultdict(dict)
        for row in self.rows:
            row.due = self._own_due_date(row, group_column)
            if group := self._cell(row, group_column):
                self._groups[_squeezed(group)].setdefault(group, []).append(row)
                # Older releases give each member a folder, with both names.
                row.team = group if _squeezed(group + row.name) in folders else ""
        claims = {person.key: self._groups_called(person.student) for person in people}
        own = {person.key for person in people if person.platform == self.name}
        rivals = Counter(name for key in own for name in claims[key])
        self._members = {
            key: rows
            for key, groups in claims.items()
            for name, rows in groups.items()
            if len(groups) == 1 and rivals[name] <= 1
        }
        unknown = [p for p in people if p.platform == self.name and fold(p.student) not in teams]
        if not self._groups and self._are_groups(unknown):
            raise self.table.error(
                "the submissions' folders are named after groups, but this worksheet has no "
                '"Group" column to say who is in them. Download the grading worksheet again.'
            )

    def group_of(self, person: Person) -> list[GradebookRow]:
        """Return the members of the group that a folder is named after, if it is a group's.

        A folder with a student's own name and id is theirs, whatever the groups are called.
        """
        return [] if self.rows_of(person) else self._members.get(person.key, [])

    def rows_of(self, person: Person) -> list[GradebookRow]:
        rows, name = super().rows_of(person), person.student
        if self._groups_called(name):
            return [row for row in rows if _is_named_in(name, row)]
        if self._groups and person.platform == self.name:  # The number may be a group's.
            return [row for row in rows if row.resembles(name) or _is_named_in(name, row)]
        return rows

    def why_not_entered(self, row: GradebookRow) -> str:
        if fold(self._cell(row, self.columns.can_change)) in NO:
            return "Left as it was, since the grade is locked in Moodle"
        return super().why_not_entered(row)

    def scale(self, row: GradebookRow, share: float) -> float:
        return super().scale(row, min(share, 1))

    def warnings(self, row: GradebookRow, share: float) -> Iterator[str]:
        if share > 1:
            yield "Entered as the maximum, since Moodle skips a higher grade"
        if not self.scale(row, share):
            yield "Some releases of Moodle skip a grade of 0, so check these after the upload"
        if not self.columns.is_english and self.old_score(row):
            yield (
                "Already graded in Moodle, which skips these students unless you allow it to "
                "update newer records"
            )

    def upload_cells(self, row: GradebookRow, comment: str) -> dict[int, str]:
        if (column := self.columns.comments) is None:
            return {}
        return {column: beside_earlier(self._cell(row, column), comment)}

    def with_required_columns(
        self, header: list[str], lines: Sequence[list[str]]
    ) -> list[list[str]]:
        if self.columns.is_english and self.columns.graded is None:
            return [[*header, "Last modified (grade)"], *([*line, "-"] for line in lines)]
        return [header, *lines]

    def address_of(self, row: GradebookRow) -> Address:
        return _address(row.name, row.id)

    @cached_property
    def decimal_mark(self) -> str:
        """Return the decimal mark, which in English is a point: there Moodle reads 5,6 as 5."""
        return "." if self.columns.is_english else super().decimal_mark

    def _cell(self, row: GradebookRow, column: int | None) -> str:
        return "" if column is None else self.table.cell(row.index, column)

    def _own_due_date(self, row: GradebookRow, group_column: int | None) -> str:
        """Return the extension in the student's status, or else the date in their Due date."""
        due = self.columns.due
        dates = range(due - 1, due + 2) if due else ()
        others = [c for c in range(1, self.column) if c != group_column and c not in dates]
        for column in self.table.columns(["status"]) if self.columns.is_english else others:
            if YEAR_AND_CLOCK.fullmatch(status := self._cell(row, column)):
                return find_date(status)
        return self._cell(row, due).strip("-")

    def _are_groups(self, people: Sequence[Person]) -> bool:
        """Whether the folders seem to be named after groups, and not after students.

        They do if most names disagree with their rows, or if a folder has no number: only a group
        assignment has one, for the students who are in no group.
        """
        agree = [row.resembles(each.student) for each in people for row in self.rows_of(each)]
        return any(not each.id.isdecimal() for each in people) or sum(agree) < len(agree) / 2

    def _group_column(self, folders: set[str]) -> int | None:
        """Return the Group column. Outside English, it is the one with the most folder names."""
        if self.columns.is_english:
            return self.table.column("group")
        hits = {
            column: len(folders & {_squeezed(self._cell(row, column)) for row in self.rows})
            for column in range(1, self.column)
            if column != self.columns.name
        }
        return max(hits, key=hits.__getitem__) if any(hits.values()) else None

    def _groups_called(self, folder: str) -> dict[str, list[GradebookRow]]:
        alike = self._groups.get(_squeezed(folder), {})
        same = [name for name in alike if fold(name.replace("_", " ")) == fold(folder)]
        return {name: alike[name] for name in same} or alike


def _address(name: str, participant: str) -> Address:
    folder = f"{safe_name(name, ' ') or 'Participant'}_{participant}_assignsubmission_file"
    return Address(Moodle.name, f"{folder}/feedback.html")


def _is_named_in(folder: str, row: GradebookRow) -> bool:
    return _squeezed(folder) in (_squeezed(row.name), _squeezed(row.team + row.name))


def _squeezed(name: str) -> str:
    """Return a name's letters and digits, folded, since Moodle's folders drop some punctuation."""
    return re.sub(r"[\W_]", "", fold(name))


def _read_row(table: CsvTable, index: int, user: re.Match[str], columns: Columns) -> GradebookRow:
    def cell(column: int | None) -> str:
        return "" if column is None else table.cell(index, column)

    row = read_row(table, index, user[1], cell(columns.name), decimal(cell(columns.maximum)) or 0)
    row.anonymous_name = f"{user[0].removesuffix(user[1]).replace('/', '')} {user[1]}"
    row.time = cell(columns.submitted).strip("-")
    row.is_draft = any(DRAFT.match(fold(cell(column))) for column in range(columns.grade))
    return row
