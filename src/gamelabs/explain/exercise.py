"""From the attempt that counts to an exercise's result, with feedback on each failure."""

import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from gamelabs.explain import mistakes
from gamelabs.explain.causes import Diagnoses, find_causes
from gamelabs.explain.declared import named_by_suite
from gamelabs.explain.diagnosis import Diagnosis, as_feedback
from gamelabs.explain.edits.search import EditSearch
from gamelabs.explain.evidence.failed_call import FailedCall
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.rules.definitions import wrong_definition
from gamelabs.grading.records import Attempt, CheckScore
from gamelabs.grading.runner import Runner
from gamelabs.grading.score import is_unwritten
from gamelabs.lab_spec import ExerciseSpec, ItemId
from gamelabs.results import CheckResult, ExerciseResult, Feedback, Mistake, Status
from gamelabs.text import TERMINAL_CODES, printable, shorten

NOT_TRIED = Feedback(message="Not tried until the checks before it pass.")
PRINTED_CHARACTERS = 1500
SHOWN_FRAMES = 6


@dataclass(frozen=True)
class ExplainedExercise:
    result: ExerciseResult
    feedback: Mapping[ItemId, Feedback]  # For each item that has not passed.
    failed_calls: Mapping[str, FailedCall]  # By check, the most telling first.
    untried: Collection[str] = ()  # The checks that earlier failures have ruled out.


def explain_exercise(
    runner: Runner, attempt: Attempt, search: EditSearch | None
) -> ExplainedExercise:
    """Word an attempt. Without a `search`, no call is traced and no edit is tried."""
    exercise = attempt.exercise
    if attempt.was_fatal:
        message = f"{exercise.name} ran past a limit or crashed Python, and had to be stopped."
        why = as_feedback(Diagnosis(mistakes.ENDLESS_LOOP, message=message))
        return unchecked(exercise, "failed", why)
    if not attempt.score and (found := _nothing_to_check(attempt)):
        status, why = found
        feedback = dict.fromkeys(exercise.items, why)
        return ExplainedExercise(_result(attempt, status, feedback), feedback, {})

    named = named_by_suite(runner, attempt)
    failed = {each.item: FailedCall(runner, attempt, each) for each in attempt.failures}
    failures = [_evidence(each, named[item]) for item, each in failed.items()]
    diagnoses = _causes(failures, search)
    ran = {each.item for each in attempt.items}
    feedback = {each.failure.item: _feedback(each, found) for each, found in diagnoses.items()}
    feedback |= {item: NOT_TRIED for item in exercise.items if item not in ran}
    check_of = {item: check.name for check in exercise.checks for item in check.items}
    calls = dict[str, FailedCall]()
    for each in diagnoses:
        calls.setdefault(check_of[each.failure.item], failed[each.failure.item])
    result = _result(attempt, "passed" if attempt.passed else "failed", feedback)
    result = replace(result, stand_ins=[*attempt.stand_ins_used])
    untried = [check.spec.name for check in attempt.checks if not check.items]
    return ExplainedExercise(result, feedback, calls, untried)


def _evidence(failed: FailedCall, named: Mistake | None) -> Evidence:
    return Evidence(failed.failure, failed.attempt, lambda: failed.short_trace, named)


def _causes(failures: list[Evidence], search: EditSearch | None) -> Diagnoses:
    """Diagnose the failures. A fault in a rule must cost only the hint, and never the grade."""
    try:
        return find_causes(failures, search)
    except Exception as error:
        warnings.warn(f"gamelabs could not work out a hint: {error!r}", stacklevel=1)
        return {each: Diagnosis(each.named_by_suite) for each in failures}


def unchecked(exercise: ExerciseSpec, status: Status, why: Feedback) -> ExplainedExercise:
    """Return an exercise of which no check was run."""
    result = ExerciseResult(
        name=exercise.name, status=status, score=0, max_score=exercise.points, **vars(why)
    )
    return ExplainedExercise(result, dict.fromkeys(exercise.items, why), {})


def _nothing_to_check(attempt: Attempt) -> tuple[Status, Feedback] | None:
    """Return what to say in place of the checks, if the exercise is missing or not started."""
    exercise, load = attempt.exercise, attempt.load
    if exercise.is_definition and (diagnosis := wrong_definition(load, exercise.name)):
        return "failed", as_feedback(diagnosis)
    if not is_unwritten(attempt):
        return None
    names = [exercise.name] if exercise.is_definition else load.spec.definitions
    stub = next(filter(None, map(load.source.definition, names)), None)
    message = f"{exercise.name} is not started. Its docstring says what to write."
    return "not_started", as_feedback(Diagnosis(None, stub.lineno if stub else None), message)


def _feedback(evidence: Evidence, diagnosis: Diagnosis) -> Feedback:
    if diagnosis.stands_alone:
        return as_feedback(diagnosis)
    traceback = [
        printable(shorten(f"line {line}, in {name}: {evidence.source.line(line)}", 200))
        for line, name in evidence.frames[-SHOWN_FRAMES:]
    ]
    placed = replace(diagnosis, line=diagnosis.line or evidence.line)
    worded = as_feedback(placed, evidence.failure.message)
    return replace(worded, traceback=traceback, printed=_excerpt(evidence.failure.printed))


def _excerpt(printed: str) -> str:
    """Return the start of what was printed. Where endless output stops is chance."""
    start = TERMINAL_CODES.sub("", printed[: 2 * PRINTED_CHARACTERS])
    text = printable(start.replace("\r\n", "\n"))
    return text if len(text) <= PRINTED_CHARACTERS else f"{text[:PRINTED_CHARACTERS]} ..."


def _result(
    attempt: Attempt, status: Status, feedback: Mapping[ItemId, Feedback]
) -> ExerciseResult:
    """Sum up the checks. The exercise gets the first of the `feedback`."""
    exercise, checks = attempt.exercise, [_check_result(c, feedback) for c in attempt.checks]
    first = next(iter(feedback), None)
    pairs = zip(attempt.checks, checks, strict=True)
    if failed := next((result for check, result in pairs if first in check.spec.items), None):
        hint = f"What is checked here: {failed.description} Follow your code for this case."
        if status == "not_started":
            hint = next(iter(exercise.hints), "")
        why = replace(failed.feedback(), hint=failed.hint or hint)
    else:
        why = Feedback(printed=next((check.printed for check in checks if check.printed), ""))
    return ExerciseResult(
        name=exercise.name,
        status=status,
        score=attempt.score,
        max_score=exercise.points,
        checks=checks,
        **vars(why),
    )


def _check_result(check: CheckScore, feedback: Mapping[ItemId, Feedback]) -> CheckResult:
    spec = check.spec
    printed = next((item.printed for item in check.items if item.printed), "")
    failures = (each for item, each in feedback.items() if item in spec.items)
    why = next(failures, None) or Feedback(printed=_excerpt(printed))
    return CheckResult(
        name=spec.name,
        description=spec.description,
        score=check.score,
        max_score=spec.points,
        **vars(why),
    )
