"""The student's side of the messages: it takes each request, and gives the reply."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

from gamelabs.runtime.calls import CallRunner
from gamelabs.runtime.console import FakeConsole
from gamelabs.runtime.executor import Executor
from gamelabs.runtime.library import Change, ModuleChanges, SeededRandom
from gamelabs.runtime.loader import Loader
from gamelabs.runtime.predictions import Predictor
from gamelabs.runtime.step_budget import StepBudget
from gamelabs.runtime.timer import THREADS, CpuTimer, clock
from gamelabs.runtime.tracer import Tracer
from gamelabs.wire import messages
from gamelabs.wire.messages import (
    CallContext,
    CallRequest,
    CallResults,
    CompileError,
    Load,
    Loaded,
    Message,
    PostMortem,
    PostMortemRequest,
    ProcessState,
)


class Dispatcher(Executor):
    loader: Loader  # Of the latest load.

    def __init__(
        self, tell: Callable[[str], str], *, seeded: bool = True, timer: CpuTimer | None = None
    ) -> None:
        super().__init__(tell, timer)
        # A game that a person plays is not seeded.
        self._random = SeededRandom() if seeded else None
        self._usual_console = self._new_console([])
        self._context = CallContext()
        self._home: Path | None = None  # The usual folder, once a test has left it.
        self._breakpoints: set[int] = set()
        self.debug: Callable[[FrameType], None] | None = None  # It stops at a `breakpoint()`.
        self.consoles: list[FakeConsole] = []  # One for each request that is under way.

    def handle(self, request: Message) -> str:
        if not self.waiting:
            self.known_answers, self.answers_ahead, self.predictor = {}, {}, None
        match request:
            case CallRequest():
                return messages.write(self._call(request))
            case Load():
                return messages.write(self._load(request))
            case PostMortemRequest(number):
                return messages.write(self.run(self.errors.post_mortem, number)[0] or PostMortem())
        raise messages.BadMessage

    def on_breakpoint(self, *_: Any, **__: Any) -> None:
        if self.debug:
            self.debug(sys._getframe(1))
        else:
            self._breakpoints.add(sys._getframe(1).f_lineno)

    def _load(self, request: Load) -> Loaded | CompileError:
        if not (self.budget and self.budget.edited == request.edited):
            self.budget = StepBudget(self.timer, request.edited) if request.edited else None
        if self._random:
            self._random.start("load")
        self.screen.echo = None
        self.loader = self._new_loader(request)
        reply: Loaded | CompileError = self._in_console([], self.loader.load)
        if isinstance(reply, Loaded):
            reply.process = self._state()
        return reply

    def _new_loader(self, request: Load) -> Loader:
        return Loader(self, request)

    def _call(self, request: CallRequest) -> CallResults:
        started = clock()
        if self.budget:
            self.budget.count_request(request)
        if self._random and request.seed:
            self._random.start(self.codec.decode(request.seed))
        if request.starts_test:
            self.errors.clear()
            self.run(self.turtle.erase)
            if self.loader.assigned:
                self._in_console([], lambda: self.run(self.loader.undo_assignments))
        patches = self._enter(request.context or self._context)
        reply: CallResults = self._in_console(patches, lambda: self._make_calls(request))
        reply.cpu, reply.process = clock() - started, self._state()
        if not THREADS:  # A browser's clock runs on through a pause.
            reply.cpu = min(reply.cpu, self.timer.limits.kill_seconds)
        return reply

    def _make_calls(self, request: CallRequest) -> CallResults:
        tracer = Tracer(self, self.loader.request, request.trace) if request.trace else None
        if self._context.predictors and not self.waiting:
            # Only the grader's answer restarts the time limit, so leave most of it unused.
            seconds = self.timer.limits.call_seconds / 4
            self.predictor = Predictor(self.codec, self._context.predictors, seconds)
        reply = CallRunner(self, self.loader, request, self._context.stand_ins).run(tracer)
        if tracer:
            tracer.finish()
        if self.predictor:
            reply.predictions = self.predictor.take_unchecked()
        if self.codec.links.by_number or self.screen.echo:
            reply.side_effects, problem = self.run(self.side_effects)
            if problem:  # The two sides no longer agree about their containers.
                problem.lost = True
                reply.problems.append((len(reply.values) - 1, problem))
        return reply

    def _state(self) -> ProcessState | None:
        needs_restart = self.loader.module_changes.needs_restart
        if not (self._breakpoints or needs_restart or self.budget):
            return None
        step_count = self.budget.count() if self.budget else None
        return ProcessState([*self._breakpoints], needs_restart, step_count)

    def _enter(self, context: CallContext) -> list[Change]:
        """Put a context's stand-ins and folder in place, and return its patches."""
        self.codec.enter(context.epoch)
        if context.stand_ins or self.loader.stand_ins.installed:
            self.loader.stand_ins.keep(context.stand_ins.keys() - {"input"})
        if context.folder != self._context.folder:
            self._home = self._home or Path.cwd()
            os.chdir(context.folder or self._home)
        self._context = context
        self.screen.echo = (bytearray(), bytearray()) if context.echo else None
        return [
            (self._namespace(module), name, self.codec.decode(value))
            for module, name, value in context.patches
        ]

    def _namespace(self, module: str) -> dict[str, Any]:
        return self.loader.builtins if module == "builtins" else vars(sys.modules[module])

    def _new_console(self, patches: list[Change]) -> FakeConsole:
        patches = [*self._random.changes, *patches] if self._random else patches
        return FakeConsole(self.screen, self.read_line, self.on_breakpoint, patches)

    def _in_console(self, patches: list[Change], work: Callable[[], Any]) -> Any:
        console = self._new_console(patches) if patches or self.consoles else self._usual_console
        # A request within a call finds the student's changes in place, unless we share a process.
        changes = self.loader.module_changes
        console.module_changes = ModuleChanges() if changes.is_applied else changes
        self.consoles.append(console)
        try:
            with console:
                return work()
        finally:
            if self.consoles.pop() is self._usual_console and not console.is_as_new():
                self._usual_console = self._new_console([])
