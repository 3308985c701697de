"""Where the suites and stubs are: in the installed package, or in its checkout."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from gamelabs.errors import GraderFault, UsageError
from gamelabs.suite import Mistake, Suite
from gamelabs.text import decode_source

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parents[1]


def suite_path(name: str, root: Path = ROOT) -> Path:
    return root / "tests" / "suites" / f"test_{name}.py"


def stub_path(name: str, root: Path = ROOT) -> Path:
    return root / "labs" / f"{name}.py"


def lab_names(root: Path = ROOT) -> list[str]:
    paths = sorted((root / "tests" / "suites").glob("test_*.py"))
    if not paths:
        raise GraderFault(f"There are no suites in {root}. Install gamelabs again.")
    names = [path.stem.removeprefix("test_") for path in paths]
    if root == PACKAGE / "data":  # In a checkout, `labs` may hold a student's other files.
        for stub in (root / "labs").glob("*.py"):
            if stub.stem not in names:
                raise GraderFault(f"The suite for {stub.stem} is missing. Install gamelabs again.")
    return names


def suites(names: Sequence[str] = (), root: Path = ROOT) -> list[Suite]:
    """The named labs' suites, or all of them, in the order of the course."""
    known = lab_names(root)
    for name in names:
        if name not in known:
            raise UsageError(f"There is no lab called {name!r}. The labs are: {', '.join(known)}.")
    found = [read_suite(suite_path(name, root)) for name in known if name in names or not names]
    return sorted(found, key=lambda suite: suite.order)


@cache
def read_suite(path: Path) -> Suite:
    namespace: dict[str, object] = {"__name__": path.stem, "__file__": str(path)}
    try:
        exec(compile(decode_source(path.read_bytes()), path, "exec", optimize=0), namespace)
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt):
            raise
        raise GraderFault(f"The suite {path} cannot be loaded: {error!r}") from error
    suite = namespace.get("suite")
    if not isinstance(suite, Suite):
        raise GraderFault(f"The suite {path} does not set `suite = Suite(...)`.")
    suite.name = path.stem.removeprefix("test_")
    suite.mistakes = [value for value in namespace.values() if isinstance(value, Mistake)]
    tests = [
        name for name, value in namespace.items() if name.startswith("test") and callable(value)
    ]
    if flaws := _flaws(suite, tests):
        raise GraderFault(f"The suite {path} is not sound: {'; '.join(flaws)}.")
    return suite


def _flaws(suite: Suite, tests: list[str]) -> list[str]:
    """Whatever would make a score wrong, or make pytest and `check` disagree."""
    checks = [check for exercise in suite.exercises for check in exercise.checks]
    names = [check.name for check in checks]
    replaceable = [exercise.name for exercise in suite.exercises if exercise.stand_in is not None]
    flaws = [f"{test} belongs to no exercise" for test in tests if test not in names]
    flaws += [f"{name} must have a name of its own that starts with test_" for name in names
              if name not in tests or names.count(name) > 1]  # fmt: skip
    for exercise in suite.exercises:
        if not exercise.checks:
            flaws.append(f"{exercise.name} has no checks")
        for need in set(exercise.needs).difference(replaceable):
            flaws.append(f"{exercise.name} needs {need}, which is no exercise with a stand_in")
        for position, check in enumerate(exercise.checks):
            if check.points <= 0 or check.points * 4 % 1:
                flaws.append(f"{check.name} must be worth a positive multiple of 0.25 points")
            if hasattr(check.function, "pytestmark"):
                flaws.append(f"{check.name} has a pytest mark, and checks take none")
            if not {*check.after} <= {earlier.function for earlier in exercise.checks[:position]}:
                flaws.append(f"{check.name} comes after what is no earlier check of its exercise")
    return flaws


def suites_hash() -> str:
    digest = hashlib.sha256()
    for name in lab_names():
        digest.update(name.encode() + decode_source(suite_path(name).read_bytes()).encode())
    return digest.hexdigest()[:16]


def package_files() -> dict[str, Path]:
    """Every file that a wheel holds, by its name there."""
    files = {
        f"gamelabs/{path.relative_to(PACKAGE).as_posix()}": path
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    for name in lab_names():
        for path in (stub_path(name), suite_path(name)):
            files[f"gamelabs/data/{path.relative_to(ROOT).as_posix()}"] = path
    return files
