"""What a lab asks for: its exercises and checks, stub, files and limits, as frozen values."""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gamelabs.limits import Limits
from gamelabs.program.source import Source
from gamelabs.results import HIDDEN, total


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
    modules: tuple[str, ...] = ()  # Its lab's further stubs, by the names that import them.
    same_process: bool = False  # Its tests are only listed here, and run somewhere else.
    stubs: Path | None = None  # If listing them takes real values, the folder to import those from.
    stub: Source | None = None  # Its lab's, where that cannot be read from the course's folder.

    @property
    def lab_name(self) -> str:
        return self.path.stem.removeprefix("test_")

    @property
    def advice(self) -> str:
        """What to tell an author whose test needs more than can cross to the student's process."""
        line = f"add `same_process = true` under [labs.{self.lab_name}] in course.toml"
        return f"To have plain pytest run these tests beside the student's code, {line}."

    @property
    def root(self) -> Path:
        """The course's folder, in which the tests run."""
        return self.path.parents[2]

    @property
    def versions_path(self) -> Path:
        """The file that may declare right and wrong versions of the lab's functions."""
        return self.path.with_name(f"versions_{self.lab_name}.py")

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
    # The text of each Python file among them. They take the place of a student's own.
    given_modules: Mapping[str, str] = field(default_factory=dict)
    setup: ProcessSetup = BARE
    module_stubs: Mapping[str, str] = field(default_factory=dict)  # Its further files, by path.
    module_definitions: tuple[str, ...] = ()  # What a student is to define there, as "item.price".
    suite_imports: frozenset[str] = frozenset()  # The top-level modules that its suite imports.
    has_lab_fixture: bool = False
    is_script: bool = False  # Its suite does nothing with it but `lab.run`.
    suite_files: Mapping[str, bytes] = field(default_factory=dict)  # If `same_process`, by path.
    hidden: "LabSpec | None" = None  # Only an instructor has the hidden checks,
    hidden_points: float = 0  # but everyone knows what they are worth.

    @property
    def same_process(self) -> bool:
        """Whether its tests run in the student's process."""
        return self.setup.has_pytest

    @property
    def is_test_file(self) -> bool:
        """Whether what students write is a pytest file."""
        return self.name.startswith("test_")

    @property
    def test_noun(self) -> str:
        """What messages call a student's own test."""
        return "test" if self.is_test_file else "example"

    @property
    def needs_only_marks(self) -> bool:
        """Whether plain pytest could run its suite, were it told of our marks."""
        return not (self.has_lab_fixture or "gamelabs" in self.suite_imports)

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

    def with_own(self, modules: Mapping[str, str]) -> dict[str, str]:
        """Return all the modules to load, given the student's. A stub stands for one they lack."""
        standard = sys.stdlib_module_names  # Only the course may replace one of these.
        own = {p: text for p, text in modules.items() if re.split("[./]", p)[0] not in standard}
        return {**self.module_stubs, **own, **self.given_modules}
