"""From a collected test file to a suite: what its marks declare, and whether that is sound."""

import inspect
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from gamelabs.errors import GraderFault
from gamelabs.program.source import to_write
from gamelabs.pytest_adapter.collect import Collected, collect, loading
from gamelabs.pytest_adapter.hooks import id_of, lab_name
from gamelabs.pytest_adapter.importing import read_stub
from gamelabs.remote.lazy_import import imported_names
from gamelabs.suite import Mistake, Suite
from gamelabs.suite.declaration import Check, Exercise, ItemId, check_name
from gamelabs.suite.mistake import MistakeRule


def assemble(path: Path) -> Suite:
    """Read what a test file declares. No test of this import is ever run."""
    collected, name = collect(path, seed=0), lab_name(path)
    suite = _declared_in(collected.module) or Suite(name)
    suite.name, suite.path, suite.stub = name, path, read_stub(path.parent, name)
    suite.folder = f"{path.parent}{os.sep}"
    flaws, declared = [], bool(suite.exercises)
    for test, its in _tests(collected.items.values()).items():
        if declared and not its[0].get_closest_marker("exercise"):
            flaws.append(f"{test} belongs to no exercise")
            continue
        try:
            _add_check(suite, test, its)
        except (TypeError, AttributeError) as error:
            flaws.append(f"{test} has a mark with the wrong arguments ({error})")
        if inspect.iscoroutinefunction(its[0].obj):
            flaws.append(f"{test} is async, and no coroutine can cross")
    for exercise in suite.exercises:
        exercise.stand_in_file = path
    modules = collected.modules.by_name
    _name_definitions(suite, imported_names(modules.get(name)))
    if flaws := [*flaws, *_flaws(suite, modules.values())]:
        raise GraderFault(f"The suite {path} is not sound: {'; '.join(flaws)}.")
    return suite


def _declared_in(module: ModuleType) -> Suite | None:
    return next((value for value in vars(module).values() if type(value) is Suite), None)


def _tests(items: Iterable[pytest.Function]) -> dict[str, list[pytest.Function]]:
    """The items of each test function. One that is marked to be skipped or to fail is no check."""
    tests: dict[str, list[pytest.Function]] = {}
    for item in items:
        if not _is_excused(item):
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
    if exercise.stand_in is None and "stand_in" in keywords:
        exercise.stand_in, exercise.stand_in_item = keywords["stand_in"], id_of(items[0])
    exercise.is_definition &= bool(items[0].get_closest_marker("exercise"))
    args, keywords = arguments("points", 1)
    points = _number(*args, **keywords)
    after = [check_name(test) for test in arguments("after")[0]]
    if owner := name.rpartition(".")[0]:  # A method may name its neighbour without the class.
        neighbours = [check.name for check in exercise.checks]
        after = [f"{owner}.{test}" if f"{owner}.{test}" in neighbours else test for test in after]
    exercise.checks.append(Check(name, _description(items[0]), points, after, [*map(id_of, items)]))


def _number(number: float) -> float:
    return number


def _exercise(
    suite: Suite, name: str, *, hints: Any = (), needs: Any = (), stand_in: Any = None
) -> Exercise:
    """The exercise that a mark names. Any one of its marks may give the rest.

    `stand_in` is only accepted here. `_add_check` keeps it, together with the item that it is on.
    """
    exercise = next((each for each in suite.exercises if each.name == name), None)
    if exercise is None:
        suite.exercises.append(exercise := Exercise(str.__str__(name)))
    exercise.hints = exercise.hints or ([hints] if isinstance(hints, str) else hints)
    exercise.needs = exercise.needs or ([needs] if isinstance(needs, str) else needs)
    return exercise


def _description(item: pytest.Function) -> str:
    """The first line of its docstring, or else its name in words."""
    words = re.sub(r"^test_*", "", item.originalname).replace("_", " ") or item.originalname
    return (inspect.getdoc(item.function) or f"{words[0].upper()}{words[1:]}.").split("\n")[0]


def _name_definitions(suite: Suite, imported: list[str]) -> None:
    for exercise in suite.exercises:
        if suite.stub.text:
            exercise.is_definition &= exercise.name in suite.stub.definitions
        elif not exercise.declared:
            exercise.is_definition &= exercise.name in imported
    names = [exercise.name for exercise in suite.exercises if exercise.is_definition]
    if len(names) < len(suite.exercises):
        names += [name for name, nodes in suite.stub.definitions.items() if to_write(nodes[-1])]
    suite.definitions = [*dict.fromkeys([*names, *imported])]


