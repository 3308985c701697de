"""Having pytest run one collected item on a student's file, as often as that is needed.

pytest has no public way to run an item again, so its private names are gathered here.
"""

import random
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from _pytest.assertion import util as assertion
from _pytest.runner import runtestprotocol

from gamelabs import limits
from gamelabs.diagnose.assertions import Comparison, as_failure
from gamelabs.errors import GraderFault
from gamelabs.judge.memory import memory_of
from gamelabs.sandbox.submission import Unloadable, Variant
from gamelabs.suite import Failure
from gamelabs.suite.batches import Calls
from gamelabs.suite.caller import Caller
from gamelabs.suite.follower import Follower
from gamelabs.suite.imports import deferred_values, importable, resolve
from gamelabs.suite.scene import Streams, seed_both
from gamelabs.suite.stage import Stage

PLUGIN = "gamelabs-trials"
FRAMES_A_NESTED_CALL = 20


@dataclass
class Trial:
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

    trial: Trial | None = None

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


def _explain(trial: Trial, error: BaseException) -> None:
    trial.error = error
    if trial.caller.submission.variant.metering:  # Nobody will read why an edit has failed.
        return
    try:
        trial.failure = as_failure(error, trial.caller, trial.comparison)
    except (GraderFault, Unloadable, OSError) as fault:
        trial.fault = fault


class Runner:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.submission = stage, stage.submission
        self.memory = memory_of(stage.suite)
        self.session = stage.suite.items[0].session
        plugins = self.session.config.pluginmanager
        if not plugins.has_plugin(PLUGIN):
            plugins.register(Hooks(), PLUGIN)
        self.hooks: Any = plugins.get_plugin(PLUGIN)
        self.is_stale = False  # The file must be loaded again before the next item.
        self.bound_to = 0  # The load whose values the suite's imported names have.
        self.shared_value = False  # A fixture that outlives its test has had one from student code.

    def run(
        self, item: pytest.Function, variant: Variant, seed: int, follower: Follower | None = None
    ) -> Trial:
        """Raises `GraderFault` if the test went wrong for a reason of its own."""
        self.submission.prepare(variant, anew=self.is_stale)
        self.is_stale = False
        with importable(self.stage.suite.modules):
            self._bind()
            self.leave_for(item)
            trial = Trial(item, Caller(self.stage, f"{seed} student {item.name}", follower))
            trial.caller.had_value = self.shared_value and _has_wide_fixture(item)
            self.stage.story.begin_test()
            random.seed(f"{seed} suite {item.name}")
            with trial.caller.running(), self._lent_to(trial):
                runtestprotocol(item, log=False, nextitem=item.parent)  # type: ignore[arg-type]
                if trial.error is None and trial.caller.ending:
                    _explain(trial, trial.caller.ending)
        self.shared_value |= trial.caller.had_value
        if trial.caller.problems:  # Code that was cut short may have left a message half sent.
            self.start_afresh()
        if trial.caller.has_set:
            self._unset(trial)
        if self.submission.disturbance:
            raise self.submission.disturbance
        if isinstance(trial.fault, GraderFault):
            raise GraderFault(f"The check {item.name} {trial.fault}.") from trial.error
        if trial.fault:
            raise trial.fault
        return trial

    def _unset(self, trial: Trial) -> None:
        """Undo `lab.set`. After a failure, the diagnoses still need things as they are."""
        is_simple = trial.error is None and not _has_wide_fixture(trial.item)
        with trial.caller.running(), suppress(Failure):
            if is_simple and self.submission.loaded:
                next(iter(Calls(trial.caller, "unset", ""))).finishes()
                return
        self.is_stale = True

    def start_afresh(self) -> None:
        """Have the next item find the suite's data and fixtures as no test has used them."""
        self.bound_to = 0

    def leave_for(self, item: pytest.Item | None) -> None:
        """Tear down the fixtures that `item` does not share with the last one."""
        state = self.session._setupstate
        if [*state.stack] != (item.listchain() if item else [])[: len(state.stack)]:
            # The checks that they served are over, whatever student code does to them now.
            with Caller(self.stage).running(), suppress(Exception, pytest.fail.Exception):
                state.teardown_exact(item)

    def _bind(self) -> None:
        """Load the file, and give the suite's imported names the student's values."""
        if self.submission.loaded and self.bound_to == self.submission.loads:
            return
        self.leave_for(None)
        waiting = [*deferred_values(self.stage.suite.modules.get(self.stage.suite.name))]
        while True:
            Caller(self.stage).load()
            self.stage.renew()
            if (fatal := self._work_out(waiting)) is None:
                break
            del waiting[fatal]
        with Caller(self.stage).running():
            self.memory.restore(self.stage.resolved)
        self.bound_to, self.shared_value = self.submission.loads, False

    def _work_out(self, values: list[Any]) -> int | None:
        """One that fails stays deferred, and fails in its test. Tells which, if any, is fatal."""
        for position, value in enumerate(values):
            with Caller(self.stage).running(), suppress(Exception, SystemExit):
                resolve(value)
            if not self.submission.loaded:
                return position
        return None

    @contextmanager
    def _lent_to(self, trial: Trial) -> Iterator[None]:
        """Make the item as good as new, and point what pytest and Python offer it at this trial."""

        def compared(operator: str, left: Any, right: Any) -> None:
            trial.comparison = Comparison(operator, left, right)

        def share() -> Path:
            return self.submission.folder.share()

        item = trial.item
        if item.cls:
            for name in ("_instance", "_obj", "_excinfo"):
                vars(item).pop(name, None)
            vars(item)["failfast"] = True
        item.user_properties.clear()
        item._report_sections.clear()
        changes = [
            (self.hooks, "trial", trial),
            (assertion, "_reprcompare", compared),
            (vars(item.config)["_tmp_path_factory"], "getbasetemp", share),
            (tempfile, "gettempdir", lambda: str(share())),
            (random, "seed", seed_both),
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
