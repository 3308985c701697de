"""Running a failed test again, to trace the one call that it failed on."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, replace

from gamelabs import limits
from gamelabs.errors import GraderFault
from gamelabs.explain.edits.search import Lead
from gamelabs.grading.runner import Runner
from gamelabs.lab_spec import ExerciseSpec, ItemId
from gamelabs.remote.call import Call
from gamelabs.remote.call_log import Step
from gamelabs.remote.trace_target import TraceTarget
from gamelabs.sandbox.student_process import Unloadable
from gamelabs.text import printable, shorten
from gamelabs.traces import Trace, clean_up, repeating
from gamelabs.wire.messages import TraceOrder
from gamelabs.wire.plain import ATOMS

TOO_LONG = ("slow", "endless")  # It is the way to such a call that passes a limit.
UNLIKE = (
    "This time the call {}. So its result depends on something that changes from run to run, "
    "such as the clock."
)


@dataclass
class FailedCall:
    """What it takes to make a call again. Everything else follows from the seed."""

    runner: Runner
    exercise: ExerciseSpec
    lead: Lead

    @property
    def call(self) -> Call | None:
        return self.lead.failure.call

    @property
    def is_a_call(self) -> bool:
        """Not a look at a variable, nor a verdict on the file's text."""
        return isinstance(self.call, Step) or not (self.call is None or self.call.reading)

    def trace(self) -> Trace | None:
        """After the exercise's earlier tests, as in the check. None if it cannot be made again."""
        call = self.call
        if call is None:
            return None
        at_once = bool(call.problem and call.problem.lost)
        again = self._again(TraceOrder(limits.TRACE_STEPS, True, at_once), self._earlier())
        if again is None or again.call is None:
            return None
        trace = self._record(again)
        if self._ends_alike(again):
            return trace
        if at_once:  # One call of a batch took the process down, and it was not this one.
            return None
        is_changeable = isinstance(call, Step) and type(call.value) not in ATOMS
        unlike = UNLIKE.format(printable(again.call.outcome()))
        return trace if is_changeable else replace(trace, note=unlike)

    def short_trace(self, steps: int = limits.PAGE_STEPS) -> Trace | None:
        """For a page, and so cheap. The earlier tests are run only if the call depends on them."""
        if any(each.problem and each.problem.lost for each in self.lead.runaways):
            return None
        order = TraceOrder(steps, then_stop=True, at_once=False)
        with suppress(GraderFault, Unloadable, OSError):
            for earlier in ([], self._earlier())[: 1 + bool(self._earlier())]:
                if (again := self._again(order, earlier)) and self._ends_alike(again):
                    return self._record(again) if again.steps else None
        return None

    def _earlier(self) -> list[ItemId]:
        items = self.exercise.items
        return items[: items.index(self.lead.item)]

    def _again(self, order: TraceOrder, earlier: list[ItemId]) -> TraceTarget | None:
        call, runner = self.call, self.runner
        if call is None or call.index is None or (call.problem and call.problem.kind in TOO_LONG):
            return None
        endless = [each.index for each in self.lead.runaways if each.index and each is not call]
        trace_target = TraceTarget(call.index, order, endless)
        with self._afresh([*earlier, self.lead.item]):
            for item in earlier:
                runner.run(item, self.lead.variant)
            with suppress(GraderFault):  # The test was not written to be broken off.
                runner.run(self.lead.item, self.lead.variant, trace_target)
        is_same = trace_target.call and trace_target.call.written() == call.written()
        return trace_target if is_same else None

    @contextmanager
    def _afresh(self, items: list[ItemId]) -> Iterator[None]:
        runner, unread = self.runner, io.StringIO()
        with redirect_stdout(unread), redirect_stderr(unread):  # What the suite itself prints.
            runner.start_afresh(items)
            runner.submission.isolate()
            try:
                yield
            finally:
                runner.tear_down()

    def _ends_alike(self, again: TraceTarget) -> bool:
        assert self.call and again.call
        before, now = self.call.problem, again.call.problem
        if again.is_cut or (before and now and before.runaway and now.runaway):
            return True
        return self.call.outcome() == again.call.outcome()

    def _record(self, again: TraceTarget) -> Trace:
        assert self.call
        return replace(record(self.call, again), exercise=self.exercise.name)


def record(call: Call, trace_target: TraceTarget) -> Trace:
    folder, steps = trace_target.folder, trace_target.steps
    for step in steps:
        clean_up(step, folder)
    return Trace(
        call=printable(call.written().replace(folder, "")),
        outcome=printable(shorten(call.outcome().replace(folder, ""), 1000)),
        when=printable(call.when),
        cut=trace_target.is_cut,
        repeats=repeating(steps, call.problem),
        steps=steps,
    )
