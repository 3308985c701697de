"""From a collected test file to a suite: what its marks declare, and whether that is sound."""

import inspect
import os
import re
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from gamelabs.course.hooks import importing_from, lab_name, modules_of, read_stub
from gamelabs.errors import GraderFault
from gamelabs.source import to_write
from gamelabs.suite import Failure, Mistake, Suite
from gamelabs.suite.declaration import Check, Exercise, check_name
from gamelabs.suite.imports import LabModule, imported_names
from gamelabs.suite.mistake import Diagnosis


def assemble(file: pytest.Module, items: Sequence[pytest.Item], *, whole: bool = True) -> Suite:
    """`whole` says that no test of the file has been left out of `items`."""
    path, namespace = file.path, vars(file.obj)
    name = lab_name(path)
    suite = next((v for v in namespace.values() if type(v) is Suite), None) or Suite(name)
    suite.name, suite.path, suite.stub = name, path, read_stub(path)
    suite.folder = f"{path.parent}{os.sep}"
    suite.imports_failure = any(value is Failure for value in namespace.values())
    suite.modules = {
        key: module
        for key, module in modules_of(file.config, path.parent).items()
        if key == name or not (isinstance(module, LabModule) or _is_other_suite(key, path.stem))
    } | {path.stem: file.obj}
    flaws, declared = [], bool(suite.exercises)
    for test, its in _tests(items).items():
        if declared and not its[0].get_closest_marker("exercise"):
            flaws.append(f"{test} belongs to no exercise")
            continue
        try:
            _add_check(suite, test, its)
        except (TypeError, AttributeError) as error:
            flaws.append(f"{test} has a mark with the wrong arguments ({error})")
    _name_definitions(suite)
    if flaws := [*flaws, *_flaws(suite), *(_gaps(suite) if whole else ())]:
        raise GraderFault(f"The suite {path} is not sound: {'; '.join(flaws)}.")
    return suite


def _is_other_suite(module: str, own: str) -> bool:
    name = module.rpartition(".")[2]
    return name.startswith("test_") and name != own


def _tests(items: Sequence[pytest.Item]) -> dict[str, list[pytest.Function]]:
    """The items of each test function. One that is marked to be skipped or to fail is no check."""
    tests: dict[str, list[pytest.Function]] = {}
    for item in items:
        if isinstance(item, pytest.Function) and not _is_excused(item):
            owner = f"{item.cls.__name__}." if item.cls else ""
            tests.setdefault(owner + item.originalname, []).append(item)
    return tests


def _is_excused(item: pytest.Function) -> bool:
    flags = ("__unittest_skip__", "__unittest_expecting_failure__")
    by_unittest = any(getattr(it, flag, False) for it in (item.obj, item.cls) for flag in flags)
    return bool(by_unittest or evaluate_skip_marks(item) or evaluate_xfail_marks(item))


def _add_check(suite: Suite, name: str, items: list[pytest.Function]) -> None:
    def arguments(mark: str, *default: Any) -> tuple[Sequence[Any], dict[str, Any]]:
        found = items[0].get_closest_marker(mark)
        return (found.args, dict(found.kwargs)) if found else (default, {})

    args, keywords = arguments("exercise", suite.name)
    exercise = _exercise(suite, *args, **keywords)
    exercise.is_definition &= bool(items[0].get_closest_marker("exercise"))
    args, keywords = arguments("points", 1)
    points = _number(*args, **keywords)
    after = [check_name(test) for test in arguments("after")[0]]
    if owner := name.rpartition(".")[0]:  # A method may name its neighbour without the class.
        neighbours = [check.name for check in exercise.checks]
        after = [f"{owner}.{test}" if f"{owner}.{test}" in neighbours else test for test in after]
    exercise.checks.append(Check(name, _description(items[0]), points, after, items))


def _number(number: float) -> float:
    return number


