"""The result of Check, as the page shows it."""

from dataclasses import asdict, replace
from typing import Any

from gamelabs.browser.browser_limits import DEPTH, SLOWER, limit_feedback, need_behind
from gamelabs.explain.exercise import ExplainedExercise
from gamelabs.explain.lab import MAY_BE_SLOW, ExplainedLab
from gamelabs.lab_spec import ExerciseSpec, LabSpec
from gamelabs.progress import Step
from gamelabs.render.feedback import parts, shown_feedback
from gamelabs.results import ExerciseResult, Feedback, next_step, total

SEE_ABOVE = "Mend the error that is shown above first."


def check_report(spec: LabSpec, lab: ExplainedLab, too_deep: list[Step]) -> dict[str, Any]:
    """Return the lab's result. Exercises that the browser cannot run are left out of its score."""
    result, shown, checked = lab.result, [], []
    for exercise in (each for each in spec.exercises if each.name in lab.exercises):
        explained = lab.exercises[exercise.name]
        if need := _unmet_need(exercise, explained, too_deep):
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


def _unmet_need(exercise: ExerciseSpec, explained: ExplainedExercise, too_deep: list[Step]) -> str:
    """Return what an exercise has failed for want of, if it is the browser that lacks it."""
    if explained.result.status != "failed":
        return ""
    steps = {Step("exercise", exercise.name), Step("line", explained.result.line or 0)}
    steps |= {Step("check", ".".join(item.names)) for item in exercise.items}
    if not steps.isdisjoint(too_deep):
        return DEPTH
    needs = (need_behind(each.failure.problem) for each in explained.failed_calls.values())
    return next(filter(None, needs), "")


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
