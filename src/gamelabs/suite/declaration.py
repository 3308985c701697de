"""`Suite` and `Exercise`, with which an author declares a lab. Collecting reads them."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import pytest

from gamelabs.results import Mistake

Function = TypeVar("Function", bound=Callable[..., Any])

MARKS = (
    "exercise(name, hints=(), needs=(), stand_in=None): the exercise that a test is a check of",
    "points(number): what a check is worth, if not 1",
    "after(*tests): try a check only if one of these has passed",
)


@dataclass(frozen=True)
class MistakeRule:
    """A mistake, with a function that looks for it after one of some checks has failed."""

    mistake: Mistake
    symptom: Callable[..., object]
    where: Sequence[str]  # The names of checks, or of their exercises. Empty for all.


class Suite:
    """A lab's exercises. `given` holds the constants to put back if a student changes them.

    `diagnoses` names a file beside the suite that declares its mistakes.
    """

    def __init__(
        self,
        title: str,
        *,
        order: int = 100,
        given: Mapping[str, Any] | None = None,
        diagnoses: str = "",
    ) -> None:
        self.title = title
        self.order = order
        self.given = given or {}
        self.diagnoses_file = diagnoses
        self.exercises: list[Exercise] = []
        self.tests: list[Callable[..., Any]] = []  # Those that `Exercise.check` has decorated.
        self.mistake_rules: list[MistakeRule] = []

    def exercise(
        self,
        name: str,
        *,
        hints: Sequence[str],
        needs: Sequence[str] = (),
        stand_in: Any = None,
    ) -> "Exercise":
        """Declare an exercise, with the exercises that it may call as its `needs`.

        `stand_in` is a right function or value, used in its place when others need it.
        """
        exercise = Exercise(self, name, hints, needs, stand_in)
        self.exercises.append(exercise)
        return exercise

    def mistake(
        self, name: str, *where: "Exercise | Callable[..., Any]"
    ) -> Callable[[Function], Function]:
        """Decorate a diagnosis for these checks and exercises, or else for the whole suite."""
        names = [each.name if isinstance(each, Exercise) else check_name(each) for each in where]

        def declare(symptom: Function) -> Function:
            hint = " ".join((inspect.getdoc(symptom) or "").split())
            self.mistake_rules.append(MistakeRule(Mistake(name, hint), symptom, names))
            return symptom

        return declare


@dataclass(frozen=True, eq=False)
class Exercise:
    suite: Suite
    name: str
    hints: Sequence[str]
    needs: Sequence[str]
    stand_in: Any

    def check(
        self, *, points: float = 1, after: Sequence[Callable[..., Any]] = ()
    ) -> Callable[[Function], Function]:
        """Decorate a test. With `after`, it is tried only if one of those tests has passed."""

        def mark(test: Function) -> Function:
            self.suite.tests.append(test)
            for each in _marks(self.name, points, *map(check_name, after)):
                each(test)
            return test

        return mark

    def mistake(self, name: str, *checks: Callable[..., Any]) -> Callable[[Function], Function]:
        """Decorate a diagnosis for these checks, or else for any check of this exercise."""
        return self.suite.mistake(name, *(checks or [self]))


@lru_cache(typed=True)  # A suite is imported again for every attempt.
def _marks(exercise: str, points: float, *after: str) -> list[pytest.MarkDecorator]:
    return [pytest.mark.exercise(exercise), pytest.mark.points(points), pytest.mark.after(*after)]


def check_name(test: Callable[..., Any] | str) -> str:
    """Return `test_x`, or `TestY.test_x` for a method."""
    if isinstance(test, str):
        return test
    owner, dot, _ = test.__qualname__.rpartition("<locals>.")[2].rpartition(".")
    return owner + dot + test.__name__
