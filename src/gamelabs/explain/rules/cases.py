"""What sets the calls that failed apart from those that passed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Any

from gamelabs.explain.rules.phrases import Diagnosis
from gamelabs.remote.call import Call, Failure
from gamelabs.remote.values import show
from gamelabs.results import Mistake

ONLY_EMPTY = Mistake(
    "fails only on an empty sequence", "What should the answer be when there are no items?"
)
ONLY_ABSENT = Mistake(
    "fails only when the value is not there", "What should the answer be when no item matches?"
)
ENOUGH = 2  # Calls that passed.
MOST_CALLS = 30  # That are looked at, since a right program has no use for this.
MOST_ITEMS = 100
COLLECTIONS = (list, tuple, set, dict)


class Cases:
    """Of one attempt at an exercise."""

    def __init__(self) -> None:
        self.passed: Counter[str] = Counter()
        self.failed: set[str] = set()

    def note(self, calls: Iterable[Call], failure: Failure | None) -> None:
        """The calls of one test."""
        if failure:
            self.failed.add(_case(failure.call) if failure.call else "")
            calls = takewhile(lambda call: call is not failure.call, calls)
        self.passed.update(map(_case, islice(calls, max(0, MOST_CALLS - self.passed.total()))))

    def causes(self, call: Call, line: int) -> Iterator[Diagnosis]:
        """`line` is where this failed call ended."""
        passed = self.passed
        if self.failed == {"empty"} and passed.total() - passed["empty"] - passed[""] >= ENOUGH:
            fact = f"Calls with items were right. This one has none, and ends at line {line}."
            yield Diagnosis(ONLY_EMPTY, line, fact)
        is_whole = passed.total() < MOST_CALLS and not passed["absent"]
        if self.failed == {"absent"} and passed["present"] >= ENOUGH and is_whole:
            sought = next(arg for arg in call.args if type(arg) not in COLLECTIONS)
            fact = f"Calls whose value is among the items were right. Here {show(sought)} is not."
            yield Diagnosis(ONLY_ABSENT, line, fact)


def _case(call: Call) -> str:
    """Whether it has no items, or else whether its one other argument is among them."""
    sized = [arg for arg in call.args if type(arg) in (*COLLECTIONS, str)]
    if not (sized and all(sized)):
        return "empty" if sized else ""
    collections = [arg for arg in sized if type(arg) in COLLECTIONS]
    values = [arg for arg in call.args if type(arg) in (int, float, str)]
    if len(call.args) != 2 or not (collections and values) or len(collections[0]) > MOST_ITEMS:
        return "items"
    return "present" if values[0] in _atoms(collections[0]) else "absent"


def _atoms(items: Any) -> list[Any]:
    """Two levels deep, and without any of the student's objects, whose `==` is their own."""
    parts = (part for item in items for part in (item if type(item) in COLLECTIONS else [item]))
    return [part for part in islice(parts, 10 * MOST_ITEMS) if type(part) in (int, float, str)]
