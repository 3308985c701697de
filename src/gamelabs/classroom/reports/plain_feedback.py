"""A student's feedback as plain text, for a platform that cannot show their page."""

import textwrap

from gamelabs.classroom.rows import Run
from gamelabs.classroom.seeds import how_to_repeat
from gamelabs.classroom.state import Final
from gamelabs.classroom.tables import figure
from gamelabs.diagnose.wording import explanation
from gamelabs.records import Feedback, LabResult


def summary(run: Run, final: Final) -> str:
    """The score, all that people decided about it, and how to repeat its failures."""
    row = final.row
    lines = [f"{figure(row.total or 0)} out of {figure(run.max_score)}."]
    for lab in final.labs:
        changes = [
            f"Your instructor set {o.exercise} to {figure(o.score)}. {o.reason}"
            for o in final.student.decisions.overrides
            if o.lab == lab.name
        ]
        changes += [
            _change(-e.points, e.reason) for e in row.late if e.lab == lab.name and e.handed_in
        ]
        changes += [_change(e.points, e.comment) for e in row.adjustments if e.lab == lab.name]
        if changes or final.labs[1:]:
            scores = f"{figure(lab.score)} of {figure(lab.max_score)}"
            lines += [f"{lab.name}: {scores} for the exercises.", *map(str.strip, changes)]
    lines += [remark.text for remark in final.student.remarks]
    lines += filter(None, (how_to_repeat(lab, final.student.graded.seed) for lab in final.labs))
    return "\n".join(lines)


def details(final: Final) -> str:
    """Every exercise's score, and why points were lost."""
    return "\n\n".join(part for lab in final.labs if lab.file for part in _lab(lab))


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


def _change(points: float | None, words: str) -> str:
    return f"Points {points:+g}. {words}" if points else words
