"""Reading a `LabSpec` from a collected test file, and refusing one that would score wrongly."""

import inspect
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
from gamelabs.lab_spec import CheckSpec, ExerciseSpec, ItemId, LabSpec, StandInSpec, SuiteFile
from gamelabs.program.source import Source, to_write
from gamelabs.pytest_adapter import suite_text
from gamelabs.pytest_adapter.collect import Collected, OpenSession, collect, loading
from gamelabs.pytest_adapter.hooks import id_of
from gamelabs.pytest_adapter.importing import read_stub
from gamelabs.remote.lazy_import import imported_names
from gamelabs.results import Mistake
from gamelabs.suite import Suite
from gamelabs.suite.declaration import MistakeRule, check_name


def read_spec(file: SuiteFile, stubs: Path) -> LabSpec:
    """Return what a test file declares. No test of this import is ever run.

    The lab's stub is imported from the folder `stubs` only if the suite cannot do without.
    """
    try:
        collected = collect(file, seed=0)
    except GraderFault:
        if not file.same_process:
            raise
        file = replace(file, stubs=stubs)  # Its top-level code needs real values.
        collected = collect(file, seed=0)
    name = file.lab_name
    suite = _declared_in(collected.module) or Suite(name)
    stub, modules = read_stub(file.path.parent, name), collected.modules.by_name
    imported = imported_names(modules.get(name))
    exercises, faults = _read_exercises(suite, collected)
    exercises = [replace(e, is_definition=_is_definition(e, stub, imported)) for e in exercises]
    faults += [*_misnamed_tests(suite, modules.values()), *_faults_of(exercises)]
    if faults:
        raise GraderFault(f"The suite {file.path} cannot be used: {'; '.join(faults)}.")
    return LabSpec(
        name=name,
        title=suite.title,
        order=suite.order,
        suite=file,
        stub=stub,
        exercises=tuple(exercises),
        definitions=_definitions(exercises, stub, imported),
        given=suite.given,
        has_mistake_rules=bool(suite.mistake_rules or suite.diagnoses_file),
        module_definitions=tuple(_module_definitions(collected)),
        suite_imports=suite_text.imports(collected),
        is_script=suite_text.only_runs_scripts(collected),
        has_lab_fixture=any("lab" in item.fixturenames for item in collected.items.values()),
    )


def _module_definitions(collected: Collected) -> Iterator[str]:
    modules = collected.modules
    for module in modules.file.modules:
        names = _to_write(read_stub(modules.folder, module))
        for name in [*names, *imported_names(modules.by_name.get(module))]:
            yield f"{module}.{name}"


def _to_write(stub: Source) -> list[str]:
    return [name for name, nodes in stub.definitions.items() if to_write(nodes[-1])]


def _declared_in(module: ModuleType) -> Suite | None:
    return next((value for value in vars(module).values() if type(value) is Suite), None)


def _read_exercises(suite: Suite, collected: Collected) -> tuple[list[ExerciseSpec], list[str]]:
    """Return the exercises with their checks, and what is wrong with any test's marks."""
    exercises, faults = dict[str, ExerciseSpec](), []
    for each in suite.exercises:
        if each.name in exercises:
            faults.append(f"{each.name} is declared twice")
        stand_in = _stand_in_spec(each.stand_in, collected, None)
        hints, needs = _as_tuple(each.hints), _as_tuple(each.needs)
        exercises[each.name] = ExerciseSpec(each.name, (), hints, needs, stand_in, is_declared=True)
    for test, items in _items_by_test(collected).items():
        if suite.exercises and not items[0].get_closest_marker("exercise"):
            faults.append(f"{test} belongs to no exercise")
            continue
        try:
            exercise = _marked_exercise(items[0], exercises, collected)
            check = _read_check(test, items, exercise)
            exercises[exercise.name] = replace(exercise, checks=(*exercise.checks, check))
        except (TypeError, AttributeError) as error:
            faults.append(f"{test} has a mark with the wrong arguments ({error})")
        file = collected.modules.file
        if inspect.iscoroutinefunction(items[0].obj) and not file.same_process:
            faults.append(f"{test} is async, so it cannot call another process. {file.advice[:-1]}")
    return [*exercises.values()], faults


