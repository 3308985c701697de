"""The page for marking by hand: one file that holds the class, and saves an adjustments sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from gamelabs import course
from gamelabs.classroom.names import alphabetical
from gamelabs.classroom.records import LISTED_LINES, Grade, Run
from gamelabs.classroom.reports.pages import render
from gamelabs.classroom.reports.sections import split_sections
from gamelabs.classroom.schema import NO_FILE, Decision, LabFile, Sheet
from gamelabs.classroom.tables import figure, fold
from gamelabs.records import Feedback, LabResult
from gamelabs.text import printable, shorten

MAX_LINE_LENGTH = 2000
SCRIPT_FOLDER = Path(__file__).parent / "templates" / "mark"
# Each comes after those that it imports.
SCRIPTS = "dom data storage rows sheet progress comments criteria work steps notices start main"

Json = dict[str, object]


class TextTable:
    """Numbers each distinct text. Most lines and findings are the same for many students."""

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
    folder: Path, run: Run, grades: Sequence[Grade], sheets: Sequence[Sheet]
) -> None:
    """Write mark.html. `sheets` are the adjustments sheets in force, with all their rows."""
    grades = sorted(grades, key=lambda grade: alphabetical(grade.person.called))
    table = TextTable()
    labs = [_lab(name, run, table) for name in run.labs]
    students = list(_students(run, grades, table))
    data = {
        "seed": str(run.seed),  # JavaScript would round a large one.
        "labs": labs,
        "students": students,
        "sheets": _sheets(sheets, grades),
        "texts": table.texts(),
    }
    data_json = htmlsafe_json_dumps(data, separators=(",", ":"))
    page = render("mark", run=run, data_json=data_json, script=_script())
    (folder / "mark.html").write_bytes(page.encode())


def _script() -> Markup:
    """Return the modules joined into one, since a page that is copied alone can import nothing."""
    modules = [(SCRIPT_FOLDER / f"{name}.js").read_text("utf-8") for name in SCRIPTS.split()]
    return Markup(re.sub(r"(?m)^import [^;]*;\n", "", "\n".join(modules)))


def _lab(name: str, run: Run, table: TextTable) -> Json:
    criteria = run.manual.get(name, {})
    return {
        "name": name,
        "criteria": [{"name": criterion, "max": most} for criterion, most in criteria.items()],
        "given": table.add_lines("\n".join(course.every_stub(name))),
    }


def _students(run: Run, grades: Sequence[Grade], table: TextTable) -> Iterator[Json]:
    """Yield what is marked as one: a student, or a team whose members all have the same files."""
    sections = split_sections(grade.person.section for grade in grades)
    teams = _team_names(grades)
    for members in _groups(grades, teams):
        first, people = members[0], [grade.person for grade in members]
        name, label = first.person.id, first.person.label
        if len(members) > 1:
            name = first.person.team
            label = f"{name}: {', '.join(person.label for person in people)}"
        yield {
            "name": name,
            "label": printable(label),
            "team": first.person.team if first.person.team in teams else "",
            "ids": [person.id for person in people],
            "sections": sorted({printable(s) for p in people for s in sections[p.section]}),
            "work": [_work(lab, members, table) for lab in run.labs],
        }


def _team_names(grades: Sequence[Grade]) -> set[str]:
    """Return the names of the teams, but for any that a sheet could take for a student's id."""
    ids = {fold(grade.person.id) for grade in grades}
    return {team for grade in grades if (team := grade.person.team) and fold(team) not in ids}


def _groups(grades: Sequence[Grade], teams: set[str]) -> list[list[Grade]]:
    """Return the grades in groups that one row of a sheet can name."""
    sizes = Counter(grade.person.team for grade in grades)
    alike = defaultdict(list)
    for grade in grades:
        alike[grade.person.team, _versions(grade)].append(grade)
    groups = []
    for (team, _), members in alike.items():
        if team in teams and len(members) == sizes[team]:
            groups.append(members)
        else:
            groups += [[grade] for grade in members]
    positions = {grade: position for position, grade in enumerate(grades)}
    return sorted(groups, key=lambda members: positions[members[0]])


def _versions(grade: Grade) -> frozenset[tuple[str, str]]:
    return frozenset((lab, file.version) for lab, file in grade.files.items())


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
        "version": file.version if file else NO_FILE,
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


def _sheets(sheets: Sequence[Sheet], grades: Sequence[Grade]) -> list[Json]:
    """Return the sheets, with each student of the class called by their id or their team's name."""
    names = {}  # By identity, since rows that say the same about two students are equal.
    for grade in grades:
        person = grade.person
        for row in grade.adjustments:
            is_for_team = person.team and not row.person and fold(row.student) == fold(person.team)
            names[id(row)] = person.team if is_for_team or id(row) in names else person.id
    return [
        {
            "name": sheet.name,
            "rows": [_row(row, names.get(id(row)) or row.student) for row in sheet.decisions],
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
