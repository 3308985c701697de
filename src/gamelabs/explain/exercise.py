"""From the attempt that counts to an exercise's result, with feedback on each failure."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from gamelabs.explain import mistakes
from gamelabs.explain.declared import named_by_suite
from gamelabs.explain.diagnosis import Diagnosis, as_feedback
from gamelabs.explain.edits.edit import Edit
from gamelabs.explain.edits.search import EditSearch, with_edit
from gamelabs.explain.evidence.failed_call import FailedCall
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.rule_list import diagnose
from gamelabs.explain.rules.definitions import wrong_definition
from gamelabs.grading.records import Attempt, CheckScore
from gamelabs.grading.runner import Runner
from gamelabs.grading.score import is_unwritten
from gamelabs.lab_spec import ExerciseSpec, ItemId
from gamelabs.results import CheckResult, ExerciseResult, Feedback, Status
from gamelabs.text import TERMINAL_CODES, printable, shorten

NOT_TRIED = Feedback(message="Not tried until the checks before it pass.")
PRINTED_CHARACTERS = 1500
SHOWN_FRAMES = 6


@dataclass(frozen=True)
class ExplainedExercise:
    result: ExerciseResult
    feedback: Mapping[ItemId, Feedback]  # For each item that has not passed.
    failed_calls: Mapping[str, FailedCall]  # By check. Empty if there is no code to check.
    untried: Collection[str] = ()  # The checks that earlier failures have ruled out.
    edit: Edit | None = None  # One that makes every check pass.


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
    evidence, calls = list[Evidence](), dict[str, FailedCall]()
    for check in attempt.checks:
        for failure in filter(None, (item.failure for item in check.items)):
            call, may_rerun = FailedCall(runner, attempt, failure), bool(search) and not evidence
            evidence.append(Evidence(call, named[failure.item], may_rerun))
            calls.setdefault(check.spec.name, call)
    diagnoses = [*map(diagnose, evidence)]
    edit = search.find(evidence[0], diagnoses[0]) if search and evidence else None
    if edit:
        diagnoses = [with_edit(each, edit) for each in diagnoses]

    ran = {each.item for each in attempt.items}
    feedback = {item: NOT_TRIED for item in exercise.items if item not in ran}
    for each, diagnosis in zip(evidence, diagnoses, strict=True):
        feedback[each.failure.item] = _feedback(each, diagnosis)
    result = _result(attempt, "passed" if attempt.passed else "failed", feedback)
    result = replace(result, stand_ins=[*attempt.stand_ins_used])
    untried = [check.spec.name for check in attempt.checks if not check.items]
    return ExplainedExercise(result, feedback, calls, untried, edit)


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
    worded = as_feedback(diagnosis, evidence.failure.message)
    return replace(worded, traceback=traceback, printed=_excerpt(evidence.failure.printed))


def _excerpt(printed: str) -> str:
    """Return the start of what was printed. Where endless output stops is chance."""
    start = TERMINAL_CODES.sub("", printed[: 2 * PRINTED_CHARACTERS])
    text = printable(start.replace("\r\n", "\n"))
    return text if len(text) <= PRINTED_CHARACTERS else f"{text[:PRINTED_CHARACTERS]} ..."


def _result(
    attempt: Attempt, status: Status, feedback: Mapping[ItemId, Feedback]
) -> ExerciseResult:
    """Sum up the checks. The exercise gets the feedback of the first that has failed."""
    exercise, checks = attempt.exercise, [_check_result(c, feedback) for c in attempt.checks]
    if failed := next((check for check in checks if not check.passed), None):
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
    failures = (feedback[item] for item in spec.items if item in feedback)
    why = next(failures, None) or Feedback(printed=_excerpt(printed))
    return CheckResult(
        name=spec.name,
        description=spec.description,
        score=check.score,
        max_score=spec.points,
        **vars(why),
    )
