"""Repeats the call that a test failed on, to trace it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from gamelabs import limits
from gamelabs.explain.rerun import for_a_hint, rerun
from gamelabs.grading.records import Attempt, FailureRecord
from gamelabs.grading.runner import Runner
from gamelabs.lab_spec import ItemId
from gamelabs.progress import SEARCH
from gamelabs.remote import active
from gamelabs.remote.call import Call, Failure
from gamelabs.remote.requests import Calls
from gamelabs.remote.trace_target import TraceTarget
from gamelabs.text import printable, shorten
from gamelabs.traces import Trace, clean_up, repeating
from gamelabs.wire.messages import TraceOrder
from gamelabs.wire.plain import ATOMS

SHORT_TRACE = TraceOrder(300, with_snapshots=True)
TOO_LONG = ("slow", "endless")  # The test hit the limit on its way to such a call.
UNLIKE = (
    "This time the call {}. So its result depends on something that changes from run to run, "
    "such as the clock."
)


@dataclass(frozen=True, eq=False)
class FailedCall:
    """The call that a test failed on, and the means to make it again.

    The call is found again by its index in its test. Everything else follows from the seed.
    """

    runner: Runner
    attempt: Attempt
    failure: FailureRecord

    @property
    def is_a_call(self) -> bool:
        """Whether student code ran, and the test did not only read a variable or the source."""
        call = self.failure.call
        return call is not None and (call.is_live or not call.reading)

    def full_trace(self) -> Trace | None:
        """Trace the call after the exercise's earlier tests, just as the check made it."""
        if (call := self.failure.call) is None:
            return None
        at_once = bool(call.problem and call.problem.lost)
        order = TraceOrder(limits.TRACE_STEPS, at_once=at_once)
        again = self.runner.retrying(partial(self._again, call, order, self._earlier_items))
        if again is None or again.call is None:
            return None
        trace = replace(as_trace(call, again), exercise=self.attempt.exercise.name)
        if _ends_alike(call, again):
            return trace
        if at_once:  # One call of a batch took the process down, and it was not this one.
            return None
        is_changeable = call.is_live and type(call.value) not in ATOMS
        unlike = UNLIKE.format(printable(again.call.outcome()))
        return trace if is_changeable else replace(trace, note=unlike)

    @cached_property
    def short_trace(self) -> Trace | None:
        """A trace of the call's first steps. Earlier tests are rerun only if it needs them."""
        call = self.failure.call
        was_killed = any(each.problem and each.problem.lost for each in self.failure.runaways)
        if call is None or was_killed or not self.is_a_call:
            return None
        self.runner.progress.report(SEARCH)
        for earlier in ([], self._earlier_items) if self._earlier_items else ([],):
            again = for_a_hint(self.runner, partial(self._again, call, SHORT_TRACE, earlier))
            if again and _ends_alike(call, again):
                trace = replace(as_trace(call, again), exercise=self.attempt.exercise.name)
                return trace if trace.steps else None
        return None

    @property
    def _earlier_items(self) -> list[ItemId]:
        items = self.attempt.exercise.items
        return [] if self.runner.spec.same_process else items[: items.index(self.failure.item)]

    def _again(self, call: Call, order: TraceOrder, earlier: list[ItemId]) -> TraceTarget | None:
        """Rerun the `earlier` tests and the failed one. Return the trace if the call recurs."""
        if self.runner.spec.same_process:
            return self._by_itself(call, order)
        if call.index is None or (call.problem and call.problem.kind in TOO_LONG):
            return None
        endless = [each.index for each in self.failure.runaways if each.index and each is not call]
        target = TraceTarget(call.index, order, endless)
        list(rerun(self.runner, self.attempt.variant, [*earlier, self.failure.item], target))
        return target if target.call and target.call.written() == call.written() else None

    def _by_itself(self, call: Call, order: TraceOrder) -> TraceTarget | None:
        """Make the call without its test. Return the trace only if it ends as it did there."""
        if call.operation != "invoke":
            return None
        self.runner.start_afresh([])
        self.runner.process.choose(self.attempt.variant)
        caller = self.runner.test_caller("trace", target := TraceTarget((0, 0), order))
        with active.running(caller), suppress(Failure):
            caller.one(Calls("invoke", call.name, [call.args]))
        return target if target.call and _ends_alike(call, target) else None


def _ends_alike(call: Call, again: TraceTarget) -> bool:
    """Whether the repeated call ended like the original. A trace that was cut short counts."""
    assert again.call
    before, now = call.problem, again.call.problem
    if again.is_cut or (before and now and before.runaway and now.runaway):
        return True
    return call.outcome() == again.call.outcome()


def as_trace(call: Call, target: TraceTarget) -> Trace:
    folder, steps = target.folder, target.steps
    for step in steps:
        clean_up(step, folder)
    return Trace(
        call=printable(call.written().replace(folder, "")),
        outcome=printable(shorten(call.outcome().replace(folder, ""), 1000)),
        when=printable(call.when),
        cut=target.is_cut,
        repeats=repeating(steps, call.problem),
        steps=steps,
    )
