"""Recording the steps of one call of student code, by `sys.settrace`."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import CO_GENERATOR, CO_OPTIMIZED
from opcode import opname
from types import FrameType
from typing import Any

from gamelabs.runtime import trace_inputs
from gamelabs.runtime.executor import Executor
from gamelabs.runtime.outline import Outline, TracedStatement
from gamelabs.runtime.timer import Stop, clock
from gamelabs.runtime.variables import Snapshots, Variables
from gamelabs.wire.messages import Load, StepKind, TracedInput, TracedSteps, TraceOrder, TraceStep
from gamelabs.wire.plain import ATOMS
from gamelabs.wire.snapshot import WIDTH, exception_args, is_students

SENT_TOGETHER = 200  # Steps. The grader must hear from us now and then.
EFFORT_A_STEP = 200  # On average: values looked at, and turns of comprehensions.
MOST_GIVEN = 10  # In one step.
PRINTED_BYTES = 500  # Likewise.
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
ENDING_A_LOOP = ("FOR_ITER", "END_FOR", "SEND", "END_SEND", "YIELD_FROM")
DRAWS_FRACTIONS = re.compile(r"random\s*\(")


@dataclass
class TracedFrame:
    """One call of one of the student's functions, or one turn of a generator."""

    function: str
    file: str
    outline: Outline
    depth: int
    statement: TracedStatement
    snapshots: Snapshots = field(default_factory=dict)
    is_under_way: bool = False  # `statement` has begun, and no exception has ended it.
    is_raising: bool = False  # Nothing has run here since an exception.


