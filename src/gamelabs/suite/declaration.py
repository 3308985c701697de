"""A suite, its exercises and their checks. Collecting the tests fills in what marks declare."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pytest

from gamelabs import limits
from gamelabs.program.source import Source
from gamelabs.results import HIDDEN, total
from gamelabs.suite.mistake import Mistake, MistakeRule
from gamelabs.text import decode_source

Function = TypeVar("Function", bound=Callable[..., Any])

MARKS = (
    "exercise(name, hints=(), needs=(), stand_in=None): the exercise that a test is a check of",
    "points(number): what a check is worth, if not 1",
    "after(*tests): try a check only if one of these has passed",
)


class ItemId(NamedTuple):
    """Names the same pytest item in any import of a suite."""

    names: tuple[str, ...]  # Of its classes, if any, and of its function.
    number: int  # Among that function's sets of parameters,
    out_of: int  # of which there are so many.


@dataclass
class Check:
    """A test function. It earns its points if each of its items passes."""

    name: str
    description: str
    points: float
    after: Sequence[str]
    items: list[ItemId]


@dataclass
class Exercise:
    name: str
    hints: Sequence[str] = ()
    needs: Sequence[str] = ()
    stand_in: Any = None
    stand_in_file: Path = Path()  # The test file that gives the stand-in,
    stand_in_item: ItemId | None = None  # and the item whose mark does, if one does.
    declared: bool = False  # By `Suite.exercise`, rather than by a mark or by default.
    is_definition: bool = True  # It is named after what the student writes, and not just a title.
    checks: list[Check] = field(default_factory=list)
    decorated: list[Callable[..., Any]] = field(default_factory=list)  # By `check`.
    diagnoses: list[MistakeRule] = field(default_factory=list)  # One list serves a whole suite.

    @property
    def points(self) -> float:
        return total(check.points for check in self.checks)

    @property
    def items(self) -> list[ItemId]:
        return [item for check in self.checks for item in check.items]

    def check(
        self, *, points: float = 1, after: Sequence[Callable[..., Any]] = ()
    ) -> Callable[[Function], Function]:
        """Decorate a test. With `after`, it is tried only if one of those tests has passed."""

        def mark(test: Function) -> Function:
            self.decorated.append(test)
            pytest.mark.exercise(self.name)(test)
            pytest.mark.points(points)(test)
            pytest.mark.after.with_args(*after)(test)
            return test

        return mark

    def mistake(self, name: str, *checks: Callable[..., Any]) -> Callable[[Function], Function]:
        """Decorate a diagnosis for these checks, or else for any check of this exercise."""
        return _diagnosis(self.diagnoses, name, checks or [self])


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
        self.diagnoses: list[MistakeRule] = []
        self.exercises: list[Exercise] = []
        # Collecting fills in the rest.
        self.name = ""
        self.path = Path()
        self.folder = ""
        self.stub = Source("")
        self.definitions: list[str] = []  # The names that a student is to define.
        self.seed = 0  # The seed for which the checks' `items` were listed.
        # And the course, these.
        self.seconds = limits.CALL_SECONDS
        self.files: dict[str, bytes] = {}  # Beside the student's code, by path.
        self.hidden: Suite | None = None  # Only an instructor has it,
        self.hidden_points: float = 0  # but everyone knows its worth.

    @property
    def root(self) -> Path:
        """The course's folder, in which its tests run."""
        return self.path.parent.parent.parent

    @property
    def max_score(self) -> float:
        """Without the hidden checks."""
        return total(exercise.points for exercise in self.exercises)

    @property
    def full_score(self) -> float:
        return total([self.max_score, self.hidden.max_score if self.hidden else 0])

    @property
    def all_exercises(self) -> dict[str, Exercise]:
        """The hidden ones too, by their names in a result."""
        hidden = [each for each in self.hidden.exercises if each.checks] if self.hidden else []
        return {e.name: e for e in self.exercises} | {e.name + HIDDEN: e for e in hidden}

    def modules_with(self, own: Mapping[str, str]) -> dict[str, str]:
        """What a student's file can import: their own modules, and the course's over them."""
        given = {path: data for path, data in self.files.items() if path.endswith(".py")}
        return {**own, **{path: decode_source(data) for path, data in given.items()}}

    @property
    def items(self) -> list[ItemId]:
        return [item for exercise in self.exercises for item in exercise.items]

    def exercise(
        self,
        name: str,
        *,
        hints: Sequence[str],
        needs: Sequence[str] = (),
        stand_in: Any = None,
    ) -> Exercise:
        """Declare an exercise, with the exercises that it may call as its `needs`.

        `stand_in` is a right function or value, used in its place when others need it.
        """
        exercise = Exercise(name, hints, needs, stand_in, declared=True, diagnoses=self.diagnoses)
        self.exercises.append(exercise)
        return exercise

    def mistake(
        self, name: str, *where: Exercise | Callable[..., Any]
    ) -> Callable[[Function], Function]:
        """Decorate a diagnosis for these checks and exercises, or else for the whole suite."""
        return _diagnosis(self.diagnoses, name, where)


def check_name(test: Callable[..., Any] | str) -> str:
    """`test_x`, or `TestY.test_x` for a method."""
    if isinstance(test, str):
        return test
    owner, dot, _ = test.__qualname__.rpartition("<locals>.")[2].rpartition(".")
    return owner + dot + test.__name__


def _diagnosis(
    diagnoses: list[MistakeRule], name: str, where: Sequence[Exercise | Callable[..., Any]]
) -> Callable[[Function], Function]:
    def declare(symptom: Function) -> Function:
        hint = " ".join((inspect.getdoc(symptom) or "").split())
        names = [each.name if isinstance(each, Exercise) else check_name(each) for each in where]
        diagnoses.append(MistakeRule(Mistake(name, hint), symptom, names))
        return symptom

    return declare
