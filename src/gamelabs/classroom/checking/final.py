"""From what the checks gave to the final score: overrides, then lateness, then adjustments."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from gamelabs.classroom.checking.labs import doubts_on
from gamelabs.classroom.decisions.overrides import apply_overrides
from gamelabs.classroom.intake.finder import LabFile
from gamelabs.classroom.lateness import lateness
from gamelabs.classroom.remarks import Remark, count
from gamelabs.classroom.reports.results import page_path
from gamelabs.classroom.rows import Outcome, Row
from gamelabs.classroom.state import Final, Student, digest
from gamelabs.classroom.tables import figure
from gamelabs.classroom.times import Stamp
from gamelabs.course.saved import has_work
from gamelabs.judge.hidden import for_student, hidden_failures
from gamelabs.records import ExerciseResult, LabResult, total
from gamelabs.text import shorten


def settle(student: Student) -> Final:
    person, decided = student.person, student.decisions
    page = page_path(person.student, person.id)
    row = Row(person.student, person.id, page, [*student.remarks])
    row.name, row.section, row.team = person.name, person.section, person.team
    if fault := student.graded.fault:
        row.remarks.insert(0, Remark(f"Not graded, through a fault of the grader: {fault}", True))
        return Final(student, row, [])
    labs = [apply_overrides(lab, decided.overrides) for lab in student.graded.labs]
    row.adjustments = decided.adjustments
    row.hidden_failures = [
        (lab.name, e) for lab in student.graded.labs for e in hidden_failures(lab)
    ]
    for lab in labs:
        file, score = student.files.get(lab.name), lab.score
        if lab.file and (not file or has_work(file.text, lab.name)):
            row.handed_in.append(lab.name)
            stamp, extension = student.times.get(lab.name), decided.extensions.get(lab.name, "")
            if late := lateness(lab, stamp or Stamp(), extension):
                row.late.append(late)
                score -= late.points
        points = [each.points or 0 for each in decided.adjustments if each.lab == lab.name]
        row.scores[lab.name] = max(0.0, total([score, *points]))
        row.exercises += [_outcome(lab, exercise, file) for exercise in lab.exercises]
    row.total = total(row.scores.values())
    row.remarks += _remarks(student, row)
    return Final(student, row, labs)


def without_hidden(student: Student) -> Student:
    """Return what the student's feedback is made from, unless hidden checks are to be shown."""
    graded = student.graded
    labs = [for_student(lab) for lab in graded.labs]
    withheld = {remark for lab in graded.labs for remark in doubts_on(lab)}
    withheld -= {remark for lab in labs for remark in doubts_on(lab)}
    remarks = [remark for remark in student.remarks if remark not in withheld]
    fault = graded.fault and "your instructor has the cause."  # It may quote a hidden check.
    return replace(student, remarks=remarks, graded=replace(graded, labs=labs, fault=fault))


def _outcome(lab: LabResult, exercise: ExerciseResult, file: LabFile | None) -> Outcome:
    if not (exercise.diagnosis and exercise.status == "failed"):
        return Outcome(lab.name, exercise.name, exercise.status)
    lines = file.text.split("\n")[exercise.line - 1 :] if file and exercise.line else []
    texts = exercise.diagnosis, exercise.hint, shorten(exercise.message, 400)
    code = shorten(lines[0].strip(), 200) if lines else ""
    return Outcome(lab.name, exercise.name, exercise.status, *texts, exercise.line, code)


def _remarks(student: Student, row: Row) -> Iterator[Remark]:
    if overrides := student.decisions.overrides:
        yield Remark(f"{count(len(overrides), 'score')} set by the instructor.")
    for override in overrides:
        if override.made_for not in ("", digest(student.files.get(override.lab))):
            text = f"The override of {override.exercise} was made before {override.lab} changed."
            yield Remark(f"{text} It still counts.", doubt=True)
    for late in row.late:
        if late.days:
            text = f"{late.lab} was {count(late.days, 'day')} late"
            yield Remark(f"{text}, and loses {figure(late.points)}.")
    for each, times in Counter(row.adjustments).items():
        if each.points and times > 1:
            text = f"The same adjustment of {each.points:+g} for {each.lab} counts {times} times."
            yield Remark(text, doubt=True)
    if change := total(each.points or 0 for each in row.adjustments):
        yield Remark(f"Adjusted by {change:+g}.")
