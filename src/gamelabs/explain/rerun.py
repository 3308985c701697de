"""Running tests again once the scores are final. Every hint that needs student code comes here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from gamelabs.errors import GraderFault
from gamelabs.grading.runner import ItemRun, Runner
from gamelabs.lab_spec import ItemId
from gamelabs.remote.trace_target import TraceTarget
from gamelabs.sandbox.student_process import Unloadable, Variant

T = TypeVar("T")


def rerun(
    runner: Runner, variant: Variant, items: Sequence[ItemId], target: TraceTarget | None = None
) -> Iterator[ItemRun]:
    """Run these items in turn, on a fresh load. `target` is a call of the last item, to trace."""
    runner.start_afresh([*items])
    for item in items:
        if target is None or item != items[-1]:
            yield runner.run(item, variant)
        else:
            with suppress(GraderFault):  # The test was not written to be broken off.
                yield runner.run(item, variant, target)


def for_a_hint(runner: Runner, work: Callable[[], T]) -> T | None:
    """Return what `work` gives, or None if it cannot be done. Then only a hint is lost."""
    with suppress(GraderFault, Unloadable, OSError):
        return runner.retrying(work)
    return None
