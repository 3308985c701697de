"""Student code in the judge's own process: for the browser, and for a student's debugger."""

import sys
from collections.abc import Callable
from typing import Any

from gamelabs.student.host import Host


class InProcess:
    def __init__(self, *, debug: bool = False) -> None:
        self.unenforced = ["any confinement, or the limit on memory"]
        self.debug = debug

    def connect(self) -> "LocalHost":
        return LocalHost(self.debug)


class LocalHost(Host):
    def __init__(self, debug: bool) -> None:
        super().__init__(tell=str)
        self.debug = debug
        self.terminal = {"stdin": sys.stdin, "stdout": sys.stdout}
        self.debugger: Any = None

    def exchange(self, request: str, answer: Callable[[str], str]) -> str:
        self.tell = answer
        self.alarm.paused = False
        reply = self.alarm.supervise(lambda: self.handle(request))
        if self.debugger and self.debugger.quit_asked:
            raise KeyboardInterrupt
        return reply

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
