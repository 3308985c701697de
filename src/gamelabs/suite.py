"""Everything that a suite uses. `docs/own-lab.md` is the guide."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gamelabs.judge.call import Call, Failure
from gamelabs.judge.draws import expect_fair_draws
from gamelabs.judge.lab import Lab
from gamelabs.judge.mistakes import Mistake
from gamelabs.judge.values import show

__all__ = ["Call", "Failure", "Lab", "Mistake", "Suite", "expect_fair_draws", "show"]

CheckFunction = TypeVar("CheckFunction", bound=Callable[[Lab], None])


@dataclass
class Check:
    function: Callable[[Lab], None]
    points: float
    after: Sequence[Callable[[Lab], None]]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return (inspect.getdoc(self.function) or self.name).split("\n")[0]


@dataclass
class Exercise:
    name: str
    hints: Sequence[str]
    needs: Sequence[str]
    stand_in: Any
    checks: list[Check] = field(default_factory=list)

    @property
    def points(self) -> float:
        return sum(check.points for check in self.checks)

    def check(
        self, *, points: float, after: Sequence[Callable[[Lab], None]] = ()
    ) -> Callable[[CheckFunction], CheckFunction]:
        """Decorate a test. With `after`, it is tried only if one of those tests has passed."""

        def register(function: CheckFunction) -> CheckFunction:
            self.checks.append(Check(function, points, after))
            return function

        return register


class Suite:
    """A lab's exercises. `given` holds the constants to put back if a student changes them."""

    def __init__(
        self, title: str, *, order: int = 100, given: Mapping[str, Any] | None = None
    ) -> None:
        self.title = title
        self.order = order
        self.given = given or {}
        self.exercises: list[Exercise] = []
        self.name = ""  # These two are read off the suite's file.
        self.mistakes: list[Mistake] = []

    @property
    def max_score(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    def exercise(
        self, name: str, *, hints: Sequence[str], needs: Sequence[str] = (), stand_in: Any = None
    ) -> Exercise:
        """Declare an exercise, with the exercises that it may call as its `needs`.

        `stand_in` is a right function or value, used in its place when others need it.
        """
        self.exercises.append(Exercise(name, hints, needs, stand_in))
        return self.exercises[-1]
