"""Doing to a student's code what one test asks for, and keeping track of how that went."""

import ast
import hashlib
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from types import CodeType, FrameType
from typing import Any, TypeVar

import pytest

from gamelabs.errors import GraderFault
from gamelabs.remote import active
from gamelabs.remote.call import Call, Expected, Failure
from gamelabs.remote.call_log import Step
from gamelabs.remote.callbacks import Callbacks
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.patches import Streams, current_folder
from gamelabs.remote.proxies import ProxyClass
from gamelabs.remote.trace_target import TraceTarget
from gamelabs.sandbox.connection import StudentCrash
from gamelabs.sandbox.student_process import Unloadable
from gamelabs.wire.codec import TooBig
from gamelabs.wire.messages import (
    Batch,
    CallContext,
    Loaded,
    Operation,
    Outcome,
    Results,
    RunError,
    SideEffects,
    Wire,
)

KEPT_CALLS = 50
SEARCHED_FRAMES = 12

Reply = TypeVar("Reply", Results, Outcome)


def masked(seed: int) -> str:
    """Return a seed for student code that does not give away the run's. Everyone knows 0."""
    return hashlib.sha256(str(seed).encode()).hexdigest() if seed else "0"


class Caller:
    def __init__(
        self, stage: RemoteModule, seed: str = "", trace_target: TraceTarget | None = None
    ) -> None:
        self.stage, self.trace_target = stage, trace_target
        self.turns = count()  # For the `address` of each call.
        self.runaways: list[Call] = []
        self.submission, self.objects = stage.submission, stage.objects
        self.answers = Callbacks(self)
        self.answers.reset()
        self.seed: Any = seed  # To send with the next request.
        self.streams: Streams | None = None  # Set while the test's own code runs.
        self.calls: deque[Call] = deque(maxlen=KEPT_CALLS)
        self.problems: list[RunError] = []  # Any but exceptions.
        self.printed = ""  # The first thing that any call printed.
        self.notes: list[str] = []
        self.had_value = False
        self.is_diagnosing = False  # This run of the test is for a hint, and earns no points.
        self.can_name_mistake = False  # The test has a function for that, which was not called.
        self.has_set = False  # The test has used `lab.set`.
        self.ending: Failure | GraderFault | None = None  # It stands, even if the test catches it.
        self.cpu, self._steps = 0.0, 0
        self._drawn: dict[int, int] = {}
        self._folder = stage.spec.suite.prefix

    @property
    def resolved(self) -> dict[int, tuple[Any, Any]]:
        return self.stage.resolved

    @contextmanager
    def running(self) -> Iterator[None]:
        outer, active.current = active.current, self
        try:
            yield
        finally:
            active.current = outer

    def is_suite(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename.startswith(self._folder)

    def knows(self, proxy: Any) -> bool:
        return id(proxy) in self.objects.foreign.numbers

    def is_class_of_the_lab(self, proxy_class: type) -> bool:
        """Whether this class, or a base of it, is in the stub or has been named by a test."""
        stub, named = self.stage.spec.stub, self.stage.call_log.names
        return any(
            id(kind) in named or isinstance(stub.definition(kind.__name__), ast.ClassDef)
            for kind in proxy_class.__mro__
        )

    def origin(self, error: BaseException) -> Call | None:
        """The call in which student code raised this exception, if it did."""
        return next((call for each, call in reversed(self.stage.raised) if each is error), None)

    def refuse(self, what: str) -> Failure | GraderFault:
        """The error for a test that needs something which cannot cross."""
        if any(problem.lost for problem in self.problems):
            return Failure("The check could not go on after Python had to be stopped.")
        if not self.ending:
            self.ending = GraderFault(f"it uses {what}, which cannot cross to the student's code")
        return self.ending

    def made_at(self) -> list[tuple[CodeType, int]]:
        """The lines of the suite that are running, innermost first."""
        lines, frame = list[tuple[CodeType, int]](), sys._getframe(2)
        for _ in range(SEARCHED_FRAMES):
            if frame.f_code.co_filename.startswith(self._folder):
                lines.append((frame.f_code, frame.f_lineno))
            elif lines:
                break
            frame = frame.f_back or frame
        return lines

    # ---- Exchanges ----

    def load(self) -> Loaded:
        return self.submission.load(self.objects, self.answers.while_loading)

    def context(self) -> CallContext | None:
        """None if the student's process has it already."""
        encode, stage = self.objects.encode, self.stage
        context = CallContext(
            epoch=self.objects.epoch,
            stand_ins={name: encode([*s.first]) for name, s in self.answers.stand_ins.items()},
            patches=[(module, name, encode(new)) for module, name, new in stage.library.patches()],
            folder=current_folder(self.submission.folder),
            echo=bool(self.streams and self.streams.listening),
            tracing=self.trace_target.take_order() if self.trace_target else None,
        )
        # To `==`, a stand-in's answer of 1 is the same as True.
        is_known = context == stage.context and not (context.stand_ins or context.tracing)
        stage.context = context
        return None if is_known else context

    def take_seed(self) -> Wire:
        seed, self.seed = self.seed, ""
        return self.objects.encode(seed)

    def side_effects(self) -> SideEffects | None:
        try:
            return self.objects.side_effects()
        except TooBig:
            raise self.refuse("a list or dictionary that has grown too large to copy") from None

    def apply(self, side_effects: SideEffects | None) -> None:
        if side_effects and self.streams:
            self.streams.echo(side_effects)

    def request(self, make: Callable[[], Batch | Operation], due: type[Reply]) -> Reply:
        """Raises `StudentCrash`. The request is made only once the file is loaded."""
        if self.cpu > self.stage.spec.limits.check_seconds:
            raise StudentCrash("slow")
        try:
            self.load()
            reply = self.submission.request(make(), self.answers, due)
        except Exception as error:
            if not (isinstance(error, StudentCrash | Unloadable | Failure) or self.origin(error)):
                # The test might take this for the student's, or catch it.
                self.ending = self.ending or GraderFault(f"the grader itself raised {error!r}")
            raise
        self.cpu += reply.cpu
        self.apply(reply.side_effects)
        return reply

    def settle(self, call: Call) -> None:
        """End the check at once if it cannot go on after this call."""
        self.stage.replaced.tested.add(call.name)
        interruption, self.answers.interruption = self.answers.interruption, None
        if self.trace_target:
            self.trace_target.after(call)
        if call.problem and call.problem.kind != "error":
            self.problems.append(call.problem)
            self.runaways += [call] * call.problem.runaway
            if call.problem.lost or call.problem.kind == "memory":
                self.submission.close()
                call.finishes()
        if interruption is None:
            return
        call.stopped_by = self.answers.interrupter
        if isinstance(interruption, Failure):
            if interruption.call is None:
                raise Failure(
                    f"{call} {interruption.message}", interruption.mistake, call
                ) from interruption
        elif isinstance(interruption, AssertionError | pytest.fail.Exception):
            what = f"did what the check forbids. {interruption}".strip()
            raise Failure(f"{call} {what}", None, call) from interruption
        raise interruption

    # ---- Operations ----

    def operate(
        self,
        operation: str,
        operands: Sequence[Any],
        keywords: Mapping[str, Any] | None = None,
        *,
        aside: bool = False,
    ) -> Any:
        """Do one of the protocol's `OPERATIONS`, and return or raise what student code does.

        One that is done `aside` is no step of the test, and no message tells of it.
        """
        if self.ending:
            raise self.ending
        step = Step(self.stage.call_log, operation, operands, keywords or {})
        if not aside:
            step.index = next(self.turns), 0
            if self.trace_target:
                self.trace_target.before_step(step, step.index)
        result = self._perform(step, operands, keywords or {})
        if not aside:
            step.made_at = self.made_at()
            self.calls.append(step)
            self.stage.call_log.add(step)
            self.printed = self.printed or step.printed
            was_stopped = step.problem and step.problem.kind != "error"
            self.had_value |= not (was_stopped or (operation == "get" and _is_function(result)))
        try:
            self.settle(step)
            if step.problem and step.problem.kind != "error":
                step.finishes()
        except Failure as failure:
            if not aside and step.problem and step.problem.kind != "stopped":
                self.ending = failure
            raise
        if step.problem:
            raise self._error(step, result, aside)
        return result

    def _perform(self, step: Step, operands: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        def request() -> Operation:
            encode = self.objects.encode
            args = [encode(operand, live=True) for operand in operands]
            named = {name: encode(arg, live=True) for name, arg in keywords.items()}
            side_effects = self.side_effects()
            return Operation(
                step.operation, args, named, self.context(), self.take_seed(), side_effects
            )

        try:
            outcome = self.request(request, Outcome)
            result = self.objects.read(outcome.value, outcome.side_effects)
        except StudentCrash as lost:
            step.problem = lost.problem
            return None
        step.problem, step.pieces = outcome.problem, outcome.printed
        step.value = None if step.problem else result
        self._steps += 1
        if self._steps > self.stage.spec.limits.operations or (
            step.operation == "__next__" and self._is_endless(step)
        ):
            step.problem = RunError("endless")
        return result

    def _is_endless(self, step: Step) -> bool:
        """Each item comes in good time, so only their number shows that there is no end."""
        key, endless = id(step.target), self.stage.endless
        maker = self.stage.call_log.makers.get(key, step).name
        self._drawn[key] = self._drawn.get(key, 0) + 1
        if self._drawn[key] <= (
            self.stage.spec.limits.repeat_drawn_items
            if maker in endless
            else self.stage.spec.limits.drawn_items
        ):
            return False
        endless.add(maker)
        return True

    def _error(self, step: Step, error: Any, aside: bool) -> BaseException:
        """What to raise in the test, for an exception in student code."""
        if not isinstance(error, BaseException) or isinstance(error, KeyboardInterrupt):
            return step.failure(Expected("finish"))
        required = step.target is None and step.name in self.stage.spec.definitions
        if required and step.operation == "get" and not aside:
            # Otherwise an empty file would pass `pytest.raises(Exception)`.
            self.ending = step.failure(Expected("finish"))
        self.stage.raised.append((error, step))
        return error


def _is_function(value: Any) -> bool:
    return callable(value) and not isinstance(value, ProxyClass)
