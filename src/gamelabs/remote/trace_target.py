"""Having one call of a test traced, and collecting its steps."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from gamelabs import limits
from gamelabs.remote.call import Call, CallIndex, Failure
from gamelabs.remote.call_log import Step
from gamelabs.wire.messages import TracedSteps, TraceOrder, TraceStep

CUT_SHORT = TraceOrder(limits.PAGE_STEPS, then_stop=True, at_once=False)
UNDOING = ("get", "set", "delete")  # What it takes to undo a patch.


@dataclass
class TraceTarget:
    """Is asked before each use of student code. After the traced call, it ends the test."""

    index: CallIndex
    order: TraceOrder
    endless: Collection[CallIndex] = ()  # Earlier calls that overran. They are not waited for.
    steps: list[TraceStep] = field(default_factory=list)
    is_cut: bool = False  # The call had more steps than these.
    call: Call | None = None  # Once it has been made.
    folder: str = ""  # The scratch folder that it was made in.

    def __post_init__(self) -> None:
        self._is_listening = False
        self._due: TraceOrder | None = None

    def before_calls(self, index: CallIndex, count: int) -> int:
        """How many to make in the next exchange, of `count` calls that start at `address`."""
        if self.call:
            raise Failure("The trace is over.")
        turn, first = index
        ahead = [n - first for t, n in (self.index, *self.endless) if t == turn and n >= first]
        if 0 not in ahead:
            return min([count, *ahead])
        self._is_listening = index == self.index
        self._due = self.order if self._is_listening else CUT_SHORT
        return 1

    def before_step(self, step: Step, index: CallIndex) -> None:
        """A generator's lines run only as its items are drawn, so that is part of its call."""
        is_drawing = step.operation in ("__iter__", "__next__")
        if self.call and is_drawing and step.target is self.call.value and not self.is_cut:
            self._due = replace(self.order, steps=self.order.steps - len(self.steps))
        elif not (self.call and step.operation in UNDOING):
            self.before_calls(index, 1)

    def take_order(self) -> TraceOrder | None:
        due, self._due = self._due, None
        return due

    def apply(self, traced: TracedSteps, folder: Path) -> None:
        if self._is_listening:
            room = 2 * self.order.steps - len(self.steps)  # Its last line may take several.
            self.steps += traced.steps[: max(room, 0)]
            self.is_cut, self.folder = traced.is_cut, f"{folder}{os.sep}"

    def after(self, call: Call) -> None:
        if call.index == self.index:
            self.call = call
