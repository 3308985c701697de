"""Carries out the judge's requests on a student's code."""

import copy
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gamelabs.runtime.calls import CallRunner
from gamelabs.runtime.console import FakeConsole
from gamelabs.runtime.executor import Executor
from gamelabs.runtime.library import Change, ModuleChanges, SeededRandom
from gamelabs.runtime.loader import Loader
from gamelabs.runtime.step_budget import StepBudget
from gamelabs.runtime.timer import THREADS, Stop, clock
from gamelabs.runtime.tracer import Tracer
from gamelabs.wire import messages
from gamelabs.wire.messages import (
    Batch,
    CallContext,
    Inspect,
    Inspected,
    Load,
    Loaded,
    Message,
    Operation,
    Outcome,
    ReadMeter,
    Results,
    StepCount,
)

OPERATIONS: dict[str, Callable[..., Any]] = {
    "get": getattr,
    "set": setattr,
    "delete": delattr,
    "invoke": lambda owner, name, /, *args, **keywords: getattr(owner, name)(*args, **keywords),
    "vars": lambda owner: {k: v for k, v in vars(owner).items() if k != "__builtins__"},
    "dir": dir,
    "__repr__": repr,  # Unlike the methods themselves, these four check what they are given.
    "__str__": str,
    "__len__": len,
    "__bool__": bool,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "__call__": lambda function, /, *args, **keywords: function(*args, **keywords),
}


class Dispatcher(Executor):
    loader: Loader

    def __init__(self, tell: Callable[[str], str], *, seeded: bool = True) -> None:
        super().__init__(tell)
        self.seeded_random = (
            SeededRandom() if seeded else None
        )  # A game that a person plays is a new one.
        self.usual = self._surroundings([])
        self.around: list[FakeConsole] = []  # One for each request that is under way.
        self.context = CallContext(0, {}, [], "", False)
        self.home: Path | None = None  # The usual folder, once a scene has left it.

    def handle(self, request: Message) -> str:
        if isinstance(request, Inspect):
            return messages.write(Inspected(self.run(self.post_mortem.values, request)[0] or []))
        if not self.waiting:
            self.known, self.scripts, self.breakpoints = {}, {}, set()
        if isinstance(request, ReadMeter):
            budget, self.budget = self.budget, None
            return messages.write(budget.reading() if budget else StepCount())
        if isinstance(request, Load):
            if not (self.budget and self.budget.edited == request.edited):
                self.budget = StepBudget(self.timer, request.edited) if request.edited else None
            if self.seeded_random:
                self.seeded_random.start("load")
            self.screen.echo = None
            self.loader = Loader(self, request)
            loaded = self._surrounded([], self.loader.load)
            if isinstance(loaded, Loaded):
                loaded.needs_restart = self.loader.library.needs_restart
            return messages.write(loaded)
        if not isinstance(request, Batch | Operation):
            raise messages.BadMessage
        started = clock()
        if self.budget:
            self.budget.request(request)
        if self.seeded_random and (seed := self.codec.decode(request.seed)):
            self.seeded_random.start(seed)
        if request.seed:  # A new test begins.
            self.post_mortem.kept.clear()
        patches = self._set(request.context or self.context)
        reply = self._surrounded(patches, lambda: self._carry_out(request))
        reply.cpu, reply.breakpoints = clock() - started, [*self.breakpoints]
        if not THREADS:  # A browser's clock runs on through a pause.
            reply.cpu = min(reply.cpu, self.timer.limits.kill_seconds)
        reply.needs_restart = self.loader.library.needs_restart
        return messages.write(reply)

    def on_breakpoint(self, *_: Any, **__: Any) -> None:
        self.breakpoints.add(sys._getframe(1).f_lineno)

    def _surroundings(self, patches: list[Change]) -> FakeConsole:
        patches = [*self.seeded_random.changes, *patches] if self.seeded_random else patches
        return FakeConsole(self.screen, self.read_line, self.on_breakpoint, patches)

    def _surrounded(self, patches: list[Change], work: Callable[[], Any]) -> Any:
        around = self._surroundings(patches) if patches or self.around else self.usual
        # A request within a call finds the student's changes in place, unless we share a process.
        around.library = ModuleChanges() if self.loader.library.is_applied else self.loader.library
        self.around.append(around)
        try:
            with around:
                return work()
        finally:
            if self.around.pop() is self.usual and not self.usual.is_as_new():
                self.usual = self._surroundings([])

    def _set(self, context: CallContext) -> list[Change]:
        """Set the scene, and give its patches."""
        self.codec.enter(context.epoch)
        if context.stand_ins or self.loader.stand_ins.installed:
            self.loader.stand_ins.keep(context.stand_ins.keys() - {"input"})
        if context.folder != self.context.folder:
            self.home = self.home or Path.cwd()
            os.chdir(context.folder or self.home)
        self.context, self.screen.echo = (
            context,
            (bytearray(), bytearray()) if context.echo else None,
        )
        return [
            (self._namespace(module), name, self.codec.decode(value))
            for module, name, value in context.patches
        ]

    def _namespace(self, module: str) -> dict[str, Any]:
        return self.loader.builtins if module == "builtins" else vars(sys.modules[module])

    def _carry_out(self, request: Batch | Operation) -> Results | Outcome:
        reply: Results | Outcome
        order = request.context.tracing if request.context else None
        tracer = Tracer(self, self.loader.request, order) if order else None
        if isinstance(request, Batch):
            if request.side_effects:
                self.run(self.codec.apply, request.side_effects)
            calls = CallRunner(self, self.loader, request, self.context.stand_ins)
            if tracer:
                calls.function = tracer.following(calls.function)
            reply = calls.make()
        else:
            reply = self._operate(request, tracer)
        if tracer:
            tracer.finish()
        if self.codec.links.by_number or self.screen.echo:
            reply.side_effects, problem = self.run(self.side_effects)
            if problem:  # The two sides no longer agree about their containers.
                problem.lost = True
                if isinstance(reply, Outcome):
                    reply.problem = problem
                else:
                    reply.problems.append((len(reply.values) - 1, problem))
        return reply

    def _operate(self, request: Operation, tracer: Tracer | None) -> Outcome:
        codec, raised = self.codec, [None]
        if not self.waiting:
            self.scripts = {
                name: iter(codec.decode(first)) for name, first in self.context.stand_ins.items()
            }

        def operate() -> Any:
            # The news comes last, and must be heard even if an argument cannot be built.
            try:
                target, *args = codec.decode(request.args)
                keywords = {name: codec.decode(arg) for name, arg in request.keywords.items()}
            finally:
                codec.apply(request.side_effects)
            target = self.loader.module if target is None else target
            try:
                function = OPERATIONS.get(request.name) or getattr(type(target), request.name)
                function = tracer.following(function) if tracer else function
                return codec.encode(function(target, *args, **keywords), live=True)
            except (Stop, MemoryError):
                raise
            except BaseException as error:
                raised[0] = codec.encode(error, live=True)
                raise

        value, problem = self.run(operate)
        printed = [] if self.waiting else self.screen.take()
        return Outcome(raised[0] if problem else value, printed, problem, 0.0, [], None)