def _items_by_test(collected: Collected) -> dict[str, list[pytest.Function]]:
    """Group the items by test function, without those that are marked to be skipped or to fail."""
    tests: dict[str, list[pytest.Function]] = {}
    for item in collected.items.values():
        if not _is_excused(item):
            owner = f"{item.cls.__name__}." if item.cls else ""
            tests.setdefault(owner + item.originalname, []).append(item)
    return tests


def _is_excused(item: pytest.Function) -> bool:
    flags = ("__unittest_skip__", "__unittest_expecting_failure__")
    by_unittest = any(getattr(it, flag, False) for it in (item.obj, item.cls) for flag in flags)
    return bool(by_unittest or evaluate_skip_marks(item) or evaluate_xfail_marks(item))


def _marked_exercise(
    item: pytest.Function, known: dict[str, ExerciseSpec], collected: Collected
) -> ExerciseSpec:
    """Return the exercise that a test belongs to, with whatever this test's mark adds to it."""
    mark = item.get_closest_marker("exercise")

    def exercise(
        name: str, *, hints: Any = (), needs: Any = (), stand_in: Any = None
    ) -> ExerciseSpec:
        so_far = known.get(name) or ExerciseSpec(str.__str__(name))
        return replace(
            so_far,
            hints=so_far.hints or _as_tuple(hints),
            needs=so_far.needs or _as_tuple(needs),
            stand_in=so_far.stand_in or _stand_in_spec(stand_in, collected, id_of(item)),
            is_definition=so_far.is_definition and mark is not None,
        )

    return (
        exercise(*mark.args, **mark.kwargs) if mark else exercise(collected.modules.file.lab_name)
    )


def _as_tuple(texts: str | Sequence[str] | None) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts or ())


def _stand_in_spec(value: Any, collected: Collected, item: ItemId | None) -> StandInSpec | None:
    return None if value is None else StandInSpec(value, collected.path, item)


def _read_check(name: str, items: list[pytest.Function], exercise: ExerciseSpec) -> CheckSpec:
    def points(number: float) -> float:
        return number

    points_mark, after_mark = map(items[0].get_closest_marker, ("points", "after"))
    worth = points(*points_mark.args, **points_mark.kwargs) if points_mark else 1
    after = [check_name(test) for test in after_mark.args] if after_mark else []
    if owner := name.rpartition(".")[0]:  # A method may name its neighbour without the class.
        neighbours = [check.name for check in exercise.checks]
        after = [f"{owner}.{test}" if f"{owner}.{test}" in neighbours else test for test in after]
    return CheckSpec(name, _description(items[0]), worth, tuple(after), tuple(map(id_of, items)))


def _description(item: pytest.Function) -> str:
    """Return the first line of a test's docstring, or else its name in words."""
    words = re.sub(r"^test_*", "", item.originalname).replace("_", " ") or item.originalname
    return (inspect.getdoc(item.function) or f"{words[0].upper()}{words[1:]}.").split("\n")[0]


def _is_definition(exercise: ExerciseSpec, stub: Source, imported: list[str]) -> bool:
    if stub.text:
        return exercise.is_definition and exercise.name in stub.definitions
    return exercise.is_definition and (exercise.is_declared or exercise.name in imported)


def _definitions(
    exercises: list[ExerciseSpec], stub: Source, imported: list[str]
) -> tuple[str, ...]:
    names = [exercise.name for exercise in exercises if exercise.is_definition]
    if len(names) < len(exercises):
        names += _to_write(stub)
    return tuple(dict.fromkeys([*names, *imported]))


