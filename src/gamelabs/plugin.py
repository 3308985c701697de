"""Grading under a bare `pytest`. A project turns it on with `-p gamelabs.plugin`.

pytest selects the items and reports on them as usual. The engine gives each its verdict, from an
import of its own, since it may have to wait for another check, or be run again with stand-ins.
"""

import io
import textwrap
from collections.abc import Collection, Generator
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Any

import pytest

from gamelabs.course.course import Course, installed_course
from gamelabs.course.lab_files import lab_files, read_lab
from gamelabs.course.load import SETTINGS, open_course
from gamelabs.course.version import require_fresh_grader
from gamelabs.errors import GraderFault, UsageError
from gamelabs.explain.exercise import NOT_TRIED
from gamelabs.explain.lab import ExplainedLab, explain_lab
from gamelabs.grading.runner import open_runner
from gamelabs.grading.score import score_lab
from gamelabs.lab_spec import ItemId, LabSpec, SuiteFile
from gamelabs.pytest_adapter.assemble import on_seed
from gamelabs.pytest_adapter.hooks import SuiteHooks, id_of
from gamelabs.pytest_adapter.importing import SuiteModules
from gamelabs.render.feedback import explanation
from gamelabs.results import LabResult
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.launch import launcher_for
from gamelabs.text import printable

FRONT_END = "gamelabs-front-end"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("gamelabs").addoption
    add("--submission", type=Path, metavar="DIR", help="the folder to grade (default: labs)")
    add("--seed", type=int, default=0, metavar="N", help="the seed for random checks")
    add("--in-process", action="store_true", help="stop at breakpoint(); use it with -s")
    add("--course", type=Path, metavar="DIR", help="the course whose points and files to use")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None]:
    conftest = early_config.rootpath / "tests" / "suites" / "conftest.py"
    modules = SuiteModules(installed_course().suite_file(conftest), early_config)
    with modules.importing(early_config.known_args_namespace.seed):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    """Import a suite as the engine will, so that pytest lists the same items."""
    folder = collector.path if isinstance(collector, pytest.Directory) else collector.path.parent
    if folder.name != "suites":
        return (yield)
    front_end: Any = collector.config.pluginmanager.get_plugin(FRONT_END)
    path = folder / "conftest.py" if isinstance(collector, pytest.Directory) else collector.path
    modules = SuiteModules(front_end.suite_file(path), collector.config)
    with modules.importing(collector.config.getoption("seed")):
        if isinstance(collector, pytest.Module):
            modules.load_conftest()  # It may draw random numbers, or set the seed.
        return (yield)


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    return collection_path == config.rootpath / "tests" / "hidden" or None


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(SuiteHooks(config.getoption("seed")), "gamelabs-suites")
    config.pluginmanager.register(FrontEnd(config), FRONT_END)


@dataclass
class LabRun:
    """The grading of one lab. It takes place when pytest comes to the lab's first item."""

    spec: LabSpec
    file: Path
    is_whole: bool  # No check has been left out, so there can be a score.
    lab: ExplainedLab | None = None
    fault: str = ""

    def grade(self, config: pytest.Config, launcher: Launcher) -> None:
        if self.lab or self.fault:
            return
        with ExitStack() as stack:
            if config.getoption("capture") != "no":  # What the suite itself prints.
                stack.enter_context(redirect_stdout(io.StringIO()))
                stack.enter_context(redirect_stderr(io.StringIO()))
            try:
                self.lab = self._graded(config, launcher)
            except (UsageError, GraderFault) as error:
                self.fault = printable(f"{self.spec.name} could not be graded. {error}")

    def _graded(self, config: pytest.Config, launcher: Launcher) -> ExplainedLab:
        text, modules = read_lab(self.file, self.spec)
        seed, most_failures = config.getoption("seed"), config.getoption("maxfail")
        with open_runner(
            self.spec, text, str(self.file), launcher=launcher, modules=modules, seed=seed
        ) as runner:
            score = score_lab(runner, every_item=True, stop_early=most_failures == 1)
            return explain_lab(runner, score, quick=bool(most_failures) or not self.is_whole)

    @property
    def result(self) -> LabResult | None:
        """Return the lab's result, or None unless all of it has been graded."""
        if self.lab and self.is_whole and len(self.lab.exercises) == len(self.spec.exercises):
            return self.lab.result
        return None

    def failure(self, item: ItemId) -> str:
        """Return why an item fails, or nothing if it passes."""
        if self.lab is None:
            return self.fault
        (name,) = (each.name for each in self.spec.exercises if item in each.items)
        if name not in self.lab.exercises:
            return NOT_TRIED.message
        if (feedback := self.lab.exercises[name].feedback.get(item)) is None:
            return ""
        place = f"{self.file}:{feedback.line}" if feedback.line else self.file
        return printable(f"{explanation(feedback)}\n({name}, {place})")


