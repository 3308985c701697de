"""A student's feedback as plain text, for a platform that cannot show their page."""

import textwrap
from collections.abc import Iterator

from gamelabs.classroom.records import Grade, RunSettings
from gamelabs.classroom.schema import Decision
from gamelabs.classroom.seeds import how_to_repeat
from gamelabs.classroom.tables import figure
from gamelabs.render.feedback import explanation
from gamelabs.results import Feedback, LabResult
from gamelabs.text import shorten


def summary(run: RunSettings, grade: Grade) -> str:
    """Return the score, all that people decided about it, and how to repeat its failures."""
    lines = [f"{figure(grade.total or 0)} out of {figure(run.max_score)}."]
    if scaled := scaled_in_words(run, grade):
        lines.append(scaled)
    for lab in grade.labs:
        decided = [line.strip() for line in _decided(grade, lab.name)]
        if decided or grade.labs[1:]:
            scores = f"{figure(lab.score)} of {figure(lab.max_score)}"
            lines += [f"{lab.name}: {scores} for the exercises.", *decided]
    lines += [remark.text for remark in grade.remarks]
    lines += filter(None, (how_to_repeat(lab, grade.result.seed) for lab in grade.labs))
    return "\n".join(lines)


def scaled_in_words(run: RunSettings, grade: Grade) -> str:
    """Return what the platform shows, or nothing if that is the same."""
    shown = grade.uploaded
    if not shown or (shown.score, shown.max_score) == (grade.total, run.max_score):
        return ""
    return f"In {shown.platform}, that is {figure(shown.score)} out of {figure(shown.max_score)}."


def _decided(grade: Grade, lab: str) -> Iterator[str]:
    for row in grade.overrides:
        if row.lab == lab:
            yield f"Your instructor set {row.exercise} to {figure(row.points or 0)}. {row.comment}"
    for mark in grade.marks:
        if mark.lab == lab:
            yield f"{mark.criterion}: {figure(mark.points or 0)} of {figure(mark.max_points)}."
    for late in grade.late:
        if late.lab == lab and late.handed_in:
            yield _with_points(-late.points, late.reason)
    for row in grade.adjustments:
        if row.lab == lab and (row.comment or not row.criterion):
            yield _with_points(None if row.criterion else row.points, _comment(grade, row))


def _comment(grade: Grade, row: Decision) -> str:
    if (code := grade.line_of(row)) is not None:
        return f"Line {row.line}, `{shorten(code.strip(), 120)}`: {row.comment}"
    if row.line:
        earlier = " of an earlier version" if grade.is_outdated(row) else ""
        return f"Line {row.line}{earlier}: {row.comment}"
    return f"On {row.criterion}: {row.comment}" if row.criterion else row.comment


def _with_points(points: float | None, words: str) -> str:
    return f"Points {points:+g}. {words}" if points else words


def details(grade: Grade) -> str:
    """Return every exercise's score, and why points were lost."""
    return "\n\n".join(part for lab in grade.labs if lab.file for part in _lab(lab))


def _lab(lab: LabResult) -> list[str]:
    parts = [f"Python cannot run {lab.file}.{_why(error)}" for error in lab.errors]
    for exercise in lab.exercises:
        is_told = exercise.status != "failed" or exercise.message == lab.error
        score = f"{exercise.name}: {figure(exercise.score)} of {figure(exercise.max_score)}"
        state = ", not started" if exercise.status == "not_started" else ""
        parts.append(f"{score}{state}.{'' if is_told else _why(exercise)}")
    return [*parts, *(f"Note: {note}" for note in lab.notes)]


def _why(feedback: Feedback) -> str:
    place = f" See line {feedback.line}." if feedback.line else ""
    return f"{place}\n{textwrap.indent(explanation(feedback), '    ')}".rstrip()
