"""`Runner` runs a suite's items on a student's program.

Each attempt gets a fresh import of the suite, and a fresh load of the program. So nothing that
student code has done to a test's data can reach another attempt, or another student.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

import pytest

from gamelabs.errors import GraderFault, SeparateProcessFault
from gamelabs.grading import same_process
from gamelabs.grading.comparisons import Comparison
from gamelabs.grading.failures import as_failure
from gamelabs.lab_spec import ItemId, LabSpec
from gamelabs.program.program import Program
from gamelabs.progress import UNWATCHED, Progress
from gamelabs.pytest_adapter import running
from gamelabs.pytest_adapter.assemble import collect_with_stand_ins, on_seed
from gamelabs.pytest_adapter.collect import Collected
from gamelabs.remote import active
from gamelabs.remote.call import Failure
from gamelabs.remote.caller import Caller
from gamelabs.remote.lazy_import import deferred_values, put_in_place, require_names, resolve
from gamelabs.remote.lost_changes import Namespaces, Surroundings, patched_by
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.patches import seeded
from gamelabs.remote.trace_target import TraceTarget
from gamelabs.sandbox.connection import InfrastructureError, Launcher
from gamelabs.sandbox.packages import packages_for
from gamelabs.sandbox.student_process import LoadReport, Unloadable, Variant
from gamelabs.text import printable
from gamelabs.wire.messages import CompileError

T = TypeVar("T")

MOST_MACHINE_ERRORS = 5  # For one lab.


class ShortcutFailed(Exception):
    """A test has gone wrong in a shortcut, so the lab must go on without shortcuts.

    Predicted answers and scenarios let student code run on before the test has seen what it did.
    Only a run without them can tell what went wrong first.
    """


@dataclass(frozen=True)
class ItemRun:
    """An item that has just been run. Its caller can still reach the student's objects."""

    item: ItemId
    caller: Caller
    error: BaseException | None  # The first that the test raised,
    failure: Failure | None  # and what that means for the student. Edited code gets none.


@contextmanager
def open_runner(
    spec: LabSpec,
    source: str,
    filename: str,
    *,
    launcher: Launcher,
    modules: Mapping[str, str] | None = None,
    seed: int = 0,
    progress: Progress = UNWATCHED,
) -> Iterator["Runner"]:
    """Yield a runner for the text of a lab file, with the student's other `modules` by path."""
    program = Program.of(source, spec.with_own(modules or {}))
    module = RemoteModule(on_seed(spec, seed), program, printable(filename), launcher, progress)
    runner = Runner(module, modules or {})
    try:
        yield runner
    except OSError as error:
        raise GraderFault(f"The grader could not run the student's code: {error}") from error
    finally:
        runner.tear_down()
        module.codec.undo_writes()
        module.process.close()