class Tracer:
    def __init__(self, executor: Executor, loaded: Load, order: TraceOrder) -> None:
        self.executor, self.order = executor, order
        self.filename, self.sources = loaded.filename, {loaded.filename: loaded.source}
        self.sources |= loaded.modules
        self.outlines: dict[str, Outline] = {}
        self.variables = Variables(with_snapshots=order.with_snapshots)
        self.snapshotter = self.variables.snapshotter
        self.visits: list[TracedFrame] = []
        self.unsent: list[TraceStep] = []
        self.open: TraceStep | None = None  # Whatever happens now is put down to this step.
        self.count = 0
        self.is_cut = False  # A limit was reached.
        self.printed = bytearray()
        self.error: type | None = None  # The latest exception's,
        self.is_unwinding = False  # and whether that has just ended a function.
        self.from_test = False  # The test's code raised it, so its text is none of the student's.

    def following(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap `function` so that its steps are recorded."""

        def followed(*args: Any, **keywords: Any) -> Any:
            usual = sys.gettrace(), sys.getprofile()
            self.executor.screen.copy = self.printed
            if any(map(DRAWS_FRACTIONS.search, self.sources.values())):
                sys.setprofile(self._on_builtin)
            sys.settrace(self._on_call)
            try:
                return function(*args, **keywords)
            finally:
                sys.settrace(usual[0])
                sys.setprofile(usual[1])
                self.executor.screen.copy = None

        return followed

    def finish(self) -> None:
        self._close()
        self._send()

    # ---- What Python reports ----

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        if code.co_filename not in self.sources:
            return self._outside(frame) if self.visits else None
        is_class_body = not code.co_flags & CO_OPTIMIZED and code.co_name != "<module>"
        if is_class_body or code.co_name in COMPREHENSIONS:
            return self._on_hidden  # From Python 3.12 on, most of these have no frame either.
        return self._on_event(frame, event, None)

    def _on_hidden(self, frame: FrameType, event: str, _: Any) -> Any:
        self.snapshotter.effort += 1
        self._hold_limits()
        return None if self.is_cut else self._on_hidden

    def _on_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        if self.is_cut:
            return None
        started, timer = clock(), self.executor.timer
        if event == "call":
            self._enter(frame)
        elif event == "line":
            self._reach(frame, self.visits[-1])
        elif event == "return":
            self._leave(frame, self.visits[-1], arg)
        elif event == "exception":
            self._raise(frame, self.visits[-1], arg[1])
        timer.seconds_elsewhere -= clock() - started  # This time is not the student's.
        if event == "line":
            self._hold_limits()
        return self._on_event

    def _outside(self, frame: FrameType) -> Any:
        by_student = frame.f_back is not None and frame.f_back.f_code.co_filename in self.sources
        if (finish := trace_inputs.begun(frame, self.snapshotter, by_student=by_student)) is None:
            return None

        def on_event(frame: FrameType, event: str, value: Any) -> Any:
            if event == "return" and _operation(frame).startswith("RETURN"):
                self._give(finish(value))
            elif event == "return":
                self.from_test = frame.f_code in trace_inputs.QUESTIONS
                self._give(TracedInput(finish(None).source, finish(None).call, ""))
            return on_event

        frame.f_trace_lines = False
        return on_event

    def _on_builtin(self, frame: FrameType, event: str, function: Any) -> None:
        is_own_call = event == "c_call" and frame.f_code.co_filename in self.sources
        if is_own_call and (drawn := trace_inputs.next_fraction(function)):
            self._give(drawn)

    # ---- Making steps of that ----

    def _enter(self, frame: FrameType) -> None:
        code, path = frame.f_code, frame.f_code.co_filename
        if path not in self.outlines:
            self.outlines[path] = Outline(self.sources[path], path)
        self._close()
        is_script = code.co_name == "<module>"
        depth = (self.visits[-1].depth if self.visits else 0) + (not is_script)
        outline, file = self.outlines[path], "" if path == self.filename else path
        visit = TracedFrame(code.co_name, file, outline, depth, outline.at(frame.f_lineno or 0))
        self.visits.append(visit)
        if is_script:
            self.variables.watch(frame)
            return
        visit.is_under_way = _has_yielded(frame)
        step = self._step("resume" if visit.is_under_way else "call", visit)
        visit.snapshots = self.variables.enter(frame, step)
        self._add(step)

    def _reach(self, frame: FrameType, visit: TracedFrame) -> None:
        statement, visit.is_raising = visit.outline.at(frame.f_lineno), False
        self.snapshotter.effort += 1
        if visit.is_under_way and statement == visit.statement and not statement.is_whole_loop:
            return
        self._end_statement(frame, visit, statement.line)
        visit.statement, visit.is_under_way = statement, True
        self.is_unwinding = self.from_test = False
        if not (statement.only_defines and visit.function == "<module>"):
            self.open = self._step("line", visit)
            if self.order.at_once:
                self._close()

    def _leave(self, frame: FrameType, visit: TracedFrame, value: Any) -> None:
        kind: StepKind = "return" if _operation(frame).startswith("RETURN") else "abandon"
        if kind == "abandon" and _is_yielding(frame) and not visit.is_raising:
            kind = "yield"
        self._end_statement(frame, visit, 0 if kind == "return" else None)
        self.visits.pop()
        self.is_unwinding = kind == "abandon"
        if visit.function != "<module>":
            step = self._step(kind, visit)
            if kind != "abandon":
                self.variables.note_result(value, step)
            self._add(step)

    def _raise(self, frame: FrameType, visit: TracedFrame, error: BaseException) -> None:
        if issubclass(type(error), StopIteration) and _operation(frame) in ENDING_A_LOOP:
            return
        visit.is_raising = True
        self._end_statement(frame, visit, None)
        is_new = not (self.is_unwinding and type(error) is self.error)
        if is_new and type(error) not in (Stop, GeneratorExit):
            step = self._step("raise", visit)
            step.value = type(error).__name__ if self.from_test else _headline(error)
            self._add(step)
        self.error, visit.is_under_way = type(error), False

    def _end_statement(self, frame: FrameType, visit: TracedFrame, next_line: int | None) -> None:
        """Record what the current statement has changed, and close its step.

        `next_line` is 0 if the function returns, and None if the statement has not finished.
        """
        statement, step = visit.statement, self._current(visit)
        visit.snapshots = self.variables.note_locals(frame, visit.snapshots, step)
        if visit.is_under_way and statement.when_true and next_line is not None:
            step.value = str(next_line in statement.when_true)
        self._close()

    def _current(self, visit: TracedFrame) -> TraceStep:
        """Return the open step. After a call, open a further one for the line that made it."""
        if self.open is None:
            self.open = self._step("more", visit)
        return self.open

    def _give(self, what: TracedInput) -> None:
        if self.visits and not self.is_cut:
            step = self._current(self.visits[-1])
            step.given += [what] * (len(step.given) < MOST_GIVEN)

    def _step(self, kind: StepKind, visit: TracedFrame) -> TraceStep:
        line, code = visit.statement.line, visit.statement.code[: 2 * WIDTH]
        return TraceStep(kind, line, visit.function, visit.file, visit.depth, code)

    def _close(self) -> None:
        if self.is_cut or not self.visits:
            return
        step, self.open = self._current(self.visits[-1]), None
        self.variables.note_globals(step)
        if self.printed:
            more = "..." * (len(self.printed) > PRINTED_BYTES)
            step.printed = self.printed[:PRINTED_BYTES].decode(errors="ignore") + more
            self.printed.clear()
        if step.kind != "more" or any(
            (step.changed, step.deleted, step.printed, step.given, step.value)
        ):
            self._add(step)

    def _add(self, step: TraceStep) -> None:
        self.unsent.append(step)
        self.count += 1
        if self.order.at_once or len(self.unsent) == SENT_TOGETHER:
            self._send()

    def _send(self) -> None:
        steps, self.unsent = self.unsent, []
        self.executor.report(TracedSteps(steps, self.is_cut))

    def _hold_limits(self) -> None:
        most = self.order.steps
        if self.count >= most or self.snapshotter.effort > most * EFFORT_A_STEP:
            if self.open and self.open.kind == "line" and self.count < most:
                self._add(self.open)  # It is this line that takes so long.
            self.is_cut = True
            sys.settrace(None)
            sys.setprofile(None)
            self.executor.screen.copy = None
            if self.order.at_once:  # The process may not live to say that the record was cut.
                self._send()
            if self.order.then_stop:
                self.executor.timer.stop("stopped")


def _headline(error: BaseException) -> str:
    """Return the last line of an exception's traceback, if that takes no student code."""
    kind = type(error)
    wording = next(each for each in kind.__mro__ if "__str__" in vars(each))
    if not is_students(wording) and set(map(type, exception_args(error))) <= ATOMS:
        with suppress(Exception):
            return f"{kind.__name__}: {str(error)[:300]}".removesuffix(": ")
    return kind.__name__


def _operation(frame: FrameType, ahead: int = 0) -> str:
    """Return the instruction that a frame is at. Only that tells `return None` from an error."""
    code, at = frame.f_code.co_code, frame.f_lasti + 2 * ahead
    return opname[code[at]].removeprefix("INSTRUMENTED_") if 0 <= at < len(code) else ""


def _has_yielded(frame: FrameType) -> bool:
    """Whether a frame is a generator that is resuming.

    One that starts is ahead of all its yields. One that resumes is at one of them.
    """
    code = frame.f_code
    passed = code.co_code[: frame.f_lasti + 3 : 2] if code.co_flags & CO_GENERATOR else b""
    return any(opname[each].startswith("YIELD") for each in passed)


def _is_yielding(frame: FrameType) -> bool:
    is_there = (
        _operation(frame) in ("YIELD_VALUE", "RESUME") or _operation(frame, 1) == "YIELD_FROM"
    )
    return bool(frame.f_code.co_flags & CO_GENERATOR) and is_there