def _faults_of(exercises: list[ExerciseSpec]) -> Iterator[str]:
    """Yield whatever would make a score wrong."""
    if not exercises:
        yield "it has no tests"
    replaceable = [exercise.name for exercise in exercises if exercise.stand_in]
    for exercise in exercises:
        stand_in = exercise.stand_in.value if exercise.stand_in else None
        if isinstance(stand_in, type) and stand_in.__module__ != "builtins":
            yield f"the stand_in of {exercise.name} is a class, but must be a function or a value"
        if not exercise.checks:
            yield f"{exercise.name} has no checks"
        for need in sorted(set(exercise.needs).difference(replaceable)):
            yield f"{exercise.name} needs {need}, which must be an exercise that has a stand_in"
        for position, check in enumerate(exercise.checks):
            points = check.points
            if not isinstance(points, int | float) or points <= 0 or points * 4 % 1:
                yield f"{check.name} must be worth a positive multiple of 0.25 points"
            if not {*check.after} <= {earlier.name for earlier in exercise.checks[:position]}:
                yield f"`after` on {check.name} must name an earlier check of the same exercise"


def _misnamed_tests(suite: Suite, modules: Iterable[ModuleType]) -> Iterator[str]:
    """Yield a fault for each decorated test that pytest cannot find under a name of its own."""
    functions = [v for module in modules for v in vars(module).values() if inspect.isfunction(v)]
    for test in suite.tests:
        is_kept = "." in check_name(test) or any(_wraps(each, test) for each in functions)
        if not (is_kept and test.__name__.startswith("test")):
            yield f"{test.__name__} must have a name of its own that starts with test_"


def _wraps(function: Any, test: Any) -> bool:
    return inspect.unwrap(function, stop=lambda each: each is test) is test


@lru_cache
def on_seed(spec: LabSpec, seed: int) -> LabSpec:
    """Return the lab with the items that its checks have on this seed."""
    if seed == spec.seed:
        return spec
    tests = _items_by_test(collect(spec.suite, seed))
    if odd := tests.keys() ^ {check.name for each in spec.exercises for check in each.checks}:
        raise GraderFault(
            f"In {spec.suite.path}, the check {min(odd)} exists on one of the seeds 0 and {seed} "
            "only, so the lab's points would differ. "
            "Give it a name and some parameters on every seed."
        )
    exercises = []
    for exercise in spec.exercises:
        checks = [replace(c, items=tuple(map(id_of, tests[c.name]))) for c in exercise.checks]
        exercises.append(replace(exercise, checks=tuple(checks)))
    return replace(spec, exercises=tuple(exercises), seed=seed)


def collect_with_stand_ins(
    spec: LabSpec,
    items: Sequence[ItemId],
    replaced: Iterable[str],
    session: OpenSession | None = None,
) -> tuple[Collected, dict[str, Any]]:
    """Import a suite for these items, and return it with its stand-ins for the `replaced` names.

    Hidden checks borrow stand-ins from the other suite, which is then imported afresh too.
    """
    stand_ins = {e.name: e.stand_in for e in spec.exercises if e.stand_in and e.name in replaced}
    wanted = {spec.suite.path: [*items]}
    for each in stand_ins.values():
        wanted.setdefault(each.file, []).extend([each.item] if each.item else [])
    imports = {
        path: collect(replace(spec.suite, path=path), spec.seed, only, session)
        for path, only in wanted.items()
    }
    fresh = {name: _stand_in(name, at.item, imports[at.file]) for name, at in stand_ins.items()}
    return imports[spec.suite.path], fresh


def _stand_in(name: str, item: ItemId | None, collected: Collected) -> Any:
    if item:
        return next(collected.items[item].iter_markers("exercise")).kwargs["stand_in"]
    suite = _declared_in(collected.module)
    assert suite
    return next(each.stand_in for each in suite.exercises if each.name == name)


def mistake_rules(collected: Collected) -> list[MistakeRule]:
    """Return the rules that this import declares, after loading their file if it has one."""
    if (suite := _declared_in(collected.module)) is None:
        return []
    if suite.diagnoses_file:
        path = collected.path.with_name(suite.diagnoses_file)
        with loading(path), collected.modules.importable():
            collected.modules.load(path)
    return suite.mistake_rules


@lru_cache
def declared_mistakes(spec: LabSpec) -> list[Mistake]:
    """Return every mistake that a lab's suite declares."""
    collected = collect(spec.suite, spec.seed, only=[])
    found = [rule.mistake for rule in mistake_rules(collected)]
    return found + [value for value in vars(collected.module).values() if type(value) is Mistake]
