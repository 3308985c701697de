"""Student code in the judge's own process: for the browser, and for a student's debugger."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gamelabs.student.host import Host


class InProcess:
    def __init__(self, *, debug: bool = False) -> None:
        self.unenforced = ["any confinement, or the limit on memory"]
        self.debug = debug

    def connect(self) -> "LocalHost":
        return LocalHost(self.debug)


class LocalHost(Host):
    swelling = False

    def __init__(self, debug: bool) -> None:
        super().__init__(tell=str)
        self.debug = debug
        self.terminal = {"stdin": sys.stdin, "stdout": sys.stdout}
        self.debugger: Any = None
        self.idle_state = random.getstate()  # Of the side that is not running.

    def exchange(self, request: str, answer: Callable[[str], str]) -> str:
        def tell(question: str) -> str:
            with self._other_draws():
                return answer(question)

        self.tell = tell
        self.alarm.paused = False
        with self._other_draws():
            reply = self.alarm.supervise(lambda: self.handle(request))
        if self.debugger and self.debugger.quit_asked:
            raise KeyboardInterrupt
        return reply

    @contextmanager
    def _other_draws(self) -> Iterator[None]:
        """Switch sides, so that suite and student each draw as in a process of their own."""
        ours = random.getstate()
        random.setstate(self.idle_state)
        self.idle_state = ours
        try:
            yield
        finally:
            ours, self.idle_state = self.idle_state, random.getstate()
            random.setstate(ours)

    def on_breakpoint(self, *_: Any, **__: Any) -> None:
        if not self.debug:
            self.breakpoints.add(sys._getframe(1).f_lineno)
            return
        from gamelabs.judge.debugger import Debugger

        self.alarm.paused = True
        self.debugger = self.debugger or Debugger(self.screen, **self.terminal)
        self.debugger.set_trace(sys._getframe(1))

    def close(self) -> None:
        pass
