"""`TraceTarget` has one call of a test traced, and collects its steps."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from gamelabs.remote.call import Call, CallIndex, Failure
from gamelabs.wire.messages import TracedSteps, TraceOrder, TraceStep

CUT_SHORT = TraceOrder(80)  # Stops a call that is known to overrun, without the wait.
UNDOING = ("get", "set", "delete")  # What it takes to undo a patch.


class TraceTarget:
    """Picks out one call of a test to trace, and ends the test after that call.

    `plan` is called before each request of the test. `endless` are the test's earlier calls that
    overran, which are not waited for again.
    """

    def __init__(
        self, index: CallIndex, order: TraceOrder, endless: Collection[CallIndex] = ()
    ) -> None:
        self.index, self.order, self.endless = index, order, endless
        self.steps: list[TraceStep] = []
        self.is_cut = False  # The call had more steps than these.
        self.call: Call | None = None  # Once it has been made.
        self.folder = ""  # The scratch folder that it was made in.
        self._is_listening = False

    def plan(self, first: Call, count: int) -> tuple[int, TraceOrder | None]:
        """Return how many of `count` calls to make in the next request, and whether to trace it."""
        if self.call:
            return 1, self._after_the_call(first, self.call)
        assert first.index
        request, number = first.index
        ahead = [n - number for r, n in (self.index, *self.endless) if r == request and n >= number]
        if 0 not in ahead:
            return min([count, *ahead]), None
        self._is_listening = first.index == self.index
        return 1, self.order if self._is_listening else CUT_SHORT

    def _after_the_call(self, now: Call, traced: Call) -> TraceOrder | None:
        """Return the trace order for a call after the traced one, or end the test.

        Tracing goes on while a generator's items are drawn, since only then do its lines run.
        """
        is_drawing = now.operation in ("__iter__", "__next__") and now.target is traced.value
        if is_drawing and not self.is_cut:
            return replace(self.order, steps=self.order.steps - len(self.steps))
        if now.operation not in UNDOING:
            raise Failure("The trace is over.")
        return None

    def add_steps(self, traced: TracedSteps, folder: Path) -> None:
        if self._is_listening:
            room = 2 * self.order.steps - len(self.steps)  # Its last line may take several.
            self.steps += traced.steps[: max(room, 0)]
            self.is_cut, self.folder = traced.is_cut, f"{folder}{os.sep}"

    def note_made(self, call: Call) -> None:
        if call.index == self.index:
            self.call = call
