"""Having pytest run one item of a collected suite, outside any run of its own."""

import sys
import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import pytest
from _pytest.assertion import util as assertion
from _pytest.runner import runtestprotocol
from _pytest.warnings import catch_warnings_for_item

from gamelabs import limits

PLUGIN = "gamelabs-running"
FRAMES_A_NESTED_CALL = 20

Compared = tuple[str, Any, Any]  # The operator and the two sides of a comparison in an `assert`.
OnError = Callable[[BaseException, Compared | None], None]


@dataclass
class RunningItem:
    on_error: OnError
    compared: Compared | None = None  # The last that was part of a failing `assert`.
    in_test: bool = False
    has_failed: bool = False


class RunHooks:
    """Follows the item that `run_item` is running. Any other run of a test passes through."""

    running: ClassVar[RunningItem | None] = None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None]:
        if (running := self.running) is None:
            return (yield)
        running.in_test = True
        try:
            return (yield)
        finally:
            running.in_test = False

    pytest_runtest_setup = pytest_runtest_call

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_runtest_makereport")
    def pytest_subtest_ends(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        """End a test at its first subtest that fails, before pytest can report that by itself."""
        report = yield
        if call.excinfo and self.running and self.running.in_test:
            raise call.excinfo.value
        return report

    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport | None:
        """Make a report without a traceback, which nobody would read, and is slow to format."""
        if (running := self.running) is None:
            return None
        if call.excinfo and not (running.has_failed or running.in_test):
            running.has_failed = True
            running.on_error(call.excinfo.value, running.compared)
        outcome: Any = "failed" if call.excinfo else "passed"
        when: Any = call.when
        return pytest.TestReport(item.nodeid, ("", None, ""), {}, outcome, None, when)


def run_item(item: pytest.Function, on_error: OnError, temp_folder: Callable[[], Path]) -> None:
    """Run an item. `on_error` gets its first exception, while the test's fixtures still stand.

    `temp_folder` gives the place for `tmp_path` and `tempfile`, if the test asks for one.
    """
    depth = sys.getrecursionlimit()  # Calls may nest across both sides.
    sys.setrecursionlimit(depth + FRAMES_A_NESTED_CALL * limits.NESTED_CALLS)
    try:
        _run(item, item.parent, on_error, temp_folder)
    finally:
        sys.setrecursionlimit(depth)


def run_plainly(item: pytest.Function, on_error: OnError, temp_folder: Callable[[], Path]) -> None:
    """As `run_item`, but with pytest's own handling of warnings, and of fixtures that end here."""
    items = item.session.items
    following = next(iter(items[items.index(item) + 1 :]), None) if item in items else None
    with catch_warnings_for_item(item.config, item.ihook, "runtest", item):
        _run(item, following, on_error, temp_folder)


def _run(
    item: pytest.Function, following: Any, on_error: OnError, temp_folder: Callable[[], Path]
) -> None:
    running, plugins = RunningItem(on_error), item.config.pluginmanager

    def note_comparison(operator: str, left: Any, right: Any) -> None:
        running.compared = operator, left, right

    if item.cls:
        vars(item)["failfast"] = True
    if not plugins.has_plugin(PLUGIN):
        plugins.register(RunHooks(), PLUGIN)
    with _patched(
        (RunHooks, "running", running),
        (assertion, "_reprcompare", note_comparison),
        (vars(item.config)["_tmp_path_factory"], "getbasetemp", temp_folder),
        (tempfile, "gettempdir", lambda: str(temp_folder())),
    ):
        runtestprotocol(item, log=False, nextitem=following)


@contextmanager
def _patched(*changes: tuple[Any, str, Any]) -> Iterator[None]:
    """Set these attributes for the length of a `with` block."""
    usual = [(owner, name, getattr(owner, name)) for owner, name, _ in changes]
    for change in changes:
        setattr(*change)
    try:
        yield
    finally:
        for change in usual:
            setattr(*change)


def tear_down(session: pytest.Session, but_for: pytest.Item | None) -> None:
    """Tear down the last item's fixtures, but for those that the next one shares.

    Errors are dropped: the checks that the fixtures served are over.
    """
    with suppress(Exception, pytest.fail.Exception):
        session._setupstate.teardown_exact(but_for)


def needs_tear_down(session: pytest.Session, but_for: pytest.Item | None) -> bool:
    stack = [*session._setupstate.stack]
    return stack != (but_for.listchain() if but_for else [])[: len(stack)]


def listens_for_warnings(item: pytest.Function) -> bool:
    filters = [text for mark in item.iter_markers("filterwarnings") for text in mark.args]
    return "recwarn" in item.fixturenames or any(text.startswith("error") for text in filters)


def has_wide_fixture(item: pytest.Function) -> bool:
    """Whether an item uses a fixture that outlives it, other than `lab`."""
    definitions = item._fixtureinfo.name2fixturedefs
    return any(
        found[-1].scope != "function" for name, found in definitions.items() if name != "lab"
    )
