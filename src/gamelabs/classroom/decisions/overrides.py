"""An instructor's own scores for single exercises, which outlast every regrade."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gamelabs import course
from gamelabs.classroom.decisions.rows import Scope
from gamelabs.classroom.roll.members import Member
from gamelabs.classroom.state import Override
from gamelabs.classroom.tables import figure, fold, number, read_table
from gamelabs.errors import UsageError
from gamelabs.records import LabResult

COLUMNS = ["student", "exercise", "score", "reason"]


def read_overrides(path: Path, scope: Scope) -> dict[Member, list[Override]]:
    sheet = read_table(path, COLUMNS)
    overrides: dict[Member, list[Override]] = defaultdict(list)
    for row in sheet.body:
        student, *cells = (sheet.get(row, title) for title in COLUMNS)
        with sheet.at(row):
            new = _override(*cells)
            for member in scope.whose(student) if new.lab in scope.labs else ():
                if any((o.lab, o.exercise) == (new.lab, new.exercise) for o in overrides[member]):
                    raise UsageError(f"an earlier row sets {new.exercise} for {student} too.")
                overrides[member].append(replace(new))
    return dict(overrides)


def check_still_possible(member: Member) -> None:
    """An override that an update keeps may be from before the exercises changed."""
    for old in member.decisions.overrides:
        try:
            _override(f"{old.lab}.{old.exercise}", figure(old.score), "")
        except UsageError as error:
            label = member.person.label
            raise UsageError(
                f"In the earlier override for {label}, {error} Give --overrides."
            ) from None


def apply_overrides(result: LabResult, overrides: Sequence[Override]) -> LabResult:
    """A copy with the instructor's scores. Each override notes the score that it replaces."""
    exercises = {exercise.name: exercise for exercise in result.exercises}
    for override in overrides:
        if override.lab == result.name and (old := exercises.get(override.exercise)):
            override.grader_score, is_full = old.score, override.score == old.max_score
            exercises[old.name] = replace(
                old, score=override.score, status="passed" if is_full else "failed"
            )
    return replace(result, exercises=[*exercises.values()])


def _override(name: str, cell: str, reason: str) -> Override:
    known = {
        (suite.name, title): exercise.points
        for suite in course.sound_suites()[0]
        for title, exercise in suite.all_exercises.items()
    }
    found = [(lab, e) for lab, e in known if fold(name) in (fold(e), fold(f"{lab}.{e}"))]
    if len(found) != 1:
        choices = ", ".join(f"{lab}.{exercise}" for lab, exercise in found or known)
        raise UsageError(f'the exercise "{name}" must be one of {choices}.')
    lab, exercise = found[0]
    score, most = number(cell), known[lab, exercise]
    if score is None or score > most:
        raise UsageError(f'the score "{cell}" must be a number from 0 to {figure(most)}.')
    if re.fullmatch(r"\d\d?", reason):
        raise UsageError(f'the reason is "{reason}". If the score is {cell}.{reason}, use a point.')
    return Override(lab, exercise, round(score, 2), reason)
