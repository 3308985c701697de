"""The result of Check, as the page shows it."""

from dataclasses import asdict, replace
from typing import Any

from gamelabs.browser.browser_limits import DEPTH, SLOWER, limit_feedback, need_behind
from gamelabs.explain.exercise import ExplainedExercise
from gamelabs.explain.lab import MAY_BE_SLOW, ExplainedLab
from gamelabs.lab_spec import ExerciseSpec, LabSpec
from gamelabs.program.names import Names
from gamelabs.progress import Step
from gamelabs.render.feedback import parts, shown_feedback
from gamelabs.results import ExerciseResult, Feedback, next_step, total

SEE_ABOVE = "Mend the error that is shown above first."


def check_report(
    spec: LabSpec, names: Names, lab: ExplainedLab, too_deep: set[Step]
) -> dict[str, Any]:
    """Return the lab's result. Exercises that the browser cannot run are left out of its score."""
    result, shown, checked = lab.result, [], []
    for exercise in (each for each in spec.exercises if each.name in lab.exercises):
        explained = lab.exercises[exercise.name]
        if need := _unmet_need(explained, _steps_behind(exercise, names), too_deep):
            shown.append(_unchecked(exercise.name, need))
        else:
            shown.append(_checked(explained, result.errors))
            checked.append(explained.result)
    step = next_step([replace(result, exercises=checked)])
    deep_lines = tuple(f"line {each.name}:" for each in too_deep if each.kind == "line")
    is_slow = any(doubt.endswith(MAY_BE_SLOW) for doubt in result.doubts)
    notes = [note for note in result.notes if not note.startswith(deep_lines)]
    return {
        "score": total(each.score for each in checked),
        "max_score": total(each.max_score for each in checked),
        "exercises": shown,
        "errors": [*map(shown_feedback, result.errors)],
        "notes": [*notes, *result.doubts, *[SLOWER] * is_slow],
        "next": step and step[1].name,
    }


def _steps_behind(exercise: ExerciseSpec, names: Names) -> set[Step]:
    """Return the steps of grading that an exercise relies on, with the file's top-level lines."""
    used = names.reach([exercise.name] if exercise.is_definition else names.builders)
    lines = (each.line for name in used for each in names.builders.get(name, ()))
    return {
        Step("exercise", exercise.name),
        *(Step("check", ".".join(item.names)) for item in exercise.items),
        *(Step("line", line) for line in lines),
    }


def _unmet_need(explained: ExplainedExercise, steps: set[Step], too_deep: set[Step]) -> str:
    """Return what an exercise has failed for want of, if it is the browser that lacks it."""
    if steps & too_deep and explained.result.status == "failed":
        return DEPTH
    problems = []
    for failure in (each.failure for each in explained.failed_calls.values()):
        abandoned = failure.load.abandoned
        problems.append(failure.problem)
        problems += [abandoned[line] for line in abandoned if Step("line", line) in steps]
    return next(filter(None, map(need_behind, problems)), "")


def _unchecked(name: str, need: str) -> dict[str, Any]:
    why = limit_feedback(name, need)
    return {"name": name, "status": "unchecked", "checks": [], "parts": parts(why), **asdict(why)}


def _checked(explained: ExplainedExercise, errors: list[Feedback]) -> dict[str, Any]:
    shown = asdict(explained.result)
    shown["parts"] = parts(_told_once(explained.result, errors))
    for each in shown["checks"]:
        each["is_tried"] = each["name"] not in explained.untried
        each["has_steps"] = each["name"] in explained.failed_calls
    return shown


def _told_once(result: ExerciseResult, errors: list[Feedback]) -> Feedback:
    """Return an exercise's feedback, without any error that is shown at the top."""
    is_told = any(error.message in result.message for error in errors)
    return Feedback(message=SEE_ABOVE) if is_told else result
