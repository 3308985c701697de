"""Having pytest run a suite's items on a student's file.

Each attempt, and each new load of the file, gets a fresh import of the suite. So nothing that
student code has done to a test's data can reach another attempt, or another student.
"""

import sys
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from _pytest.assertion import util as assertion
from _pytest.runner import runtestprotocol

from gamelabs import limits
from gamelabs.errors import GraderFault
from gamelabs.grading.failures import Comparison, as_failure
from gamelabs.lab_spec import ItemId
from gamelabs.pytest_adapter.assemble import collect_with_stand_ins
from gamelabs.pytest_adapter.collect import Collected
from gamelabs.remote.batches import Calls
from gamelabs.remote.call import Failure
from gamelabs.remote.caller import Caller, masked
from gamelabs.remote.lazy_import import deferred_values, put_in_place, resolve
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.patches import Streams, seeded
from gamelabs.remote.trace_target import TraceTarget
from gamelabs.sandbox.student_process import Unloadable, Variant

PLUGIN = "gamelabs-trials"
FRAMES_A_NESTED_CALL = 20


@dataclass
class ItemRun:
    """One run of one item."""

    item: pytest.Function
    caller: Caller
    error: BaseException | None = None  # The first that the test raised,
    failure: Failure | None = None  # and what that means for the student,
    fault: BaseException | None = None  # unless it is none of the student's doing.
    comparison: Comparison | None = None  # The last that was part of a failing `assert`.
    streams: Streams | None = None
    in_test: bool = False