def _exercise(
    suite: Suite, name: str, *, hints: Any = (), needs: Any = (), stand_in: Any = None
) -> Exercise:
    """The exercise that a mark names. Any one of its marks may give the rest."""
    exercise = next((each for each in suite.exercises if each.name == name), None)
    if exercise is None:
        suite.exercises.append(exercise := Exercise(str.__str__(name)))
    exercise.hints = exercise.hints or ([hints] if isinstance(hints, str) else hints)
    exercise.needs = exercise.needs or ([needs] if isinstance(needs, str) else needs)
    exercise.stand_in = stand_in if exercise.stand_in is None else exercise.stand_in
    return exercise


def _description(item: pytest.Function) -> str:
    """The first line of its docstring, or else its name in words."""
    words = re.sub(r"^test_*", "", item.originalname).replace("_", " ") or item.originalname
    return (inspect.getdoc(item.function) or f"{words[0].upper()}{words[1:]}.").split("\n")[0]


def _name_definitions(suite: Suite) -> None:
    imported = imported_names(suite.modules.get(suite.name))
    for exercise in suite.exercises:
        if suite.stub.text:
            exercise.is_definition &= exercise.name in suite.stub.definitions
        elif not exercise.declared:
            exercise.is_definition &= exercise.name in imported
    names = [exercise.name for exercise in suite.exercises if exercise.is_definition]
    if len(names) < len(suite.exercises):
        names += [name for name, nodes in suite.stub.definitions.items() if to_write(nodes[-1])]
    suite.definitions = [*dict.fromkeys([*names, *imported])]


def _flaws(suite: Suite) -> Iterator[str]:
    """Whatever would make a score wrong."""
    for exercise in suite.exercises:
        if isinstance(exercise.stand_in, type) and exercise.stand_in.__module__ != "builtins":
            yield f"the stand_in of {exercise.name} is a class, whose instances cannot cross"
        for check in exercise.checks:
            points = check.points
            if not isinstance(points, int | float) or points <= 0 or points * 4 % 1:
                yield f"{check.name} must be worth a positive multiple of 0.25 points"
            if any(inspect.iscoroutinefunction(item.obj) for item in check.items):
                yield f"{check.name} is async, and no coroutine can cross"


def _gaps(suite: Suite) -> Iterator[str]:
    """The flaws that show only when every test has been collected."""
    if not suite.exercises:
        yield "it has no tests"
    replaceable = [exercise.name for exercise in suite.exercises if exercise.stand_in is not None]
    tests = [value for module in suite.modules.values() for value in _members(module)]
    for exercise in suite.exercises:
        if not exercise.checks:
            yield f"{exercise.name} has no checks"
        for need in sorted(set(exercise.needs).difference(replaceable)):
            yield f"{exercise.name} needs {need}, which is no exercise with a stand_in"
        for test in exercise.decorated:
            kept = "." in check_name(test) or any(_wraps(value, test) for value in tests)
            if not (kept and test.__name__.startswith("test")):
                yield f"{test.__name__} must have a name of its own that starts with test_"
        for position, check in enumerate(exercise.checks):
            if not {*check.after} <= {earlier.name for earlier in exercise.checks[:position]}:
                yield f"{check.name} comes after what is no earlier check of its exercise"


def _members(module: ModuleType) -> list[Any]:
    return [value for value in vars(module).values() if inspect.isfunction(value)]


def _wraps(function: Any, test: Any) -> bool:
    return inspect.unwrap(function, stop=lambda each: each is test) is test


def diagnoses(suite: Suite) -> list[Diagnosis]:
    """The file that holds them is read only when they are first needed."""
    name = suite.diagnoses_file.removesuffix(".py")
    if name and name not in suite.modules:
        path, module = suite.path.with_name(suite.diagnoses_file), ModuleType(name)
        module.__file__ = str(path)
        try:
            with importing_from(path.parent, suite.modules):
                exec(compile(path.read_bytes(), path, "exec"), vars(module))
        except Exception as error:
            raise GraderFault(f"The diagnoses in {path} cannot be loaded: {error!r}") from error
        suite.modules[name] = module
    return suite.diagnoses


def mistakes(suite: Suite) -> list[Mistake]:
    """Every mistake that a suite declares."""
    found = [diagnosis.mistake for diagnosis in diagnoses(suite)]
    constants = vars(suite.modules[suite.path.stem]).values()
    return found + [value for value in constants if type(value) is Mistake]
