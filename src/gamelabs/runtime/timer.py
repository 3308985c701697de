"""Stopping student code that has run too long, without signals."""

import sys
import threading
import time
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NoReturn, TypeVar

from gamelabs import limits
from gamelabs.limits import Limits
from gamelabs.wire.messages import ErrorKind

T = TypeVar("T")

THREADS = sys.platform != "emscripten"
TICK_SECONDS = 0.025
JUMP_SECONDS = 0.5  # Between two looks. A clock that moves further may have run through a pause.
IMPORT_SYSTEM = "<frozen importlib._bootstrap>"
TOOL = 3  # An id of `sys.monitoring` that Python has not set aside for anything.
clock = time.process_time if THREADS else time.monotonic

if THREADS:
    import ctypes


class Stop(BaseException):
    """Unwinds student code. The loader sees to it that a bare `except` lets it through."""


class CpuTimer:
    """Times one call after another, by polling it."""

    def __init__(self) -> None:
        self.paths: dict[str, str] = {}  # The student's files, by the name that their code has.
        self.beat: Callable[[], None] = lambda: None  # Tells the grader that we are in control.
        self.import_seconds = 0.0  # Still free for importing a lab's packages.
        self.limits = Limits()
        self.reason: ErrorKind | None = None  # Why the current call is being stopped.
        self.interruptible = False
        self.paused = False  # For a debugger.
        self.stuck_frames: list[FrameType] = []  # The student's, which outlasted every look.
        self.seconds_elsewhere = 0.0  # Charged so far for the work of the suite's functions.
        self.endless: set[str] = set()  # The functions that have overrun.
        self.call = 0  # Raising this gives the next call its own time.
        self._timed_call = -1
        self._since = self._ticked = 0.0
        self._looked: float | None = None  # None once the call has been forgiven a jump.

    def start(self) -> None:
        self.call += 1
        self.reason = None
        self.interruptible = True

    def stop(self, reason: ErrorKind) -> NoReturn:
        self.reason = self.reason or reason
        raise Stop

    def supervise(self, work: Callable[[], T]) -> T:
        """Run `work`, and raise `Stop` in it whenever a call overruns."""
        if THREADS:
            return with_deep_stack(work, self._interrupt)
        return self._monitor(lambda: with_deep_stack(work))

    @property
    def most_frames(self) -> int:
        return limits.FRAMES

    def _least_seconds(self) -> float:
        """Return how long a call may run before its frames are looked at."""
        return limits.LEAST_CALL_SECONDS / 2

    def _now(self) -> float:
        return clock() + self.seconds_elsewhere

    def _overdue(self, frame: FrameType | None) -> bool:
        if self._timed_call != self.call:
            self._timed_call, self._since, self.stuck_frames = self.call, self._now(), []
            self._looked = clock()
        self._forgive_jump()
        self._forgive_import(frame)
        spent = self._now() - self._since
        if self.paused or (spent < self._least_seconds() and not self.reason):
            return False
        if not self.reason:
            frames = self._student_frames(frame)
            pairs = zip(self.stuck_frames or frames, frames, strict=False)
            self.stuck_frames = [now for before, now in pairs if before is now]
            names = [f.f_code.co_name for f in self.stuck_frames if f.f_code.co_name.isidentifier()]
            repeat = not self.endless.isdisjoint(names)
            if spent > (self.limits.repeat_seconds if repeat else self.limits.call_seconds):
                self.endless.update(names[-1:])
                self.reason = "time"
        return bool(self.reason) and self.interruptible

    def _forgive_jump(self) -> None:
        """Leave one jump of the clock out of a call's time.

        A browser's clock runs on through a pause, and so can a virtual machine's CPU time.
        """
        if self._looked is not None:
            before, self._looked = self._looked, clock()
            if (step := self._looked - before) > JUMP_SECONDS:
                self._since, self._looked = self._since + step, None

    def _forgive_import(self, frame: FrameType | None) -> None:
        """Leave the time since the last look out of a call's, if it is importing a library."""
        before, self._ticked = self._ticked, clock()
        while self.import_seconds > 0 and frame and self.path_of(frame) is None:
            if frame.f_code.co_filename == IMPORT_SYSTEM:
                self.import_seconds -= self._ticked - before
                self._since = min(self._since + self._ticked - before, self._now())
                self.beat()
                return
            frame = frame.f_back

    def path_of(self, frame: FrameType) -> str | None:
        """Return the student's file that a frame runs, which is "" for the lab's, or else None."""
        return self.paths.get(frame.f_code.co_filename)

    def _student_frames(self, frame: FrameType | None) -> list[FrameType]:
        frames = []
        while frame:
            if self.path_of(frame) == "":
                frames.append(frame)
            frame = frame.f_back
        return frames[::-1]

    def _interrupt(self, thread: int) -> None:
        if self._overdue(sys._current_frames().get(thread)):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread), ctypes.py_object(Stop)
            )

    def watch(self, code: CodeType) -> None:
        """Without threads, have this code and all within it report its jumps and calls."""
        if not THREADS:
            monitoring = _monitoring()
            monitoring.set_local_events(
                TOOL, code, monitoring.events.JUMP | monitoring.events.PY_START
            )
            for inner in code.co_consts:
                if isinstance(inner, CodeType):
                    self.watch(inner)

    def _monitor(self, work: Callable[[], T]) -> T:
        """Run `work` without threads, checking the time after every so many jumps and calls."""
        monitoring = _monitoring()
        events = monitoring.events.JUMP, monitoring.events.PY_START
        countdown, looked = 0, 0.0

        def count(*_: object) -> None:
            nonlocal countdown, looked
            countdown -= 1
            if countdown < 0:
                countdown = 50
                if self.reason or clock() - looked > TICK_SECONDS:
                    looked = clock()
                    if self._overdue(sys._getframe(1)):
                        raise Stop

        for event in events:
            monitoring.register_callback(TOOL, event, count)
        try:
            return work()
        finally:
            for event in events:
                monitoring.register_callback(TOOL, event, None)


def _monitoring() -> Any:
    monitoring = vars(sys)["monitoring"]  # Python 3.12 and later
    if monitoring.get_tool(TOOL) is None:
        monitoring.use_tool_id(TOOL, "gamelabs")
    return monitoring


def with_deep_stack(work: Callable[[], T], tick: Callable[[int], None] = lambda _: None) -> T:
    """Do `work` with room for deep recursion. Meanwhile, keep calling `tick` with its thread."""
    outcome: dict[str, Any] = {}

    def run() -> None:
        try:
            outcome["value"] = work()
        except BaseException as error:
            outcome["error"] = error

    usual_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limits.FRAMES + 200)
    if THREADS:
        usual_stack = threading.stack_size(limits.STACK_BYTES)
        thread = threading.Thread(target=run, name="student", daemon=True)
        thread.start()
        threading.stack_size(usual_stack)
        while thread.is_alive():
            tick(thread.ident or 0)
            thread.join(TICK_SECONDS)
    else:
        run()
    sys.setrecursionlimit(usual_limit)
    if "error" in outcome:
        raise outcome["error"]
    value: T = outcome["value"]
    return value
