"""Adding the hidden checks to a lab's result, and what a student may see of them."""

from collections.abc import Callable
from dataclasses import replace

from gamelabs.lab_spec import LabSpec
from gamelabs.results import HIDDEN, ExerciseResult, LabResult

NOT_SHOWN = "These checks are hidden, so their calls and values are not shown."


def with_hidden(
    result: LabResult, spec: LabSpec, grade: Callable[[LabSpec], LabResult]
) -> LabResult:
    """Grade the hidden checks, and return `result` with their exercises after its own.

    `result` is what `grade` gave for `spec`.
    """
    if spec.hidden is None:
        return result
    more = grade(spec.hidden)
    hidden = [replace(each, name=each.name + HIDDEN) for each in more.exercises if each.max_score]
    doubts = [*dict.fromkeys([*result.doubts, *more.doubts])]
    return replace(result, exercises=[*result.exercises, *hidden], doubts=doubts, hidden_points=0)


def for_student(result: LabResult) -> LabResult:
    """Return the result with nothing of its hidden checks but their descriptions and points.

    This takes back all that `with_hidden` adds. A doubt does not record which checks it
    came from, so none stays.
    """
    if not any(each.name.endswith(HIDDEN) for each in result.exercises):
        return result
    exercises = [_outline(e) if e.name.endswith(HIDDEN) else e for e in result.exercises]
    return replace(result, exercises=exercises, doubts=[])


def _outline(exercise: ExerciseResult) -> ExerciseResult:
    """Build a new result from what may be shown, so that any other field stays hidden."""
    checks = [f"{c.score:g} of {c.max_score:g}: {c.description}" for c in exercise.checks]
    return ExerciseResult(
        name=exercise.name,
        status=exercise.status,
        score=exercise.score,
        max_score=exercise.max_score,
        message="\n".join([NOT_SHOWN, *checks]),
    )


def hidden_failures(result: LabResult) -> list[ExerciseResult]:
    """Return the failed hidden exercises in full, for the instructor."""
    return [e for e in result.exercises if e.name.endswith(HIDDEN) and e.status == "failed"]