class FrontEnd:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.runs: dict[pytest.Item, LabRun] = {}
        self.open = ExitStack()
        self._specs: dict[Path, LabSpec] = {}

    @cached_property
    def course(self) -> Course:
        top = self.config.rootpath
        told = self.config.getoption("course") or (top if (top / SETTINGS).is_file() else None)
        return self.open.enter_context(open_course(told))

    def _spec(self, path: Path) -> LabSpec:
        if path not in self._specs:
            self._specs[path] = self.course.read_lab(path)
        return self._specs[path]

    def suite_file(self, path: Path) -> SuiteFile:
        """Return how a file is imported. Whatever is wrong with it is told after collecting."""
        with suppress(UsageError, GraderFault):
            file = self.course.suite_file(path)
            return self._spec(path).suite if file.same_process else file
        return installed_course().suite_file(path)

    @cached_property
    def folder(self) -> Path:
        folder: Path = self.config.getoption("submission") or self.config.rootpath / "labs"
        here = self.config.invocation_params.dir
        return folder.relative_to(here) if folder.is_relative_to(here) else folder

    @cached_property
    def launcher(self) -> Launcher:
        return self.open.enter_context(launcher_for(self.config.getoption("in_process")))

    def pytest_report_header(self) -> str:
        return printable(f"gamelabs: the suites grade {self.folder}/")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        """Like `check`, grade the labs that are there, in the order of the course."""
        yield  # This is where `-k` and `--lf` leave items out.
        files: dict[Path, dict[ItemId, pytest.Item]] = {}
        for item in items:
            is_suite = item.path.parent.name == "suites" and item.path.stem.startswith("test_")
            if is_suite and isinstance(item, pytest.Function):
                files.setdefault(item.path, {})[id_of(item)] = item
        try:
            if files:
                self._plan(self._suites([*files]), files, items)
        except (UsageError, GraderFault) as error:
            raise pytest.UsageError(
                printable(str(error)).replace("--path", "--submission")
            ) from None

    def _suites(self, paths: list[Path]) -> list[LabSpec]:
        course = self.course
        handout = require_fresh_grader(course, self.folder)
        specs = [on_seed(self._spec(path), self.config.getoption("seed")) for path in paths]
        for spec in specs:
            if handout and spec.suite.path.is_relative_to(handout):
                _require_current(course, spec)
        return sorted(specs, key=lambda spec: spec.order)

    def _plan(
        self,
        specs: list[LabSpec],
        selected: dict[Path, dict[ItemId, pytest.Item]],
        items: list[pytest.Item],
    ) -> None:
        files = lab_files(self.course, [spec.name for spec in specs], self.folder, required=False)
        absent = {spec.suite.path for spec in specs if spec.name not in files}
        self.config.hook.pytest_deselected(items=[item for item in items if item.path in absent])
        for spec in specs:
            if spec.name in files:
                part = _narrowed(spec, selected[spec.suite.path])
                run = LabRun(part, files[spec.name], is_whole=part.items == spec.items)
                self.runs |= {selected[spec.suite.path][item]: run for item in part.items}
        items[:] = [i for i in items if i.path not in absent and i not in self.runs] + [*self.runs]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Any:
        if (run := self.runs.get(item)) is None or not isinstance(item, pytest.Function):
            return None
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        started = perf_counter()
        run.grade(self.config, self.launcher)
        failure = run.failure(id_of(item))
        for when in ("setup", "call", "teardown"):
            report = pytest.TestReport(item.nodeid, item.location, {}, "passed", None, when)
            if when == "call":
                report.duration = perf_counter() - started
                if failure:
                    report.outcome, report.longrepr = "failed", failure
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        self.open.close()

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        runs = {run.spec.name: run for run in self.runs.values()}.values()
        results = [run.result for run in runs if run.result]
        if not results:
            return
        terminalreporter.section("gamelabs")
        for result in results:
            terminalreporter.line(f"{result.name}  {result.score:g}/{result.max_score:g}")
            if later := self.course.settings.later_points_in_words(
                result.name, result.hidden_points
            ):
                terminalreporter.line(f"  {printable(later)}")
            for error in result.errors:
                terminalreporter.line(textwrap.indent(explanation(error), "  "), red=True)
            for note in [*result.notes, *result.doubts]:
                terminalreporter.line(f"  Note: {note}")
        if len(results) == len(runs) > 1:
            total, most = sum(r.score for r in results), sum(r.max_score for r in results)
            terminalreporter.line(f"total  {total:g}/{most:g}")


def _require_current(course: Course, spec: LabSpec) -> None:
    """Raise `UsageError` if a handout's suite differs from the installed grader's copy.

    Another lab's handout, unzipped over this one, updates the grader but not this suite.
    """
    installed = course.suite_path(spec.name)
    if installed.is_file() and installed.read_bytes() != spec.suite.path.read_bytes():
        raise UsageError(
            f"{spec.suite.path} differs from the tests in the installed grader, so its score "
            "could be wrong. Run `gamelabs check` to get the right score."
        )


def _narrowed(spec: LabSpec, selected: Collection[ItemId]) -> LabSpec:
    """Return the lab with only the `selected` items. An exercise may be left with no checks."""
    exercises = []
    for exercise in spec.exercises:
        checks = [
            replace(check, items=items)
            for check in exercise.checks
            if (items := tuple(item for item in check.items if item in selected))
        ]
        exercises.append(replace(exercise, checks=tuple(checks)))
    return replace(spec, exercises=tuple(exercises))
