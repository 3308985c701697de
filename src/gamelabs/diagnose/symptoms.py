"""Looking for the mistakes that a suite has declared, after one of its checks has failed."""

import inspect
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from gamelabs.diagnose.place import suite_frames
from gamelabs.suite import Failure, Lab, Mistake
from gamelabs.suite.mistake import Diagnosis


def first_shown(
    diagnoses: Sequence[Diagnosis], where: Collection[str], failure: Failure, error: BaseException
) -> Mistake | None:
    """`where` has the names of the check and its exercise, and `error` is what the test raised."""
    problem = failure.call.problem if failure.call else None
    if failure.mistake or (problem and problem.kind not in ("error", "stopped")):
        return failure.mistake  # Calling a runaway again would only take as long again.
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
        # It may not be able to make sense of a value. Saying less is better than guessing.
        with suppress(Exception, SystemExit):
            if diagnosis.symptom(
                **{each.name: facts[each.name] for each in wanted if each.name in facts}
            ):
                return diagnosis.mistake
    return None
