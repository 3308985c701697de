"""Making one attempt at one exercise: running its checks, and freezing what they found."""

from collections.abc import Mapping
from typing import Any

from gamelabs.grading.records import Attempt, CheckScore, FailureRecord, ItemResult
from gamelabs.grading.runner import ItemRun, Runner
from gamelabs.grading.variants import Remedy
from gamelabs.lab_spec import CheckSpec, ExerciseSpec
from gamelabs.progress import Step
from gamelabs.results import Mistake
from gamelabs.text import tell_emoji_apart
from gamelabs.wire.messages import PostMortem


def make_attempt(
    runner: Runner,
    exercise: ExerciseSpec,
    stand_ins: Mapping[str, Any],
    remedy: Remedy,
    *,
    every_item: bool,
) -> Attempt:
    """Run an exercise's checks. A check ends at its first failure, unless `every_item` is set."""
    variant, step, process = (
        remedy.variant(stand_ins),
        Step("exercise", exercise.name),
        runner.process,
    )
    if step in runner.progress.fatal:
        unrun = tuple(CheckScore(check, ()) for check in exercise.checks)
        return Attempt(exercise, variant, process.report, unrun, remedy.leftovers, was_fatal=True)
    runner.start_afresh(exercise.items)
    runner.module.stand_in_log.begin_attempt(exercise.name)
    checks, was_killed = list[CheckScore](), False
    for check in exercise.checks:
        runner.progress.report(step)
        results = []
        for item in () if was_killed or _is_held_back(check, checks) else check.items:
            results.append(result := _freeze(runner.run(item, variant)))
            problem = result.failure.problem if result.failure else None
            # Code that has to be killed takes seconds each time, so the rest is not tried.
            was_killed = bool(problem and problem.lost and result.overran)
            was_killed &= not runner.spec.same_process  # pytest would go on to the next test.
            if was_killed or (result.failure and not every_item):
                break
        checks.append(CheckScore(check, tuple(results)))
    used = runner.module.stand_in_log.used([*stand_ins], variant, process.program)
    return Attempt(
        exercise,
        variant,
        process.report,
        tuple(checks),
        remedy.leftovers,
        replaced=tuple(stand_ins),
        stand_ins_used=tuple(used),
    )


def _is_held_back(check: CheckSpec, earlier: list[CheckScore]) -> bool:
    """Whether every check that this one comes `after` has failed. One left out has not failed."""
    failed = {each.spec.name for each in earlier if not each.passed}
    return bool(check.after) and failed.issuperset(check.after)


def _freeze(run: ItemRun) -> ItemResult:
    caller = run.caller
    return ItemResult(
        item=run.item,
        failure=_failure_record(run),
        calls=tuple(caller.calls),
        printed=caller.printed,
        overran=any(call.problem and call.problem.runaway for call in caller.stopped),
        ran_script="run" in caller.operations,
        notes=tuple(caller.notes),
        doubts=tuple(caller.doubts),
    )


def failure_message(run: ItemRun) -> str:
    """Return the failure message of a run, or "" if it has passed."""
    reworded = run.caller.module.stand_in_log.reworded
    return tell_emoji_apart(reworded(run.failure.message)) if run.failure else ""


def _failure_record(run: ItemRun) -> FailureRecord | None:
    if (failure := run.failure) is None:
        return None
    call, caller = failure.call, run.caller
    reworded, makers = caller.module.stand_in_log.reworded, caller.module.call_log.makers
    subjects = call.subjects if call else frozenset()
    return FailureRecord(
        item=run.item,
        message=failure_message(run),
        call=call,
        expected=failure.expected,
        line=failure.line,
        printed=reworded(call.printed) if call else "",
        makers=tuple(entry.call.name for key, entry in makers.items() if key in subjects),
        post_mortem=caller.process.post_mortem(call.problem)
        if call and call.problem
        else PostMortem(),
        mistake=failure.mistakes if isinstance(failure.mistakes, Mistake) else None,
        has_mistake_function=callable(failure.mistakes),
        runaways=tuple(each for each in caller.stopped if each.problem and each.problem.runaway),
        load=caller.process.report,
    )