def _flaws(suite: Suite, modules: Iterable[ModuleType]) -> Iterator[str]:
    """Whatever would make a score wrong."""
    if not suite.exercises:
        yield "it has no tests"
    replaceable = [exercise.name for exercise in suite.exercises if exercise.stand_in is not None]
    tests = [value for module in modules for value in _members(module)]
    for exercise in suite.exercises:
        if isinstance(exercise.stand_in, type) and exercise.stand_in.__module__ != "builtins":
            yield f"the stand_in of {exercise.name} is a class, whose instances cannot cross"
        if not exercise.checks:
            yield f"{exercise.name} has no checks"
        for need in sorted(set(exercise.needs).difference(replaceable)):
            yield f"{exercise.name} needs {need}, which is no exercise with a stand_in"
        for test in exercise.decorated:
            kept = "." in check_name(test) or any(_wraps(value, test) for value in tests)
            if not (kept and test.__name__.startswith("test")):
                yield f"{test.__name__} must have a name of its own that starts with test_"
        for position, check in enumerate(exercise.checks):
            points = check.points
            if not isinstance(points, int | float) or points <= 0 or points * 4 % 1:
                yield f"{check.name} must be worth a positive multiple of 0.25 points"
            if not {*check.after} <= {earlier.name for earlier in exercise.checks[:position]}:
                yield f"{check.name} comes after what is no earlier check of its exercise"


def _members(module: ModuleType) -> list[Any]:
    return [value for value in vars(module).values() if inspect.isfunction(value)]


def _wraps(function: Any, test: Any) -> bool:
    return inspect.unwrap(function, stop=lambda each: each is test) is test


def exercises_on_seed(suite: Suite, seed: int) -> list[Exercise]:
    """The suite's exercises, with the items that their checks have on this seed."""
    if seed == suite.seed:
        return suite.exercises
    items, exercises = _items_on_seed(suite.path, seed), []
    if odd := items.keys() ^ {check.name for e in suite.exercises for check in e.checks}:
        raise GraderFault(
            f"In {suite.path}, the check {min(odd)} exists on one of the seeds 0 and {seed} only, "
            "so the lab's points would differ. Give it a name and some parameters on every seed."
        )
    for exercise in suite.exercises:
        checks = [replace(check, items=items[check.name]) for check in exercise.checks]
        exercises.append(replace(exercise, checks=checks))
    return exercises


@lru_cache
def _items_on_seed(path: Path, seed: int) -> dict[str, list[ItemId]]:
    tests = _tests(collect(path, seed).items.values())
    return {name: [*map(id_of, items)] for name, items in tests.items()}


def collect_with_stand_ins(
    path: Path, seed: int, items: Sequence[ItemId], replaced: Sequence[Exercise]
) -> tuple[Collected, dict[str, Any]]:
    """Import a test file for these items, and give that import's stand-ins for the `replaced`.

    Hidden checks borrow stand-ins from the other suite, which is then imported afresh too.
    """
    wanted = {path: [*items]}
    for exercise in replaced:
        wanted.setdefault(exercise.stand_in_file, []).extend(filter(None, [exercise.stand_in_item]))
    imports = {file: collect(file, seed, only) for file, only in wanted.items()}
    return imports[path], {e.name: _stand_in(e, imports[e.stand_in_file]) for e in replaced}


def _stand_in(exercise: Exercise, collected: Collected) -> Any:
    if item := exercise.stand_in_item:
        return next(collected.items[item].iter_markers("exercise")).kwargs["stand_in"]
    suite = _declared_in(collected.module)
    assert suite
    return next(each.stand_in for each in suite.exercises if each.name == exercise.name)


def diagnoses(collected: Collected) -> list[MistakeRule]:
    """Return the diagnoses that this import declares, after loading their file if it has one."""
    if (suite := _declared_in(collected.module)) is None:
        return []
    if suite.diagnoses_file:
        path = collected.path.with_name(suite.diagnoses_file)
        with loading(path), collected.modules.importable():
            collected.modules.load(path)
    return suite.diagnoses


@lru_cache
def mistakes(suite: Suite) -> list[Mistake]:
    """Every mistake that a suite declares."""
    collected = collect(suite.path, suite.seed, only=[])
    found = [diagnosis.mistake for diagnosis in diagnoses(collected)]
    return found + [value for value in vars(collected.module).values() if type(value) is Mistake]
