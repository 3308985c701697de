"""The dispatcher of a process that runs a lab's tests as well as the student's code."""

import builtins
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from gamelabs import limits
from gamelabs.errors import GraderFault
from gamelabs.pytest_adapter.collect import OpenSession
from gamelabs.remote import active
from gamelabs.remote.caller import current_caller
from gamelabs.runtime.console import FakeConsole, SkippedCommand, no_commands, prompting
from gamelabs.runtime.dispatcher import Dispatcher
from gamelabs.runtime.library import Change
from gamelabs.runtime.loader import Loader, compile_error
from gamelabs.runtime.timer import THREADS
from gamelabs.same_process.importing import ImportLoader
from gamelabs.same_process.suite_run import SuiteRun
from gamelabs.same_process.timer import WholeTestTimer
from gamelabs.wire import messages
from gamelabs.wire.messages import CompileError, ItemReport, ItemRequest, Load, Loaded, Message

OFTEN_USED = ("unittest.mock", "doctest")  # They take longer to import than most labs to grade.
REAL_SLEEP = time.sleep
NO_PROCESSES = "tests may not start a subprocess. To run a script, use `lab.run`"


def prepare(plugins: Sequence[str]) -> Callable[[], Dispatcher]:
    """Start pytest, and return what makes a dispatcher. A fork server does this only once."""
    for name in OFTEN_USED if THREADS else ():
        import_module(name)
    return partial(SuiteDispatcher, _session(tuple(plugins)))


@cache
def _session(plugins: tuple[str, ...]) -> OpenSession:
    return OpenSession(Path(tempfile.gettempdir()), plugins, with_logging=True)


class SuiteDispatcher(Dispatcher):
    timer: WholeTestTimer

    def __init__(self, session: OpenSession) -> None:
        super().__init__(str, seeded=False, timer=WholeTestTimer())
        self.session = session
        self.suite: SuiteRun | None = None
        self._console = self._new_console([])
        self._is_loading = False

    def handle(self, request: Message) -> str:
        if isinstance(request, Load) and request.lab:
            return messages.write(self._load_with_suite(request))
        if isinstance(request, ItemRequest):
            return messages.write(self._run_item(request))
        return super().handle(request)

    def _load_with_suite(self, request: Load) -> Loaded | CompileError:
        home = self.suite.modules.home if self.suite else Path.cwd()
        if error := compile_error(request.source, str(home / f"{request.name}.py")):
            return error
        if self.suite:
            self._in_console([], self.suite.tear_down)
        writes_files = self.suite is None or self.suite.request.source != request.source
        self._console = self._new_console([])
        self.timer.limits, self.timer.import_seconds = request.limits, limits.IMPORT_SECONDS
        self.timer.finds_calls = not request.edited  # A count of steps must not depend on a clock.
        self.suite = SuiteRun(self, self.timer, self.session, request, home)
        loaded: Loaded = self._in_console([], partial(self.suite.load, writes_files=writes_files))
        self.loader.module_changes.needs_restart = not request.edited  # An edit earns no points.
        loaded.process = self._state()
        return loaded

    def _run_item(self, request: ItemRequest) -> ItemReport:
        assert self.suite
        self.errors.clear()
        self.known_answers = {}
        if self.budget:
            self.budget.requests += 1
        if self.loader.assigned:
            self.run(self.loader.undo_assignments)
        report: ItemReport = self._in_console([], partial(self.suite.run, request))
        report.process = self._state()
        return report

    def _load(self, request: Load) -> Loaded | CompileError:
        self._is_loading = bool(self.consoles)
        try:
            return super()._load(request)
        finally:
            self._is_loading = False

    def read_line(self) -> str | None:
        """Raise as pytest does, if a test has called code that reads, and has typed nothing."""
        is_direct = len(self.consoles) == 1 and not self._is_loading and active.current()
        if is_direct and "input" not in current_caller().callbacks.stand_ins:
            raise OSError("this check types nothing for input() to read")
        return super().read_line()

    def _new_loader(self, request: Load) -> Loader:
        if self.suite is None:  # The trial of the confinement has no suite.
            return Loader(self, request)
        return ImportLoader(self, request, self.suite.modules)

    def _new_console(self, patches: list[Change]) -> FakeConsole:
        """Return the console for one load and its tests. Sleeping and recursion stay Python's."""
        changes: list[Change] = [
            *no_commands(self.screen),
            (vars(subprocess), "Popen", self._start_process),
            (vars(builtins), "input", prompting(self.screen)),
        ]
        return FakeConsole(self.screen, self.read_line, self.on_breakpoint, library=changes)

    def _in_console(self, patches: list[Change], work: Callable[[], Any]) -> Any:
        """Work in the one console, which keeps a fixture's patches from test to test.

        A call through `lab` gets streams of its own on top of that, and skips `sleep` as ever.
        No `patches` come with it, since they are in place already.
        """
        if self._is_loading:
            return work()  # Within the suite's import, and with any streams that it has replaced.
        console = self._console
        if self.consoles:
            library: list[Change] = []
            if time.sleep is REAL_SLEEP:
                library.append((vars(time), "sleep", lambda seconds: None))
            console = FakeConsole(self.screen, self.read_line, self.on_breakpoint, library=library)
        self.consoles.append(console)
        try:
            with console:
                return work()
        finally:
            self.consoles.pop()

    def _start_process(self, *args: Any, **keywords: Any) -> SkippedCommand:
        """Skip a student's command as ever. To skip a test's could make the test pass."""
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals is vars(subprocess):
            frame = frame.f_back
        if active.current() and active.test().is_suite(frame):
            raise current_caller().end(GraderFault(NO_PROCESSES))
        return SkippedCommand(*args, **keywords)
