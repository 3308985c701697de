"""What a lab asks for: its exercises and checks, stub, files and limits, as frozen values."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gamelabs.limits import Limits
from gamelabs.program.source import Source
from gamelabs.results import HIDDEN, total
from gamelabs.text import decode_source


class ItemId(NamedTuple):
    """Names the same pytest item in any import of a suite."""

    names: tuple[str, ...]  # Of its classes, if any, and of its function.
    number: int  # Among that function's sets of parameters,
    out_of: int  # of which there are so many.


@dataclass(frozen=True)
class CheckSpec:
    """A test function. It earns its points if each of its items passes."""

    name: str
    description: str
    points: float
    after: tuple[str, ...]  # It is tried only if one of these checks has passed.
    items: tuple[ItemId, ...]


@dataclass(frozen=True)
class StandInSpec:
    """A right version of an exercise, and where a fresh import of the suite has it."""

    value: Any
    file: Path
    item: ItemId | None  # The item whose mark gives it, or None if `Suite.exercise` does.


@dataclass(frozen=True)
class ExerciseSpec:
    name: str
    checks: tuple[CheckSpec, ...] = ()
    hints: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # The exercises that it may call.
    stand_in: StandInSpec | None = None
    is_declared: bool = False  # By `Suite.exercise`, rather than by a mark or by default.
    is_definition: bool = True  # It is named after what the student writes, and not just a title.

    @property
    def points(self) -> float:
        return total(check.points for check in self.checks)

    @property
    def items(self) -> list[ItemId]:
        return [item for check in self.checks for item in check.items]


@dataclass(frozen=True)
class SuiteFile:
    """A test file, with the names of the labs that it may import."""

    path: Path
    lab_names: tuple[str, ...]

    @property
    def root(self) -> Path:
        """The course's folder, in which the tests run."""
        return self.path.parents[2]

    @cached_property
    def prefix(self) -> str:
        """What the file names of the suite's own code start with."""
        return f"{self.path.parent}{os.sep}"


@dataclass(frozen=True)
class ProcessSetup:
    """What a student's process has besides the standard library."""

    packages: tuple[str, ...] = ()  # As pip takes them.
    imports: tuple[str, ...] = ()  # The modules that the stub imports. Theirs are loaded ahead.
    has_pytest: bool = False


BARE = ProcessSetup()


@dataclass(frozen=True, eq=False)
class LabSpec:
    name: str
    title: str
    order: int
    suite: SuiteFile
    stub: Source
    exercises: tuple[ExerciseSpec, ...]
    definitions: tuple[str, ...]  # The names that a student is to define.
    given: Mapping[str, Any]  # Constants to put back if a student changes them.
    has_mistake_rules: bool  # The suite declares mistakes, in its own file or in another.
    seed: int = 0  # The seed for which the checks' `items` are listed.
    limits: Limits = field(default_factory=Limits)
    files: Mapping[str, bytes] = field(default_factory=dict)  # Beside the student's code, by path.
    setup: ProcessSetup = BARE
    hidden: "LabSpec | None" = None  # Only an instructor has the hidden checks,
    hidden_points: float = 0  # but everyone knows what they are worth.

    @property
    def max_score(self) -> float:
        """The points without the hidden checks."""
        return total(exercise.points for exercise in self.exercises)

    @property
    def full_score(self) -> float:
        return total([self.max_score, self.hidden.max_score if self.hidden else 0])

    @property
    def all_exercises(self) -> dict[str, ExerciseSpec]:
        """The exercises, hidden ones included, by their names in a result."""
        hidden = [each for each in self.hidden.exercises if each.checks] if self.hidden else []
        return {e.name: e for e in self.exercises} | {e.name + HIDDEN: e for e in hidden}

    @property
    def items(self) -> list[ItemId]:
        return [item for exercise in self.exercises for item in exercise.items]

    @cached_property
    def given_modules(self) -> dict[str, str]:
        """The text of each Python file among `files`. They take the place of a student's own."""
        modules = {path: data for path, data in self.files.items() if path.endswith(".py")}
        return {path: decode_source(data) for path, data in modules.items()}
