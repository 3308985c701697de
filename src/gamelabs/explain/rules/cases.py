"""A rule about what sets the calls that failed apart from those that passed."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.grading.records import Attempt
from gamelabs.remote.call import Call
from gamelabs.remote.values import show
from gamelabs.results import Mistake

ONLY_EMPTY = Mistake(
    "fails only on an empty sequence", "What should the answer be when there are no items?"
)
ONLY_ABSENT = Mistake(
    "fails only when the value is not there", "What should the answer be when no item matches?"
)
ENOUGH = 2  # At least this many calls of the other kind must have passed.
MOST_CALLS = 30  # The most passing calls that are looked at.
MOST_ITEMS = 100
COLLECTIONS = (list, tuple, set, dict)


def only_one_case(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect that only calls with no items fail, or only those whose value is not among them."""
    traced = evidence.traced_call if evidence.has_wrong_result else None
    run = traced.deciding_run if traced else None
    if not (traced and run and run.visits):
        return
    if traced.expected is None or traced.expected.kind == "error":
        return
    attempt, line = evidence.attempt, run.visits[-1].line
    failed = {_case(each.call) if each.call else "" for each in attempt.failures}
    passed = Counter(map(_case, islice(_right_calls(attempt), MOST_CALLS)))
    if failed == {"empty"} and passed.total() - passed["empty"] - passed[""] >= ENOUGH:
        fact = f"Calls with items were right. This one has none, and ends at line {line}."
        yield Diagnosis(ONLY_EMPTY, line, fact)
    is_whole = passed.total() < MOST_CALLS and not passed["absent"]
    if failed == {"absent"} and passed["present"] >= ENOUGH and is_whole:
        sought = next(arg for arg in traced.call.args if type(arg) not in COLLECTIONS)
        fact = f"Calls whose value is among the items were right. Here {show(sought)} is not."
        yield Diagnosis(ONLY_ABSENT, line, fact)


def _right_calls(attempt: Attempt) -> Iterator[Call]:
    """Yield each test's calls, up to the one that it failed on."""
    for item in attempt.items:
        for call in item.calls:
            if item.failure and call is item.failure.call:
                break
            yield call


def _case(call: Call) -> str:
    """Classify a call's arguments as "empty", "present", "absent" or "items".

    "present" and "absent" say whether one argument is among the items of the other. The result is
    "" if no argument is a collection or a string.
    """
    sized = [arg for arg in call.args if type(arg) in (*COLLECTIONS, str)]
    if not (sized and all(sized)):
        return "empty" if sized else ""
    collections = [arg for arg in sized if type(arg) in COLLECTIONS]
    values = [arg for arg in call.args if type(arg) in (int, float, str)]
    if len(call.args) != 2 or not (collections and values) or len(collections[0]) > MOST_ITEMS:
        return "items"
    return "present" if values[0] in _atoms(collections[0]) else "absent"


def _atoms(items: Any) -> list[Any]:
    """Return the numbers and strings in a collection, up to two levels deep.

    The student's objects are left out, since comparing them would run the student's `__eq__`.
    """
    parts = (part for item in items for part in (item if type(item) in COLLECTIONS else [item]))
    return [part for part in islice(parts, 10 * MOST_ITEMS) if type(part) in (int, float, str)]
