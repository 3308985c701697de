"""Running the diagnoses that a suite declares.

They may call student code, and need the failed test's variables. So they run in a rerun of the
failed tests, once the scores are final.
"""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any

from gamelabs.explain.rerun import for_a_hint, rerun
from gamelabs.grading.assert_site import suite_frames
from gamelabs.grading.attempt import failure_message
from gamelabs.grading.records import Attempt, FailureRecord
from gamelabs.grading.runner import ItemRun, Runner
from gamelabs.lab_spec import ItemId
from gamelabs.progress import SUITE_RULES
from gamelabs.pytest_adapter.assemble import mistake_rules
from gamelabs.pytest_adapter.collect import Collected
from gamelabs.remote import active
from gamelabs.remote.call import Call, first_true
from gamelabs.remote.run_errors import is_language_error
from gamelabs.results import Mistake
from gamelabs.suite import Lab
from gamelabs.wire.messages import RunError


def named_by_suite(runner: Runner, attempt: Attempt) -> dict[ItemId, Mistake | None]:
    """Return the mistake that the suite sees in each of an attempt's failures."""
    named = {each.item: each.mistake for each in attempt.failures}
    waiting = {each.item: each for each in attempt.failures if _may_be_named(each)}
    if not waiting or SUITE_RULES in runner.progress.fatal:
        return named
    runner.progress.report(SUITE_RULES)

    def look(items: list[ItemId]) -> None:
        for run, find in _reruns(runner, attempt, items):
            if run.item in waiting and failure_message(run) == waiting[run.item].message:
                named[run.item] = find()
                if runner.process.machine_error:  # A diagnosis was cut short, so look again.
                    return
                del waiting[run.item]
            if not waiting:
                break

    for_a_hint(runner, partial(look, [*waiting]))
    if waiting:  # They fail in this way only after the tests before them.
        items = [each.item for each in attempt.items if each.item in waiting or not each.overran]
        for_a_hint(runner, partial(look, items))
    return named


def _reruns(
    runner: Runner, attempt: Attempt, items: list[ItemId]
) -> Iterator[tuple[ItemRun, Callable[[], Mistake | None]]]:
    """Run the items again, and yield each run with what looks for its mistake."""
    exercise = attempt.exercise
    where = {item: (c.name, exercise.name) for c in exercise.checks for item in c.items}
    if runner.spec.same_process:
        runner.start_afresh(items)
        for item in items:
            run = runner.run_there(item, attempt.variant, where[item])
            yield run, partial(_named, run)
    else:
        for run in rerun(runner, attempt.variant, items):
            yield run, partial(first_seen, runner.collected, run, where[run.item])


def _named(run: ItemRun) -> Mistake | None:
    mistake = run.failure.mistakes if run.failure else None
    return mistake if isinstance(mistake, Mistake) else None


def _may_be_named(failure: FailureRecord) -> bool:
    has_rules = failure.load.spec.has_mistake_rules
    return failure.has_mistake_function or (
        has_rules and _is_for_rules(failure.mistake, failure.problem)
    )


def _is_for_rules(mistake: Mistake | None, problem: RunError | None) -> bool:
    """Whether the declared rules get a say. Code that overran would only take as long again."""
    is_settled = problem and (problem.refusal or problem.kind not in ("error", "stopped"))
    return not (mistake or is_settled)


def first_seen(collected: Collected, run: ItemRun, where: Collection[str]) -> Mistake | None:
    """Return the first mistake whose symptom shows. `where` names the check and its exercise."""
    with active.running(run.caller):
        return _first_seen(collected, run, where)


def _first_seen(collected: Collected, run: ItemRun, where: Collection[str]) -> Mistake | None:
    assert run.failure
    if callable(run.failure.mistakes):
        with suppress(Exception, SystemExit):
            if mistake := first_true(run.failure.mistakes()):
                return mistake
    variables, call = _variables(run), run.failure.call
    is_for_rules = _is_for_rules(_named(run), call.problem if call else None)
    for rule in mistake_rules(collected) if is_for_rules else ():
        if rule.where and {*rule.where}.isdisjoint(where):
            continue
        wanted = inspect.signature(rule.symptom).parameters.values()
        if any(each.name not in variables and each.default is each.empty for each in wanted):
            continue
        given = {each.name: variables[each.name] for each in wanted if each.name in variables}
        if _shows(rule.symptom, given) and not _ignores_error(rule.symptom, given, call):
            return rule.mistake
    return None


def _variables(run: ItemRun) -> dict[str, Any]:
    """Return what a symptom may ask for: the test's variables, `lab` and `call`."""
    assert run.error
    assert run.failure
    variables: dict[str, Any] = {}
    for error in filter(None, (run.error, run.error.__cause__)):
        for frame, _ in suite_frames(error):
            variables |= frame.f_locals
    call = variables["call"] = run.failure.call
    variables["lab"] = Lab()
    if call and call.raised(RecursionError):  # Further calls would take as long, many times over.
        del variables["lab"]
    return variables


def _shows(symptom: Callable[..., object], given: dict[str, Any]) -> bool:
    # It may not be able to make sense of a value. Saying less is better than guessing.
    with suppress(Exception, SystemExit):
        return bool(symptom(**given))
    return False


def _ignores_error(
    symptom: Callable[..., object], given: dict[str, Any], call: Call | None
) -> bool:
    """Whether the call made a slip such as a NameError, and any other error would show the same."""
    if call is None or not is_language_error(call.problem):
        return False
    other = copy(call)
    other.problem = RunError("error", ["Exception", "BaseException"])
    return _shows(symptom, {name: other if it is call else it for name, it in given.items()})
