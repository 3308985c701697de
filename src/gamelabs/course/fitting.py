"""Fitting a suite to its course: its place, points, data files, time limit and hidden checks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from gamelabs.course.course import Course, hidden_path
from gamelabs.errors import GraderFault, UsageError
from gamelabs.pytest_adapter.assemble import assemble
from gamelabs.results import HIDDEN
from gamelabs.suite import Exercise, Suite


def fitted(paths: Sequence[Path], course: Course) -> list[Suite]:
    suites = [assemble(path) for path in paths]
    for suite in suites:
        fit(suite, course)
        if (path := hidden_path(suite.name, course.root)).is_file():
            _add_hidden(suite, assemble(path.resolve()), course)
        known = suite.all_exercises
        for name in course.settings.of(suite.name).points:
            if name not in known and course.file:
                raise course.file.unknown(("labs", suite.name, "points", name), "exercise", known)
    return suites


def fit(suite: Suite, course: Course) -> None:
    """All but the hidden checks, which a bare `pytest` does not run."""
    order, lab = course.settings.order, course.settings.of(suite.name)
    suite.order = order.index(suite.name) if suite.name in order else suite.order
    suite.seconds, suite.hidden_points = float(lab.seconds or suite.seconds), lab.hidden_points
    for name in lab.files:
        if not (path := course.root / "labs" / name).is_file():
            why = f"there is no file labs/{name}. Name each file, and not its folder."
            raise _error(course, (suite.name, "files"), why)
        suite.files[name] = path.read_bytes()
    for exercise in suite.exercises:
        _scale(exercise, suite.name, exercise.name, course)


def _add_hidden(suite: Suite, hidden: Suite, course: Course) -> None:
    """They are a suite of their own, so nothing that they find can show in the other's feedback."""
    shown = {exercise.name: exercise for exercise in suite.exercises}
    for exercise in hidden.exercises:
        _scale(exercise, suite.name, exercise.name + HIDDEN, course)
        if twin := shown.pop(exercise.name, None):
            exercise.needs, exercise.stand_in = twin.needs, twin.stand_in
            exercise.stand_in_file, exercise.stand_in_item = twin.stand_in_file, twin.stand_in_item
    hidden.exercises += [replace(other, checks=[]) for other in shown.values()]  # For stand-ins.
    hidden.definitions = [*dict.fromkeys([*suite.definitions, *hidden.definitions])]
    hidden.given = {**suite.given, **hidden.given}
    hidden.files, hidden.seconds = suite.files, suite.seconds
    suite.hidden, suite.hidden_points = hidden, hidden.max_score


def _scale(exercise: Exercise, lab: str, key: str, course: Course) -> None:
    """To hundredths of a point that add up to the new total."""
    if (points := course.settings.of(lab).points.get(key)) is None:
        return
    totals = accumulate((check.points for check in exercise.checks), initial=0)
    scaled = [round(total * points / exercise.points, 2) for total in totals]
    for check, (before, after) in zip(exercise.checks, pairwise(scaled), strict=True):
        if after == before:
            few = f"{points:g} is too little to share among {len(exercise.checks)} checks."
            raise _error(course, (lab, "points", key), few)
        check.points = round(after - before, 2)


def _error(course: Course, keys: tuple[str, ...], message: str) -> UsageError | GraderFault:
    if course.file:
        return course.file.error(("labs", *keys), message)
    return GraderFault(f"In the lab {keys[0]}, {message} Install the grader again.")
