"""Filling one column in a copy of a Canvas export or a Moodle worksheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gamelabs.classroom.intake.download import Submission
from gamelabs.classroom.sheets import Sheet, figure, fold, number, read_sheet

PARTICIPANT = re.compile(r"\D+(\d+)")  # The word before the number is translated.
IDENTITIES = {"student", "id", "sis user id", "sis login id", "full name", "id number", "username"}


@dataclass
class Gradebook:
    platform: str
    sheet: Sheet
    column: int
    ids: dict[int, str]  # By row, for the rows of students.
    names: dict[int, str]
    maxima: dict[int, float]

    @property
    def title(self) -> str:
        return self.sheet.cell(self.sheet.top, self.column)

    def match(self, submissions: Sequence[Submission]) -> list[int | None]:
        """The row of each submission, where there is no doubt about it."""
        if other := next((s for s in submissions if s.platform not in ("", self.platform)), None):
            raise self.sheet.error(f"it is {self.platform}'s, but the work is {other.platform}'s.")
        by_id = {user: [row] for row, user in self.ids.items()}
        by_name = defaultdict(list)
        for row in self.ids:
            for name in self._identities(row):
                by_name[name].append(row)
        found = [by_id.get(s.id, []) if s.platform else by_name[fold(s.id)] for s in submissions]
        claims = Counter(rows[0] for rows in found if len(rows) == 1)
        matches = [rows[0] if len(rows) == 1 and claims[rows[0]] == 1 else None for rows in found]
        if all(row is None for row in matches):
            problem = "no student in it matches a submission. Is it the right sheet?"
            raise self.sheet.error(problem + self.sheet.encoding_advice)
        return matches

    def fill(self, grades: Sequence[tuple[str, int | None, float | None]]) -> dict[str, list[str]]:
        """Enters each (student, row, share of full marks). Returns who needs a word, by why."""
        notices = defaultdict(list)
        mark = self._decimal_mark()
        for student, row, share in grades:
            if row is None:
                notices["Not entered, as no single row matches"].append(student)
            elif share is None:
                notices["Left as it was, after a grader fault"].append(student)
            elif fold(old := self.sheet.cell(row, self.column)) in ("ex", "excused"):
                notices["Left as excused"].append(student)
            else:
                score = round(share * self.maxima[row], 2)
                score -= 0.01 * (score > self.maxima[row])  # Moodle drops such a grade unseen.
                new = figure(score).replace(".", mark)
                if old and number(old) != number(new):
                    notices["An earlier score was replaced"].append(f"{student} ({old} to {new})")
                cells = self.sheet.rows[row]
                cells += [""] * (self.column + 1 - len(cells))
                cells[self.column] = new
        for row in sorted(self.ids.keys() - {row for _, row, _ in grades}):
            notices["Left as it was, with no submission"].append(self.names[row])
        return notices

    def _identities(self, row: int) -> set[str]:
        """What a student's own folder may be called."""
        cells = zip(self.sheet.header, map(fold, self.sheet.rows[row]), strict=False)
        names = {cell for title, cell in cells if title in IDENTITIES or "mail" in title}
        return names | {name.partition("@")[0] for name in names} | {fold(self.names[row])}

    def _decimal_mark(self) -> str:
        cells = [cell.strip() for row in self.sheet.rows for cell in row[self.column :]]
        marks = Counter(m[1] for cell in cells if (m := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return marks.most_common()[0][0] if marks else "," if self.sheet.separator == ";" else "."


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    sheet = read_sheet(path)
    is_canvas = "id" in sheet.header and {"student", "section", "sis login id"} & set(sheet.header)
    book = _canvas(sheet, column) if is_canvas else _moodle(sheet, column)
    seen = set()
    for row, user in book.ids.items():
        if user in seen:
            raise sheet.error(f"an earlier row has the same id, {user}.", row)
        if not book.maxima[row]:
            where = row if book.platform == "Moodle" else None
            raise sheet.error(f'"{book.title}" has no maximum such as 10 to scale to.', where)
        seen.add(user)
    return book


def _canvas(sheet: Sheet, wanted: str | None) -> Gradebook:
    user = sheet.header.index("id")
    points = next((r for r in sheet.body if "points possible" in fold(" ".join(sheet.rows[r]))), 0)
    if not points:
        raise sheet.error('the row "Points Possible" is missing. Export it again, in English.')
    assignments = [
        c
        for c, title in enumerate(sheet.header)
        if re.search(r"\(\d+\)$", title) or re.match(r"\d", sheet.cell(points, c))
        if sheet.cell(points, c) != "(read only)"
    ]
    column = _pick(sheet, assignments, wanted)
    rows = [r for r in sheet.body if sheet.cell(r, user) and r != points]
    ids = {row: re.sub(r"[.,]00?$", "", sheet.cell(row, user)) for row in rows}
    name = sheet.header.index("student") if "student" in sheet.header else 0
    names = {row: sheet.cell(row, name) for row in ids}
    maximum = number(sheet.cell(points, column)) or 0
    return Gradebook("Canvas", sheet, column, ids, names, dict.fromkeys(ids, maximum))


def _moodle(sheet: Sheet, wanted: str | None) -> Gradebook:
    header = sheet.header
    user = header.index("identifier") if "identifier" in header else 0
    ids = {r: found[1] for r in sheet.body if (found := PARTICIPANT.fullmatch(sheet.cell(r, user)))}
    if not ids:
        raise sheet.error("it has no students as in a Canvas export or a Moodle grading worksheet.")
    if "grade" in header and "maximum grade" in header:
        limits = {header.index("grade"): header.index("maximum grade")}
    else:  # In any language the grade stands before its maximum, which is one number throughout.
        cells = [{sheet.cell(row, c) for row in ids} for c in range(len(header))]
        limits = {
            c: c + 1
            for c in range(1, len(header) - 1)
            if len(cells[c + 1]) == 1 and number(min(cells[c + 1]))
            if all(number(cell) is not None for cell in cells[c] if cell)
        }
    column = _pick(sheet, list(limits), wanted)
    name = header.index("full name") if "full name" in header else user + 1
    names = {row: sheet.cell(row, name) for row in ids}
    maxima = {row: number(sheet.cell(row, limits[column])) or 0 for row in ids}
    return Gradebook("Moodle", sheet, column, ids, names, maxima)


def _pick(sheet: Sheet, columns: list[int], wanted: str | None) -> int:
    """The only column, or the only one called `wanted`: "Lab 1 (123)", "Lab 1" or "123"."""
    if not columns:
        raise sheet.error("no column has a maximum in points, so there is none to fill.")
    choices = "".join(f"\n  {sheet.cell(sheet.top, column)}" for column in columns)
    if wanted is not None:
        names = {c: re.split(r" ?\((\d+)\)$", sheet.header[c]) for c in columns}
        columns = [c for c in columns if fold(wanted) in [sheet.header[c], *names[c][:2]]]
    if len(columns) != 1:
        problem = "several columns fit" if columns else f'no assignment is called "{wanted}"'
        raise sheet.error(f"{problem}. Name one of these with --column:{choices}")
    return columns[0]
