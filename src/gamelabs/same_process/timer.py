"""Timing a test that calls student code directly, so that nothing says where a call begins."""

import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

from gamelabs.runtime.timer import THREADS, TICK_SECONDS, CpuTimer, clock

T = TypeVar("T")

BEAT_SECONDS = 0.25
PLAIN_FRAMES = 1000  # Python's usual limit on recursion.
THREAD_STACK_BYTES = 2 * 2**20  # Stacks count as memory, and a test may start a hundred threads.


class WholeTestTimer(CpuTimer):
    """Gives each call of student code the lab's time for a call, and a test a longer time."""

    def __init__(self) -> None:
        super().__init__()
        self._frames = PLAIN_FRAMES  # As student code or a test has last set it.
        self.finds_calls = False  # If not, whoever makes the calls says where each begins.
        self._test_began: float | None = None
        self._beaten = 0.0

    def start_test(self) -> None:
        self.start()
        self._test_began = self._beaten = clock()

    def end_test(self) -> None:
        self.interruptible, self._test_began = False, None

    @property
    def most_frames(self) -> int:
        return sys.getrecursionlimit()

    def supervise(self, work: Callable[[], T]) -> T:
        """Do `work` as pytest would: in the main thread, and with Python's limit on recursion."""
        usual, done = sys.getrecursionlimit(), threading.Event()
        if THREADS:
            threading.stack_size(THREAD_STACK_BYTES)
            watching = threading.get_ident(), done
            threading.Thread(target=self._watch, args=watching, daemon=True).start()
        sys.setrecursionlimit(self._frames)
        try:
            return work() if THREADS else self._monitor(work)
        finally:
            self._frames = sys.getrecursionlimit()
            sys.setrecursionlimit(usual)
            done.set()

    def _watch(self, thread: int, done: threading.Event) -> None:
        while not done.wait(TICK_SECONDS):
            self._interrupt(thread)

    def _overdue(self, frame: FrameType | None) -> bool:
        if self._test_began is not None and not (self.reason or self.paused):
            if self.finds_calls and not self._is_same_call(frame):
                self.call += 1
            if clock() - self._test_began > self.limits.test_seconds:
                self.reason = "slow"
            elif clock() - self._beaten > BEAT_SECONDS:
                self._beaten = clock()
                self.beat()
        return super()._overdue(frame)

    def _least_seconds(self) -> float:
        # From then on the frames are held, and with them any file that a function has left open.
        return super()._least_seconds() if self.endless else self.limits.call_seconds / 2

    def _is_same_call(self, frame: FrameType | None) -> bool:
        """Whether the outermost frame of student code was there at the last look too.

        The frame is marked with a flag that only a tracer reads. To hold it would keep its
        variables alive, and its id may be that of the next call's frame.
        """
        outermost = None
        while frame:
            if self.path_of(frame) is not None:
                outermost = frame
            frame = frame.f_back
        if outermost is None:
            return False
        was_seen, outermost.f_trace_opcodes = outermost.f_trace_opcodes, True
        return was_seen
