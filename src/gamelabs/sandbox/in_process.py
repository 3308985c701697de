"""Student code in the grader's own process: for the browser, and for a student's debugger."""

import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import Any, TextIO

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import ProcessSetup
from gamelabs.runtime.dispatcher import Dispatcher
from gamelabs.runtime.packages import PackageError
from gamelabs.sandbox.connection import Answerer
from gamelabs.sandbox.folder import ScratchFolder, temporary_folder, working_in
from gamelabs.sandbox.packages import packages_for
from gamelabs.wire import messages
from gamelabs.wire.messages import CallRequest, Message, Question, Request


class InProcess:
    def __init__(self, *, debug: bool = False) -> None:
        self.unenforced = ["any confinement, or the limit on memory"]
        self.terminal = (sys.stdin, sys.stdout) if debug else None
        self.temp, self.home = tempfile.gettempdir(), Path.cwd()
        self.new_dispatcher: Callable[[], Dispatcher] = lambda: Dispatcher(str)

    def with_setup(self, setup: ProcessSetup) -> "InProcess":
        other = copy(self)
        try:
            other.new_dispatcher = packages_for(setup).preload()
        except PackageError as error:
            raise GraderFault(str(error)) from error
        return other

    def connect(self) -> "LocalConnection":
        return LocalConnection(self.new_dispatcher(), self.temp, self.home, self.terminal)


class LocalConnection:
    memory_growing = False

    def __init__(
        self, dispatcher: Dispatcher, temp: str, home: Path, terminal: tuple[TextIO, TextIO] | None
    ) -> None:
        self.dispatcher, self.terminal = dispatcher, terminal
        self.debugger: Any = None
        if terminal:
            dispatcher.debug = self._debug
        self.home = home  # Where a debugger finds the student's file.
        self.scratch = temporary_folder(temp)
        self.folder = ScratchFolder(Path(self.scratch.name).resolve())
        self.idle_state = random.getstate()  # Of the side that is not running.

    def exchange(self, request: Request, answer: Answerer) -> Message:
        dispatcher, outer_tell = self.dispatcher, self.dispatcher.tell

        def tell(line: str) -> str:
            question = messages.read(line)
            assert isinstance(question, Question)
            dispatcher.consoles[-1].swap()
            try:
                with self._other_draws():
                    return messages.write(answer(question))
            finally:
                dispatcher.consoles[-1].swap()

        def handle() -> str:
            return dispatcher.handle(messages.read(line))

        if isinstance(request, CallRequest) and request.context:  # Both sides share a folder.
            request = replace(request, context=replace(request.context, folder=""))
        line, dispatcher.tell = messages.write(request), tell
        with self._other_draws(), working_in(self._workplace()):
            reply = handle() if dispatcher.waiting else dispatcher.timer.supervise(handle)
        dispatcher.tell, dispatcher.timer.paused = (
            outer_tell,
            dispatcher.timer.paused and bool(dispatcher.waiting),
        )
        if self.debugger and self.debugger.quit_asked:
            raise KeyboardInterrupt
        return messages.read(reply)

    def _debug(self, frame: FrameType) -> None:
        from gamelabs.sandbox.debugger import Debugger

        assert self.terminal
        self.dispatcher.timer.paused = True
        self.debugger = self.debugger or Debugger(self.dispatcher.screen, *self.terminal)
        self.debugger.set_trace(frame)

    def _workplace(self) -> Path | None:
        """Return the folder to run student code in, or None to stay where the test has gone."""
        try:
            if self.folder.holds(Path.cwd()):
                return None
        except OSError:  # The test's folder is gone.
            return None
        return self.folder.path if self.folder.is_shared else self.home

    @contextmanager
    def _other_draws(self) -> Iterator[None]:
        """Swap the state of `random`, so that suite and student draw as in separate processes."""
        ours = random.getstate()
        random.setstate(self.idle_state)
        self.idle_state = ours
        try:
            yield
        finally:
            ours, self.idle_state = self.idle_state, random.getstate()
            random.setstate(ours)

    def close(self) -> None:
        self.scratch.cleanup()
