"""Looking for the mistakes that a suite has declared, after one of its checks has failed."""

import inspect
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from gamelabs.explain.mistakes import WRONG_PARAMETERS
from gamelabs.explain.rules import general
from gamelabs.grading.assert_site import suite_frames
from gamelabs.remote.call import Call, Failure
from gamelabs.remote.run_errors import is_language_error
from gamelabs.remote.stand_in_log import REFUSED
from gamelabs.results import Mistake
from gamelabs.suite import Lab
from gamelabs.suite.declaration import MistakeRule
from gamelabs.wire.messages import RunError


def is_worth_diagnosing(failure: Failure) -> bool:
    """Whether the suite's diagnoses get a say. A runaway would only take as long again."""
    problem = failure.call.problem if failure.call else None
    is_settled = problem and (problem.refusal or problem.kind not in ("error", "stopped"))
    return not (failure.mistake or is_settled)


def first_shown(
    diagnoses: Sequence[MistakeRule], where: Collection[str], failure: Failure, error: BaseException
) -> Mistake | None:
    """`where` has the names of the check and its exercise, and `error` is what the test raised."""
    problem = failure.call.problem if failure.call else None
    if problem and problem.refusal and not failure.mistake:
        is_count = general.behind_problem(problem) is WRONG_PARAMETERS
        return WRONG_PARAMETERS if is_count else REFUSED
    if not is_worth_diagnosing(failure):
        return failure.mistake
    facts: dict[str, Any] = {}
    for each in filter(None, (error, error.__cause__)):
        for frame, _ in suite_frames(each):
            facts |= frame.f_locals
    facts |= {"lab": Lab(), "call": failure.call}
    if problem and problem.is_a("RecursionError"):  # So would this, many times over.
        del facts["lab"]
    for diagnosis in diagnoses:
        if diagnosis.where and {*diagnosis.where}.isdisjoint(where):
            continue
        wanted = inspect.signature(diagnosis.symptom).parameters.values()
        if any(each.name not in facts and each.default is each.empty for each in wanted):
            continue
        given = {each.name: facts[each.name] for each in wanted if each.name in facts}
        symptom = partial(diagnosis.symptom, **given)
        if _shows(symptom) and not _speaks_over_error(symptom, failure.call):
            return diagnosis.mistake
    return None


def _shows(symptom: Callable[[], object]) -> bool:
    # It may not be able to make sense of a value. Saying less is better than guessing.
    with suppress(Exception, SystemExit):
        return bool(symptom())
    return False


def _speaks_over_error(symptom: Callable[[], object], call: Call | None) -> bool:
    """A symptom that would show after any other exception is not about this one."""
    if call is None or not is_language_error(problem := call.problem):
        return False
    call.problem = RunError("error", ["Exception", "BaseException"])
    try:
        return _shows(symptom)
    finally:
        call.problem = problem
