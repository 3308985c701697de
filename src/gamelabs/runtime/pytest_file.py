"""Running a student's own test file under the real pytest, in the student's process."""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from gamelabs.runtime import compiler
from gamelabs.runtime.loader import Loader
from gamelabs.runtime.timer import CpuTimer

# Takes a test's name and line, its outcome, and any error but a failed assert. The outcome is
# "passed", "failed", "skipped", or the `ErrorKind` for which the test was stopped.
Report = Callable[[str, int, str, str], None]

OPTIONS = """
    --disable-plugin-autoload --noconftest --import-mode=importlib --assert=plain --capture=sys
    -pno:cacheprovider -pno:faulthandler --tb=no
"""


def run_test_file(loader: Loader, report: Report) -> None:
    import pytest  # Only a lab in which students write tests has it.

    request = loader.request
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        # pytest needs a file, but takes the module from `sys.modules` if it is there.
        file, settings = Path(folder, f"{request.name}.py"), Path(folder, "pytest.ini")
        file.touch()
        settings.touch()
        patch.setitem(sys.modules, request.name, _fresh_module(loader, report))
        for name in (path.removesuffix(".py") for path in request.modules):
            if name.isidentifier() and name not in sys.modules:  # For a patch that names it.
                patch.setitem(sys.modules, name, loader.own_module(name))
        for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(name, raising=False)
        options = [*OPTIONS.split(), "-c", str(settings), f"--confcutdir={folder}", str(file)]
        pytest.main(options, [Reporter(loader.executor.timer, report)])


def _fresh_module(loader: Loader, report: Report) -> ModuleType:
    """Run the file again, so that it imports the version of the function that is now in place."""
    request = loader.request
    module = ModuleType(request.name)
    vars(module).update(__file__=loader.file, __builtins__=loader.builtins)
    for node, code in compiler.statements(request.source, request.filename):
        try:
            if node.lineno not in request.skip:
                exec(code, vars(module))
        except (Exception, SystemExit) as error:
            report("The code outside the tests", node.lineno, "failed", _described(error))
    return module


def _described(error: BaseException) -> str:
    return "" if type(error) is AssertionError else f"It raised {type(error).__name__}: {error}"


class Reporter:
    """A pytest plugin that gives each test its own time, and reports how it has ended."""

    def __init__(self, timer: CpuTimer, report: Report) -> None:
        self.timer, self.report = timer, report
        self.line, self.outcome, self.error = 0, "passed", ""

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            why = str(report.longrepr).strip().split("\n")[-1].removeprefix("E ").strip()
            self.report("The test file", 1, "failed", f"pytest cannot collect its tests: {why}")

    def pytest_runtest_setup(self, item: Any) -> None:
        self.line, self.outcome, self.error = (item.location[1] or 0) + 1, "passed", ""

    def pytest_runtest_makereport(self, call: Any) -> None:
        if call.excinfo and not self.error:
            is_verdict = not isinstance(call.excinfo.value, Exception)  # As from `pytest.raises`.
            self.error = "" if is_verdict else _described(call.excinfo.value)
        self.outcome = self.timer.reason or self.outcome
        self.timer.start()

    def pytest_runtest_logreport(self, report: Any) -> None:
        if not report.passed and self.outcome in ("passed", "skipped"):
            self.outcome = report.outcome

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self.report(nodeid.partition("::")[2], self.line, self.outcome, self.error)
