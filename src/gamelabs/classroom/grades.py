"""Working out a grade: the checks, then overrides, marks, lateness and adjustments."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gamelabs.classroom.checking.labs import remarks_on
from gamelabs.classroom.lateness import capped, is_enforced, lateness
from gamelabs.classroom.newest_work import ChosenWork
from gamelabs.classroom.platforms.gradebook import Gradebook
from gamelabs.classroom.records import Grade, Lateness, Mark, RunSettings, UploadedScore
from gamelabs.classroom.roster.students import Student
from gamelabs.classroom.schema import Decision, Person, Remark, Result
from gamelabs.classroom.tables import figure
from gamelabs.course.settings import Settings
from gamelabs.results import LabResult, total
from gamelabs.text import counted, some

ONLY_IN_A_SHEET = "Named in the list of teams, with no submission of their own."


def work_out_grade(
    run: RunSettings, book: Gradebook | None, student: Student, work: ChosenWork, result: Result
) -> Grade:
    person = replace(student.person, team=student.team)
    grade = Grade(person, page_path(person), result, work.findings.files)
    grade.overrides = [each for each in student.decisions if each.exercise]
    grade.adjustments = [each for each in student.decisions if not (each.exercise or each.due)]
    grade.remarks = [*work.findings.remarks, *student.remarks, *_on_the_team(student)]
    if result.fault:
        fault = f"Not graded, through a fault of the grader: {result.fault}"
        grade.remarks.insert(0, Remark(fault, doubt=True))
        return grade
    for checked in result.labs:
        _add_lab(grade, _with_overrides(checked, grade.overrides), run, student, work)
    if not grade.unmarked:
        grade.total = total(score or 0 for score in grade.scores.values())
        if book and (row := student.row) and not book.why_not_entered(row):
            score = book.scale(row, grade.total / run.max_score)
            grade.uploaded = UploadedScore(book.name, score, row.maximum)
    grade.remarks += [
        *remarks_on(run.course, work.findings, result.labs),
        *_on_the_decisions(grade),
    ]
    grade.remarks = [*{remark.text: remark for remark in grade.remarks}.values()]
    return grade


def page_path(person: Person) -> str:
    """Return a path that every file system takes, and that is this student's at every regrade."""
    student, user = person.key
    name = student if student == user else f"{student}-{user}"
    if student == user and re.fullmatch(r"(?!(con|prn|aux|nul|(com|lpt)\d)$)[a-z0-9-]{1,50}", name):
        return f"feedback/{name}.html"
    digest = hashlib.sha256(f"{student}/{user}".encode()).hexdigest()[:8]
    words = "-".join(re.findall(r"\w+", name))
    return f"feedback/{words[:50]}_{digest}.html"


def _with_overrides(lab: LabResult, overrides: Sequence[Decision]) -> LabResult:
    scores = {each.exercise: each.points or 0 for each in overrides if each.lab == lab.name}
    exercises = []
    for each in lab.exercises:
        if (score := scores.get(each.name)) is not None:
            each = replace(
                each, score=score, status="passed" if score == each.max_score else "failed"
            )
        exercises.append(each)
    return replace(lab, exercises=exercises)


def _add_lab(
    grade: Grade, lab: LabResult, run: RunSettings, student: Student, work: ChosenWork
) -> None:
    version = work.versions.get(lab.name)
    is_file_lost = lab.file and not version  # A result of 0.1 is all that is left of it.
    if is_file_lost or (version and version.has_work):
        grade.handed_in.append(lab.name)
    rows = [each for each in grade.adjustments if each.lab == lab.name and each.points is not None]
    marks = []
    for criterion, most in run.manual.get(lab.name, {}).items():
        given = [row.points or 0 for row in rows if row.criterion == criterion]
        is_awaited = not given and lab.name in grade.handed_in
        marks.append(Mark(lab.name, criterion, None if is_awaited else total(given), most))
    is_marked = all(mark.points is not None for mark in marks)
    score = total([lab.score, *(mark.points or 0 for mark in marks)])
    if late := _lateness(run.course.settings, lab, student, work):
        grade.late.append(late := capped(late, score) if is_marked else late)
        score -= late.points
    score = total([score, *(row.points or 0 for row in rows if not row.criterion)])
    grade.labs.append(lab)
    grade.marks += marks
    grade.scores[lab.name] = max(0.0, score) if is_marked else None


def _lateness(
    settings: Settings, lab: LabResult, student: Student, work: ChosenWork
) -> Lateness | None:
    """Return the lab's lateness, or None. One partner's extension holds for the whole team."""
    version = work.versions.get(lab.name)
    if not (version and version.has_work and is_enforced(settings, lab.name)):
        return None
    rows = [row for partner in student.partners for row in partner.decisions]
    extensions = [row.due for row in rows if row.due and row.lab == lab.name]
    own_dates = [partner.person.due for partner in student.partners if partner.person.due]
    return lateness(settings, lab, version.first_copy, extensions, own_dates)


def _on_the_team(student: Student) -> Iterator[Remark]:
    if student.is_only_in_a_sheet:
        yield Remark(ONLY_IN_A_SHEET)
    if student.partners[1:]:
        names = some((partner.person.called for partner in student.partners), 8)
        yield Remark(f"Graded as a team: {names}.")
        # A platform gives a real group a number.
        if any(p.platform and p.id == p.student for w in student.team_work for p in w.people):
            yield Remark("Everyone who is in no group shares this submission.", doubt=True)


def _on_the_decisions(grade: Grade) -> Iterator[Remark]:
    if grade.overrides:
        yield Remark(f"{counted(len(grade.overrides), 'score')} set by the instructor.")
    for each in [*grade.overrides, *grade.adjustments]:
        yield from _doubts_on(each, grade)
    for late in grade.late:
        if late.days:
            text = f"{late.lab} was {counted(late.days, 'day')} late"
            yield Remark(f"{text}, and loses {figure(late.points)}.")
    extras = [each for each in grade.adjustments if each.points and not each.criterion]
    repeats = Counter((each.lab, each.points, each.line, each.comment) for each in extras)
    for (lab, points, *_), times in repeats.items():
        if times > 1:
            text = f"The same adjustment of {points:+g} for {lab} counts {times} times."
            yield Remark(text, doubt=True)
    if change := total(each.points or 0 for each in extras):
        yield Remark(f"Adjusted by {change:+g}.")
    if waiting := [f"{mark.criterion} in {mark.lab}" for mark in grade.unmarked]:
        yield Remark(f"Not yet marked: {', '.join(waiting)}.")


def _doubts_on(row: Decision, grade: Grade) -> Iterator[Remark]:
    if row.exercise:
        what = f"The override of {row.exercise}"
    elif row.line:
        what = f"The comment on line {row.line}"
    elif row.criterion:
        what = f"The mark for {row.criterion}"
    else:
        return
    if grade.is_outdated(row):
        counts = " It still counts." if row.points is not None else ""
        yield Remark(f"{what} may have been made before {row.lab} changed.{counts}", doubt=True)
    elif row.line and grade.line_of(row) is None:
        yield Remark(f"{what} is for a line that the {row.lab} file does not have.", doubt=True)
