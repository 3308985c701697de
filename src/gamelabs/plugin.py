"""pytest as a front end to the grader. A project turns it on with `-p gamelabs.plugin`.

Checks depend on one another and may be tried twice, so the `lab` fixture has the engine run a
whole suite, once. Each test then reports the outcome of its own check.
"""

from pathlib import Path

import pytest

from gamelabs import course
from gamelabs.check import Options, grade_work
from gamelabs.errors import GraderFault, UsageError
from gamelabs.explain import explanation
from gamelabs.records import LabResult
from gamelabs.text import printable
from gamelabs.work import lab_files, read_work

FILES = pytest.StashKey[dict[str, Path]]()
RESULTS = pytest.StashKey[dict[str, LabResult | Exception]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("gamelabs").addoption
    add("--submission", type=Path, metavar="DIR", help="the folder to grade (default: labs)")
    add("--seed", type=int, default=0, metavar="N", help="the seed for random checks")
    add("--in-process", action="store_true", help="stop at breakpoint(); use it with -s")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[RESULTS] = {}


def _folder(config: pytest.Config) -> Path:
    folder: Path = config.getoption("submission") or config.rootpath / "labs"
    here = config.invocation_params.dir
    return folder.relative_to(here) if folder.is_relative_to(here) else folder


def _lab_of(item: pytest.Item) -> str:
    """The name of the lab that this item is a check of, if it is one."""
    is_check = "lab" in getattr(item, "fixturenames", ()) and item.path.parent.name == "suites"
    return item.path.stem.removeprefix("test_") if is_check else ""


def pytest_report_header(config: pytest.Config) -> str:
    return printable(f"gamelabs: the suites grade {_folder(config)}/")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Like `check`, grade the labs that are there, in the order of the course."""
    paths = {_lab_of(item): item.path for item in items if _lab_of(item)}
    if not paths:
        return
    try:
        order = {name: course.read_suite(path).order for name, path in paths.items()}
        files = config.stash[FILES] = lab_files(list(paths), _folder(config), required=False)
    except (UsageError, GraderFault) as error:
        raise pytest.UsageError(printable(str(error)).replace("--path", "--submission")) from None
    absent = [item for item in items if _lab_of(item) not in ("", *files)]
    config.hook.pytest_deselected(items=absent)
    items[:] = sorted((i for i in items if i not in absent), key=lambda i: order.get(_lab_of(i), 0))


@pytest.fixture
def lab(request: pytest.FixtureRequest) -> LabResult:
    config, name = request.config, _lab_of(request.node)
    results = config.stash[RESULTS]
    if name not in results:
        file = config.stash[FILES][name]
        options = Options(config.getoption("seed"), in_process=config.getoption("in_process"))
        try:
            work = {name: (course.read_suite(request.path), file, read_work(file))}
            results[name] = grade_work(work, options)[name]
        except (UsageError, GraderFault) as error:
            results[name] = error
    result = results[name]
    if isinstance(result, Exception):
        pytest.fail(printable(f"{name} could not be graded. {result}"), pytrace=False)
    return result


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    result = pyfuncitem.funcargs.get("lab")
    if not isinstance(result, LabResult):
        return None
    exercises = zip(course.read_suite(pyfuncitem.path).exercises, result.exercises, strict=True)
    exercise = next(
        got for due, got in exercises if pyfuncitem.name in (c.name for c in due.checks)
    )
    check = next((check for check in exercise.checks if check.name == pyfuncitem.name), None)
    if check is None or not check.passed:
        why = (check or exercise).feedback()
        place = f"{result.file}:{why.line}" if why.line else result.file
        pytest.fail(f"{explanation(why)}\n({exercise.name}, {place})", pytrace=False)
    return True


def pytest_terminal_summary(
    terminalreporter: pytest.TerminalReporter, config: pytest.Config
) -> None:
    results = [result for result in config.stash[RESULTS].values() if isinstance(result, LabResult)]
    if not results:
        return
    terminalreporter.section("gamelabs")
    for result in results:
        terminalreporter.line(f"{result.name}  {result.score:g}/{result.max_score:g}")
        for note in result.notes:
            terminalreporter.line(f"  Note: {note}")
    if len(results) == len(config.stash[RESULTS]) > 1:
        total, most = sum(r.score for r in results), sum(r.max_score for r in results)
        terminalreporter.line(f"total  {total:g}/{most:g}")
