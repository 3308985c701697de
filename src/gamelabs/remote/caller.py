"""`Caller` makes the calls of one test, and keeps track of how they went."""

import ast
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, cast

import pytest

from gamelabs.errors import GraderFault, SeparateProcessFault
from gamelabs.remote import active
from gamelabs.remote.call import Call, Expected, Failure
from gamelabs.remote.callbacks import Callbacks
from gamelabs.remote.lost_changes import Surroundings
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.patches import Streams
from gamelabs.remote.proxies import ProxyClass
from gamelabs.remote.requests import CallBatch, Calls
from gamelabs.remote.trace_target import TraceTarget
from gamelabs.sandbox.connection import StudentCrash
from gamelabs.sandbox.student_process import LoadReport, Unloadable
from gamelabs.wire.messages import (
    BY_NAME,
    Answer,
    CallResults,
    PackedFunction,
    Question,
    RunError,
    TraceOrder,
)
from gamelabs.wire.plain import deep_copy

KEPT_CALLS = 50
SEARCHED_FRAMES = 12


def current_caller() -> "Caller":
    """Return the caller of the test that is running. Raises `GraderFault` if there is none."""
    return cast(Caller, active.test())


class Caller:
    """Makes the calls of one test, and records how they went.

    `seed` is for student code's `random`. A caller that only loads or tears down has none.
    """

    def __init__(
        self,
        module: RemoteModule,
        stand_ins: Mapping[str, Callable[..., Any]],
        seed: str = "",
        trace_target: TraceTarget | None = None,
        surroundings: Surroundings | None = None,
    ) -> None:
        self.module, self.spec = module, module.spec
        self.process, self.codec = module.process, module.codec
        self._streams, self._trace_target = Streams(), trace_target
        self._surroundings, self._thread = surroundings, threading.get_ident()
        self.callbacks = Callbacks(module, stand_ins, self._streams, trace_target)
        # What has happened so far.
        self.calls: deque[Call] = deque(maxlen=KEPT_CALLS)  # The latest.
        self.stopped: list[Call] = []  # Those that ended in anything but a value or an exception.
        self.operations: set[str] = set()
        self.printed = ""  # The first thing that any call printed.
        self.has_sent_predictors = False  # Then a stand-in's answers may have been predicted.
        self.notes: list[str] = []
        self.doubts: list[str] = []
        self.ending: Failure | GraderFault | None = None  # It stands, even if the test catches it.
        self._got_value = False
        self._seed: Any = seed or None  # To send with the next request.
        self._starts_test = bool(seed)
        self._request_numbers = count()
        self._cpu, self._live_calls, self._drawn = 0.0, 0, Counter[int]()

    @property
    def had_value(self) -> bool:
        """Whether student code has given the test a value, which may explain an error in it."""
        return self._got_value or self.callbacks.got_value

    def note_value(self) -> None:
        self._got_value = True

    def load(self) -> LoadReport:
        return self.process.load(self.codec, self.callbacks.while_loading)

    def end(self, reason: Failure | GraderFault) -> Failure | GraderFault:
        """End the test for this reason, unless it has an earlier one. Return what to raise."""
        self.ending = self.ending or reason
        return self.ending

    def put_stand_ins_in_place(self) -> None:
        """Do nothing, since they go with the next request."""

    def take_ending(self) -> Failure | GraderFault | None:
        ending, self.ending = self.ending, None
        return ending

    # ---- Calls on copies, many to a request ----

    def each(self, calls: Calls) -> Iterator[Call]:
        for batch in self.batches(calls):
            for call in batch:
                self.calls.append(call)
                yield call

    def one(self, calls: Calls) -> Call:
        return next(self.each(calls))

    def batches(self, calls: Calls) -> Iterator[CallBatch]:
        """Make the calls, and yield them a request at a time."""
        done, number = 0, next(self._request_numbers)
        deadline = self._cpu + self.spec.limits.sample_seconds
        while done < calls.count:
            if calls.enough is not None and done >= calls.enough and self._cpu > deadline:
                self.doubts.append(
                    f"{calls.name} is so slow that a check made only some of its calls."
                )
                return
            size = min(calls.count - done, self._most_calls(calls, number, done))
            batch = self._exchange(calls, calls.record((number, done)), size)
            done += len(batch.values)
            self.printed = self.printed or batch.printed
            if batch.last.problem and batch.last.problem.kind != "error":
                self.calls.append(batch.last)
            try:
                self._raise_if_stopped(batch.last)
            except Failure:
                # The test has not seen the earlier calls, and a crash may be any call's doing.
                if calls.is_scenario and size > 1 and not self.process.variant.edited:
                    self.module.takes_shortcuts = False
                raise
            self._got_value = True
            yield batch

    def _most_calls(self, calls: Calls, number: int, done: int) -> int:
        """Return how many calls to ask for next, when `done` have been made."""
        variant = self.process.variant
        if calls.is_scenario and not self.module.takes_shortcuts:
            return 1
        lone_number, lone_position = variant.lone_call or (None, 0)
        if lone_number == number and lone_position >= done:
            return max(lone_position - done, 1)  # Those before it, and then that call by itself.
        return 4 + 3 * done if variant.edited else sys.maxsize  # Most edited code soon fails.

    # ---- Live calls, on proxies and imported names ----

    def operate(
        self,
        operation: str,
        target: Any,
        *args: Any,
        keywords: Mapping[str, Any] | None = None,
        logged: bool = True,
    ) -> Any:
        """Do one of `OPERATIONS`, and return or raise what student code does.

        For those in `BY_NAME`, the first argument is the name. No message tells of a call that is
        not `logged`.
        """
        if self.ending:
            raise self.ending
        log = self.module.call_log
        name, args = (args[0], args[1:]) if operation in BY_NAME else (log.name_of(target), args)
        calls = Calls(operation, name, [args], 1, target, keywords or {}, is_live=True)
        call = self._live_record(calls, logged=logged)
        batch = self._exchange(calls, call, 1)
        if not (call.problem and call.problem.lost) and self._is_endless(call):
            call.problem = RunError("endless")
        was_stopped = call.problem and call.problem.kind != "error"
        if logged:
            self.calls.append(call)
            log.add(call)
            self.printed = self.printed or batch.printed
            is_look_up = operation == "get" and _is_function(call.value)
            self._got_value |= not (was_stopped or is_look_up)
        try:
            self._raise_if_stopped(call)
            if was_stopped:
                call.finishes()
        except Failure as failure:
            if logged and call.problem and call.problem.kind != "stopped":
                self.ending = failure
            raise
        if call.problem:
            raise self._error_for_test(call, batch.values[0])
        return call.value

    def _live_record(self, calls: Calls, *, logged: bool) -> Call:
        call, log = calls.record(None), self.module.call_log
        call.index = (next(self._request_numbers), 0) if logged else None
        call.is_live, call.target, call.name_of = True, calls.target, log.name_of
        call.live_args, call.args = call.args, [*map(deep_copy, call.args)]
        call.keywords = deep_copy(calls.keywords) if calls.keywords else {}
        if log.makers:
            call.subjects = log.subjects([call.target, *call.live_args, *calls.keywords.values()])
        return call

    def _is_endless(self, call: Call) -> bool:
        """Count a live call, and return whether the test has made too many.

        Each may end in good time, so only their number shows an endless loop.
        """
        limits, endless = self.spec.limits, self.module.endless_generators
        self._live_calls += 1
        if self._live_calls > limits.operations or call.operation != "__next__":
            return self._live_calls > limits.operations
        made = self.module.call_log.makers.get(key := id(call.target))
        maker = made.call.name if made else call.name
        self._drawn[key] += 1
        if self._drawn[key] > (
            limits.repeat_drawn_items if maker in endless else limits.drawn_items
        ):
            endless.add(maker)
            return True
        return False

    def _error_for_test(self, call: Call, error: Any) -> BaseException:
        """Return what to raise in the test, for an exception in student code."""
        if not isinstance(error, BaseException) or isinstance(error, KeyboardInterrupt):
            return call.failure(Expected("finish"))
        is_required = call.target is None and call.name in self.spec.definitions
        module = self.module.call_log.names.get(id(call.target))
        is_required = is_required or f"{module}.{call.name}" in self.spec.module_definitions
        if is_required and call.operation == "get" and call.index:
            # Otherwise an empty file would pass `pytest.raises(Exception)`.
            self.ending = call.failure(Expected("finish"))
        self.module.note_raised(error, call)
        return error

    # ---- One request ----

    def _exchange(self, calls: Calls, first: Call, count: int) -> CallBatch:
        """Ask for `count` calls from `first` on. Fewer may be made."""
        order = None
        if self._trace_target and first.index:
            count, order = self._trace_target.plan(first, count)
        batch = CallBatch(calls, first)
        self.operations.update(step.operation for step in calls.steps or [calls])
        try:
            results = self._request(calls, first.index[1] if first.index else 0, count, order)
            batch.read(results, self.codec, count)
        except StudentCrash as crash:
            batch.note_crash(crash.problem, count)
        if first.index:
            batch.last.made_at = self._suite_lines()
        return batch

    def _request(
        self, calls: Calls, done: int, count: int, order: TraceOrder | None
    ) -> CallResults:
        if self._cpu > self.spec.limits.check_seconds:
            raise StudentCrash("slow")
        if threading.get_ident() != self._thread:  # There is only one pipe.
            raise self.refuse("a thread to call the student's code")
        if self._surroundings and (change := self._surroundings.lost_change()):
            raise self.refuse(change)
        if self.callbacks.is_checking_predictions:
            # A stand-in is using the program, which has run on since the call that it is answering.
            self.module.takes_shortcuts = False
        try:
            self.load()
            request = calls.request(self.codec, done, count)
            ahead = {name: [*each.first] for name, each in self.callbacks.stand_ins.items()}
            predictors = self._predictors()
            self.has_sent_predictors |= bool(predictors)
            request.context = self.module.context(ahead, predictors, echo=self._streams.listening)
            request.seed, request.starts_test = self.codec.encode(self._seed), self._starts_test
            request.trace, self._seed, self._starts_test = order, None, False
            results = self.process.call(request, self._answer)
            if results.predictions:
                self.callbacks(results.predictions)
        except Exception as error:
            is_students = isinstance(error, StudentCrash | Unloadable | Failure)
            if not (is_students or self.module.origin(error)):
                # The test might take this for the student's, or catch it.
                fault = GraderFault(f"gamelabs itself raised {error!r} during a call")
                self.ending = self.ending or fault
            raise
        self._cpu += results.cpu
        if self._surroundings and self._surroundings.lost_change():
            self._surroundings.accept()
        self._streams.echo(results.side_effects)
        return results

    def _answer(self, question: Question) -> Answer:
        """Run a callback, which may make calls of its own. A debugger runs it in another thread."""
        waiting, self._thread = self._thread, threading.get_ident()
        try:
            return self.callbacks(question)
        finally:
            self._thread = waiting

    def _predictors(self) -> dict[str, PackedFunction]:
        """Return the stand-ins' predictors. Edited code gets none, so that it is stopped sooner."""
        if self.process.variant.edited or not self.module.takes_shortcuts:
            return {}
        stand_ins = self.callbacks.stand_ins
        return {name: each.predictor for name, each in stand_ins.items() if each.predictor}

    def _suite_lines(self) -> list[tuple[CodeType, int]]:
        """Return the lines of the suite that are running, innermost first."""
        lines, frame = list[tuple[CodeType, int]](), sys._getframe(3)
        for _ in range(SEARCHED_FRAMES):
            if self.is_suite(frame):
                lines.append((frame.f_code, frame.f_lineno))
            elif lines:
                break
            frame = frame.f_back or frame
        return lines

    def _raise_if_stopped(self, call: Call) -> None:
        """End the check at once if it cannot go on after this call."""
        self.module.stand_in_log.note_tested(call.name)
        interruption = self.callbacks.take_interruption()
        if self._trace_target:
            self._trace_target.note_made(call)
        if call.problem and call.problem.kind != "error":
            self.stopped.append(call)
            if call.problem.lost or call.problem.kind == "memory":
                self.process.close()
                call.finishes()
        if interruption is None:
            return
        error, call.stopped_by = interruption
        if isinstance(error, Failure):
            if error.call is None:
                raise Failure(f"{call} {error.message}", error.mistakes, call) from error
        elif isinstance(error, AssertionError | pytest.fail.Exception):
            what = f"did what the check forbids. {error}".strip()
            raise Failure(f"{call} {what}", None, call) from error
        raise error

    # ---- What proxies ask. `active.ActiveTest` describes each. ----

    @property
    def resolved(self) -> dict[int, tuple[Any, Any]]:
        return self.module.resolved

    @property
    def is_decoding(self) -> bool:
        return self.codec.is_decoding

    def refuse(self, what: str) -> Failure | GraderFault:
        if any(call.problem and call.problem.lost for call in self.stopped):
            return Failure("The check could not go on after Python had to be stopped.")
        why = "That does not work while the student's code runs in a separate process"
        return self.end(SeparateProcessFault(f"it uses {what}. {why}"))

    def own_module(self, name: str) -> Any:
        module = self.operate("import", None, name, logged=False)
        self.module.call_log.names[id(module)] = name
        return module

    def knows(self, proxy: Any) -> bool:
        return id(proxy) in self.codec.foreign.numbers

    def known_hash(self, proxy: Any) -> int | None:
        return self.codec.hashes.get(id(proxy))

    def is_suite(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename.startswith(self.spec.suite.prefix)

    def is_class_of_the_lab(self, proxy_class: type) -> bool:
        stub, named = self.spec.stub, self.module.call_log.names
        return any(
            id(kind) in named or isinstance(stub.definition(kind.__name__), ast.ClassDef)
            for kind in proxy_class.__mro__
        )

    def is_shared(self, path: Path) -> bool:
        return self.process.folder.is_shared and self.process.folder.holds(path)

    def seed_student_code(self, state: Sequence[Any]) -> None:
        self._seed = state


def _is_function(value: Any) -> bool:
    return callable(value) and not isinstance(value, ProxyClass)
