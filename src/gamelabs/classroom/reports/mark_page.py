"""The page for marking by hand: one file that holds the class, and saves an adjustments sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from gamelabs.classroom.names import alphabetical
from gamelabs.classroom.records import LISTED_LINES, Grade, RunSettings
from gamelabs.classroom.reports.pages import render
from gamelabs.classroom.reports.sections import split_sections
from gamelabs.classroom.roster.students import AND
from gamelabs.classroom.schema import Decision, LabFile, Sheet, version_of
from gamelabs.classroom.tables import figure
from gamelabs.results import Feedback, LabResult
from gamelabs.text import printable, shorten

MAX_LINE_LENGTH = 2000
SCRIPT_FOLDER = Path(__file__).parent / "templates" / "mark"
# Each comes after those that it imports.
SCRIPTS = "dom data storage rows sheet progress comments criteria work steps notices start main"

Json = dict[str, object]


class TextTable:
    """A table that numbers each distinct text, since many students share lines and findings."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)

    def add(self, text: str) -> int:
        return self.numbers[text]

    def add_lines(self, code: str) -> list[int]:
        lines = code.rstrip().split("\n")
        if len(lines) > LISTED_LINES:
            lines[LISTED_LINES:] = [f"... Only the first {LISTED_LINES:,} lines are shown."]
        return [self.numbers[line] for line in lines]

    def texts(self) -> list[str]:
        return [printable(shorten(text, MAX_LINE_LENGTH)) for text in self.numbers]


def write_mark_page(
    folder: Path, run: RunSettings, grades: Sequence[Grade], sheets: Sequence[Sheet]
) -> None:
    """Write mark.html. `sheets` are the adjustments sheets in force, with all their rows."""
    grades = sorted(grades, key=lambda grade: alphabetical(grade.person.called))
    table = TextTable()
    labs = [_lab(name, run, table) for name in run.labs]
    groups = _groups(grades)
    students = list(_students(run, groups, table))
    data = {
        "seed": str(run.seed),  # JavaScript would round a large one.
        "labs": labs,
        "students": students,
        "sheets": _sheets(sheets, groups),
        "texts": table.texts(),
    }
    data_json = htmlsafe_json_dumps(data, separators=(",", ":"))
    page = render("mark", run=run, data_json=data_json, script=_script())
    (folder / "mark.html").write_bytes(page.encode())


def _script() -> Markup:
    """Return the modules joined into one, since a page that is copied alone can import nothing."""
    modules = [(SCRIPT_FOLDER / f"{name}.js").read_text("utf-8") for name in SCRIPTS.split()]
    return Markup(re.sub(r"(?m)^import [^;]*;\n", "", "\n".join(modules)))


def _lab(name: str, run: RunSettings, table: TextTable) -> Json:
    criteria = run.manual.get(name, {})
    return {
        "name": name,
        "criteria": [{"name": criterion, "max": most} for criterion, most in criteria.items()],
        "given": table.add_lines("\n".join(run.course.every_stub(name))),
    }


def _groups(grades: Sequence[Grade]) -> list[list[Grade]]:
    """Return what is marked as one: a student, or the members of a team who have the same files."""
    groups = defaultdict(list)
    for grade in grades:
        versions = frozenset((lab, file.version) for lab, file in grade.files.items())
        groups[grade.person.team or grade, versions].append(grade)
    return [*groups.values()]


def _name(members: Sequence[Grade]) -> str:
    """Return the group's name in a sheet: its members' ids, which outlast changes of team."""
    return AND.join(sorted(grade.person.id for grade in members))


def _students(run: RunSettings, groups: list[list[Grade]], table: TextTable) -> Iterator[Json]:
    sections = split_sections(grade.person.section for members in groups for grade in members)
    for members in groups:
        people = [grade.person for grade in members]
        label = ", ".join(person.label for person in people)
        yield {
            "name": _name(members),
            "label": printable(f"{people[0].team}: {label}" if people[1:] else label),
            "ids": [person.id for person in people],
            "sections": sorted({printable(s) for p in people for s in sections[p.section]}),
            "work": [_work(lab, members, table) for lab in run.labs],
        }


def _work(lab: str, members: list[Grade], table: TextTable) -> Json:
    grade = members[0]
    file = grade.files.get(lab)
    result = next((result for result in grade.labs if result.name == lab), None)
    remarks = [
        r.text
        for member in members
        for r in member.remarks
        if r.lab == lab or (r.doubt and not r.lab)
    ]
    if result:
        remarks += [*result.notes, *result.doubts]
    return {
        "version": version_of(file),
        "handedIn": lab in grade.handed_in,
        "files": _files(file, table) if file else [],
        "score": f"{figure(result.score)} of {figure(result.max_score)}" if result else "",
        "findings": list(_findings(result, table)) if result else [],
        "remarks": [table.add(text) for text in dict.fromkeys(remarks)],
    }


def _files(file: LabFile, table: TextTable) -> list[Json]:
    """Return the lab's own file, and then its modules."""
    files = [(file.name, file.text), *file.modules.items()]
    return [{"name": printable(name), "lines": table.add_lines(text)} for name, text in files]


def _findings(result: LabResult, table: TextTable) -> Iterator[tuple[int, int, int, int]]:
    """Yield the title, message, hint and line of each error and each exercise not passed."""

    def finding(title: str, feedback: Feedback) -> tuple[int, int, int, int]:
        message, hint = table.add(feedback.message), table.add(feedback.hint)
        return table.add(title), message, hint, feedback.line or 0

    for error in result.errors:
        yield finding("Error", error)
    errors = {error.message for error in result.errors}
    for exercise in result.exercises:
        title = f"{exercise.name}: {figure(exercise.score)} of {figure(exercise.max_score)}"
        if exercise.status == "not_started":
            yield finding(f"{exercise.name}: not started", Feedback())
        elif exercise.status == "failed":
            yield finding(title, Feedback() if exercise.message in errors else exercise)


def _sheets(sheets: Sequence[Sheet], groups: list[list[Grade]]) -> list[Json]:
    """Return the sheets, with each row under the name of a whole group, or else of each student."""
    names = defaultdict(list)  # By identity, since rows that say the same about two are equal.
    for members in groups:
        counts = Counter(id(row) for grade in members for row in grade.adjustments)
        for grade in members:
            for row in map(id, grade.adjustments):
                names[row].append(_name(members if counts[row] == len(members) else [grade]))
    return [
        {
            "name": sheet.name,
            "rows": [
                _row(row, name)
                for row in sheet.decisions
                for name in dict.fromkeys(names[id(row)] or [row.student])
            ],
        }
        for sheet in sheets
    ]


def _row(row: Decision, student: str) -> Json:
    return {
        "student": student,
        "lab": row.lab,
        "points": "" if row.points is None else figure(row.points),
        "comment": row.comment,
        "line": row.line,
        "criterion": row.criterion,
        "version": row.made_for,
    }