class Runner:
    collected: Collected  # The latest import of the suite, once there is one.

    def __init__(self, module: RemoteModule, own_modules: Mapping[str, str]) -> None:
        self.module, self.spec, self.process = module, module.spec, module.process
        self.own_modules = own_modules  # As they were handed in.
        self.progress = module.process.progress
        self._items: Sequence[ItemId] = ()  # Those that may be run next.
        self._stand_ins: dict[str, Any] = {}  # From the latest import, by name.
        self._session: pytest.Session | None = None  # While it may have fixtures to tear down.
        self._needs_load = False  # A test has left changes in the program that cannot be undone.
        self._imported_for = 0  # The load that the latest import goes with, or 0 if it is stale.
        self._fixture_had_value = False  # One that outlives its test got it from student code.
        self._patched: Namespaces = {}  # The parts of the library that the suite may patch.
        self._machine_errors = 0
        self._endless: set[str] = set()  # Functions that have overrun, in processes that are gone.

    def retrying(self, work: Callable[[], T]) -> T:
        """Do `work`, and start it again whenever the machine has ended the student's process.

        It also starts again after `ShortcutFailed`, which happens at most once in a lab.
        """
        while True:
            try:
                result = work()
                if (error := self.process.machine_error) is None:
                    return result
            except ShortcutFailed:
                continue
            except InfrastructureError as raised:
                error = raised
            self._machine_errors += 1
            if self._machine_errors >= MOST_MACHINE_ERRORS:
                raise GraderFault(
                    f"{error} That happened {MOST_MACHINE_ERRORS} times, so no score was given."
                )
            self.process.recover()

    def load_as_written(self) -> LoadReport:
        """Load the program, without any statements that Python refuses. Raises `Unloadable`."""
        try:
            return self._caller().load()
        except Unloadable as error:
            if not isinstance(error.cause, CompileError):
                raise
        self.process.set_aside_syntax_errors()
        return self._caller().load()

    def start_afresh(self, items: Sequence[ItemId]) -> None:
        """Have these items run next, in a suite and a program that no test has used."""
        self.tear_down()
        self._items, self._imported_for = items, 0
        self.process.isolate()

    def run(self, which: ItemId, variant: Variant, target: TraceTarget | None = None) -> ItemRun:
        """Run an item. Raises `GraderFault` if the test went wrong for a reason of its own."""
        if self.spec.same_process:
            return self.run_there(which, variant)
        self._prepare(variant)
        item, outcomes = self.collected.items[which], list[ItemRun | Exception]()
        could_take_shortcuts = self.module.takes_shortcuts

        def on_error(error: BaseException, compared: running.Compared | None) -> None:
            try:
                comparison = Comparison(*compared) if compared else None
                failure = None if variant.edited else as_failure(error, caller, comparison)
                outcomes.append(ItemRun(which, caller, error, failure))
            except SeparateProcessFault as fault:
                advice = self.spec.suite.advice
                outcomes.append(GraderFault(f"The check {item.name} {fault}. {advice}"))
            except GraderFault as fault:
                outcomes.append(GraderFault(f"The check {item.name} {fault}."))
            except (Unloadable, OSError) as fault:
                outcomes.append(fault)

        with self.collected.modules.importable():
            self.tear_down(but_for=item)
            caller = self.test_caller(f"student {item.name}", target, Surroundings(self._patched))
            if running.listens_for_warnings(item):
                caller.refuse("`recwarn`, or a mark that turns warnings into errors")
            if self._fixture_had_value and running.has_wide_fixture(item):
                caller.note_value()
            with seeded(f"{self.spec.seed} suite {item.name}"), active.running(caller):
                running.run_item(item, on_error, lambda: self.process.folder.share())
                if not outcomes:
                    require_names(item.function)
                if caller.ending and not outcomes:
                    on_error(caller.ending, None)
        self._note_what_is_left(item, caller, has_failed=bool(outcomes))
        if self.process.machine_error:
            raise self.process.machine_error
        if outcomes and caller.has_sent_predictors:
            self.module.takes_shortcuts = False
        if could_take_shortcuts and not self.module.takes_shortcuts:
            raise ShortcutFailed
        outcome = outcomes[0] if outcomes else ItemRun(which, caller, None, None)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def run_there(self, which: ItemId, variant: Variant, diagnosed: Sequence[str] = ()) -> ItemRun:
        """Have the student's process run an item, and any diagnoses for what is `diagnosed`."""
        self.process.choose(variant)
        with active.running(caller := self._caller()):
            failure = same_process.run_item(caller, which, self._endless, diagnosed)
        for problem in (call.problem for call in caller.stopped):
            if problem and problem.kind == "time":
                self._endless.update(name for _, name in problem.frames[-1:])
        return ItemRun(which, caller, failure, failure)

    def test_caller(
        self, name: str, target: TraceTarget | None = None, around: Surroundings | None = None
    ) -> Caller:
        """Return a caller for a new test. `name` goes into the seed of student code's `random`."""
        self.module.call_log.begin_test()
        # Student code must not learn the run's seed from its own. Everyone knows 0.
        seed = hashlib.sha256(str(self.spec.seed).encode()).hexdigest() if self.spec.seed else "0"
        return self._caller(f"{seed} {name}", target, around)

    def tear_down(self, but_for: pytest.Item | None = None) -> None:
        """Tear down the fixtures of the last item, but for those that this one shares."""
        if self._session and running.needs_tear_down(self._session, but_for):
            with active.running(self._caller()):
                running.tear_down(self._session, but_for)

    def _caller(
        self, seed: str = "", target: TraceTarget | None = None, around: Surroundings | None = None
    ) -> Caller:
        functions = self.process.variant.functions
        stand_ins = {name: self._stand_ins.get(name, functions[name]) for name in functions}
        return Caller(self.module, stand_ins, seed, target, around)

    def _note_what_is_left(self, item: pytest.Function, caller: Caller, has_failed: bool) -> None:
        """Decide what must be renewed before the next item."""
        self._fixture_had_value |= caller.had_value
        if caller.stopped:  # Code that was cut short may have left a message half sent.
            self._imported_for = 0
        if "assign" in caller.operations:  # Otherwise the next test's first request undoes them.
            self._needs_load = has_failed or running.has_wide_fixture(item)

    def _prepare(self, variant: Variant) -> None:
        """Load the program and import the suite, unless both are ready."""
        self.process.choose(variant, anew=self._needs_load)
        self._needs_load = False
        if self.process.is_loaded and self._imported_for == self.process.loads:
            return
        self.tear_down()
        self.collected, self._stand_ins = collect_with_stand_ins(
            self.spec, self._items, variant.functions
        )
        self._session = self.collected.session
        self._patched = patched_by(self._suite_files(), packages_for(self.spec.setup).modules)
        with self.collected.modules.importable(), seeded(f"{self.spec.seed} load"):
            self._bind_imported_names()
        self._imported_for, self._fixture_had_value = self.process.loads, False

    def _bind_imported_names(self) -> None:
        """Load the program, and give the names that the suite imports the student's values."""
        modules = self.collected.modules.by_name
        names = (self.spec.name, *self.spec.suite.modules)
        waiting = [value for name in names for value in deferred_values(modules.get(name))]
        while True:
            self._caller().load()
            self.module.forget_objects()
            if (fatal := self._resolve_each(waiting)) is None:
                break
            del waiting[fatal]
        if self.module.resolved:
            files, items = self._suite_files(), self.collected.items.values()
            roots = [vars(module) for module in files]
            roots += [item.callspec.params for item in items if hasattr(item, "callspec")]
            with active.running(self._caller()):
                put_in_place(self.module.resolved, roots, [module.__name__ for module in files])

    def _suite_files(self) -> list[ModuleType]:
        return [
            each for each in self.collected.modules.by_name.values() if type(each) is ModuleType
        ]

    def _resolve_each(self, values: list[Any]) -> int | None:
        """Work out deferred values, and return the position of one that ends the process, if any.

        One that raises stays deferred, and raises again in its test.
        """
        for position, value in enumerate(values):
            with active.running(self._caller()), suppress(Exception, SystemExit):
                resolve(value)
            if not self.process.is_loaded:
                return position
        return None