class Hooks:
    """Follows the trial that is under way. Any other run of a test passes through."""

    trial: ItemRun | None = None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Generator[None]:
        if self.trial:
            self.trial.streams = Streams()
        return (yield from self.pytest_runtest_call())

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None]:
        if (trial := self.trial) is None:
            return (yield)
        trial.in_test, trial.caller.streams = True, trial.streams
        try:
            return (yield)
        finally:
            trial.in_test, trial.caller.streams = False, None

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_runtest_makereport")
    def pytest_subtest_ends(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        """A subtest that fails ends its test, before pytest can report it by itself."""
        report = yield
        if call.excinfo and self.trial and self.trial.in_test:
            raise call.excinfo.value
        return report

    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport | None:
        """A report without a traceback, which nobody would read, and which takes long to format."""
        if (trial := self.trial) is None:
            return None
        if call.excinfo and trial.error is None and not trial.in_test:
            _explain(trial, call.excinfo.value)  # Now, while the test's fixtures still stand.
        outcome: Any = "failed" if call.excinfo else "passed"
        when: Any = call.when
        return pytest.TestReport(item.nodeid, ("", None, ""), {}, outcome, None, when)


def _explain(trial: ItemRun, error: BaseException) -> None:
    trial.error = error
    if trial.caller.submission.variant.edited:  # Nobody will read why an edit has failed.
        return
    try:
        trial.failure = as_failure(error, trial.caller, trial.comparison)
    except (GraderFault, Unloadable, OSError) as fault:
        trial.fault = fault


class Runner:
    collected: Collected  # The latest import, once there is one.

    def __init__(self, stage: RemoteModule, seed: int) -> None:
        self.stage, self.submission, self.seed = stage, stage.submission, seed
        self.items: Sequence[ItemId] = ()  # Those that may be run next.
        self.session: pytest.Session | None = None  # While it may have fixtures to tear down.
        self.is_stale = False  # The file must be loaded again before the next item.
        self.bound_to = 0  # The load whose values the suite's imported names have.
        self.shared_value = False  # A fixture that outlives its test has had one from student code.

    def start_afresh(self, items: Sequence[ItemId]) -> None:
        """Have these items run next, in an import of the suite that no test has used."""
        self.tear_down()
        self.items, self.bound_to = items, 0

    def run(
        self,
        which: ItemId,
        variant: Variant,
        trace_target: TraceTarget | None = None,
        *,
        diagnosing: bool = False,
    ) -> ItemRun:
        """Raises `GraderFault` if the test went wrong for a reason of its own."""
        self.load(variant)
        item = self.collected.items[which]
        with self.collected.modules.importable():
            self.tear_down(but_for=item)
            student_seed = f"{masked(self.seed)} student {item.name}"
            trial = ItemRun(item, Caller(self.stage, student_seed, trace_target))
            trial.caller.had_value = self.shared_value and _has_wide_fixture(item)
            trial.caller.is_diagnosing = diagnosing
            self.stage.call_log.begin_test()
            with (
                seeded(f"{self.seed} suite {item.name}"),
                trial.caller.running(),
                self._lent_to(trial),
            ):
                runtestprotocol(item, log=False, nextitem=item.parent)  # type: ignore[arg-type]
                if trial.error is None and trial.caller.ending:
                    _explain(trial, trial.caller.ending)
        self.shared_value |= trial.caller.had_value
        if trial.caller.problems:  # Code that was cut short may have left a message half sent.
            self.bound_to = 0
        if trial.caller.has_set:
            self._unset(trial)
        if self.submission.machine_error:
            raise self.submission.machine_error
        if isinstance(trial.fault, GraderFault):
            raise GraderFault(f"The check {item.name} {trial.fault}.") from trial.error
        if trial.fault:
            raise trial.fault
        return trial

    def _unset(self, trial: ItemRun) -> None:
        """Undo `lab.set`. After a failure, the diagnoses still need things as they are."""
        is_simple = trial.error is None and not _has_wide_fixture(trial.item)
        with trial.caller.running(), suppress(Failure):
            if is_simple and self.submission.loaded:
                next(iter(Calls(trial.caller, "unset", ""))).finishes()
                return
        self.is_stale = True

    def tear_down(self, but_for: pytest.Item | None = None) -> None:
        """Tear down the fixtures of the last item, but for those that this one shares."""
        if self.session is None:
            return
        state = self.session._setupstate
        if [*state.stack] != (but_for.listchain() if but_for else [])[: len(state.stack)]:
            # The checks that they served are over, whatever student code does to them now.
            with Caller(self.stage).running(), suppress(Exception, pytest.fail.Exception):
                state.teardown_exact(but_for)

    def load(self, variant: Variant, *, anew: bool = False) -> None:
        """Load the student's file and import the suite, unless both are ready."""
        self.submission.prepare(variant, anew=anew or self.is_stale)
        self.is_stale = False
        if self.submission.loaded and self.bound_to == self.submission.loads:
            return
        self.tear_down()
        self.collected, self.stage.stand_ins = collect_with_stand_ins(
            self.stage.spec, self.items, variant.functions
        )
        self.session = self.collected.session
        with self.collected.modules.importable(), seeded(f"{self.seed} load"):
            self._bind()
        self.bound_to, self.shared_value = self.submission.loads, False

    def _bind(self) -> None:
        """Load the file, and give the suite's imported names the student's values."""
        modules = self.collected.modules.by_name
        waiting = [*deferred_values(modules.get(self.stage.spec.name))]
        while True:
            Caller(self.stage).load()
            self.stage.renew()
            if (fatal := self._work_out(waiting)) is None:
                break
            del waiting[fatal]
        if self.stage.resolved:
            files = [module for module in modules.values() if type(module) is ModuleType]
            items = self.collected.items.values()
            roots = [vars(module) for module in files]
            roots += [item.callspec.params for item in items if hasattr(item, "callspec")]
            with Caller(self.stage).running():
                put_in_place(self.stage.resolved, roots, [module.__name__ for module in files])

    def _work_out(self, values: list[Any]) -> int | None:
        """One that fails stays deferred, and fails in its test. Tells which, if any, is fatal."""
        for position, value in enumerate(values):
            with Caller(self.stage).running(), suppress(Exception, SystemExit):
                resolve(value)
            if not self.submission.loaded:
                return position
        return None

    @contextmanager
    def _lent_to(self, trial: ItemRun) -> Iterator[None]:
        """Point what pytest and Python offer the item at this trial."""

        def compared(operator: str, left: Any, right: Any) -> None:
            trial.comparison = Comparison(operator, left, right)

        def share() -> Path:
            return self.submission.folder.share()

        item, plugins = trial.item, trial.item.config.pluginmanager
        if item.cls:
            vars(item)["failfast"] = True
        if not plugins.has_plugin(PLUGIN):
            plugins.register(Hooks(), PLUGIN)
        changes = [
            (Hooks, "trial", trial),
            (assertion, "_reprcompare", compared),
            (vars(item.config)["_tmp_path_factory"], "getbasetemp", share),
            (tempfile, "gettempdir", lambda: str(share())),
        ]
        usual = [(owner, name, getattr(owner, name)) for owner, name, _ in changes]
        depth = sys.getrecursionlimit()
        sys.setrecursionlimit(depth + FRAMES_A_NESTED_CALL * limits.NESTED_CALLS)
        for change in changes:
            setattr(*change)
        try:
            yield
        finally:
            for change in usual:
                setattr(*change)
            sys.setrecursionlimit(depth)


def _has_wide_fixture(item: pytest.Function) -> bool:
    definitions = item._fixtureinfo.name2fixturedefs
    return any(
        found[-1].scope != "function" for name, found in definitions.items() if name != "lab"
    )
