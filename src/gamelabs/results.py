"""The result of grading, as plain data. `dataclasses.asdict` of a `Report` is the JSON format."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Literal

from gamelabs import __version__

FORMAT = 1
HIDDEN = " (hidden)"  # After the name of an exercise whose checks students do not get.
# The mistakes that a check of the student's own examples or tests can name.
INVALID_TEST = "a test of their own is not valid"
MISSED_VERSION = "their own tests miss a wrong version"
ABOUT_OWN_TESTS = (INVALID_TEST, MISSED_VERSION)
PYTHON = ".".join(map(str, sys.version_info[:3]))

Status = Literal["passed", "failed", "not_started"]


def total(points: Iterable[float]) -> float:
    """Return the sum of `points`, rounded to hundredths, since floats do not add up exactly."""
    return round(sum(points), 2)


@dataclass(frozen=True)
class Mistake:
    """A short name for class reports, and a hint that leads toward the fix."""

    name: str
    hint: str


@dataclass(frozen=True, kw_only=True)
class Feedback:
    """The explanation of lost points. Any text may be a student's: escape it before showing it."""

    message: str = ""  # The call, what came back and what was expected; may span lines.
    hint: str = ""
    diagnosis: str = ""  # The name of the mistake, if it was recognised.
    line: int | None = None  # In the student's file.
    traceback: list[str] = field(default_factory=list)  # The student's frames, outermost first.
    printed: str = ""

    def feedback(self) -> "Feedback":
        return Feedback(**{each.name: getattr(self, each.name) for each in fields(Feedback)})


@dataclass(frozen=True, kw_only=True)
class CheckResult(Feedback):
    name: str
    description: str
    score: float
    max_score: float

    @property
    def passed(self) -> bool:
        return self.score == self.max_score


@dataclass(frozen=True, kw_only=True)
class ExerciseResult(Feedback):
    """The result of one exercise. Its feedback is that of its most telling failure."""

    name: str
    status: Status
    score: float
    max_score: float
    stand_ins: list[str] = field(default_factory=list)  # Replaced prerequisites that it used.
    checks: list[CheckResult] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class LabResult:
    name: str
    score: float = field(init=False)
    max_score: float = field(init=False)
    hidden_points: float = 0  # Of hidden checks that were not run, and are no part of `max_score`.
    file: str = ""  # Empty if nothing was handed in.
    error: str = field(init=False)  # The message of the first of `errors`.
    errors: list[Feedback] = field(default_factory=list)  # Why Python cannot run the file.
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # Why else a person should look at the score.
    exercises: list[ExerciseResult]

    def __post_init__(self) -> None:
        object.__setattr__(self, "score", total(exercise.score for exercise in self.exercises))
        object.__setattr__(
            self, "max_score", total(exercise.max_score for exercise in self.exercises)
        )
        object.__setattr__(self, "error", self.errors[0].message if self.errors else "")


@dataclass(frozen=True, kw_only=True)
class Report:
    format: int = FORMAT
    version: str = __version__
    python: str = PYTHON
    seed: int
    suites: str  # A hash of the suites that gave these scores.
    score: float = field(init=False)
    max_score: float = field(init=False)
    labs: list[LabResult]

    def __post_init__(self) -> None:
        object.__setattr__(self, "score", total(lab.score for lab in self.labs))
        object.__setattr__(self, "max_score", total(lab.max_score for lab in self.labs))


def next_step(
    labs: Sequence[LabResult], focus: str = ""
) -> tuple[LabResult, ExerciseResult] | None:
    """Return the first exercise not passed, preferring the lab `focus`, then a started lab."""
    waiting = [(lab, e) for lab in labs for e in lab.exercises if e.status != "passed"]
    return min(
        waiting,
        key=lambda step: (
            step[0].name != focus,
            all(e.status == "not_started" for e in step[0].exercises),
        ),
        default=None,
    )


def next_error(labs: Sequence[LabResult], focus: str = "") -> LabResult | None:
    """Return a lab that Python cannot run, preferring `focus`. It comes before `next_step`."""
    return min((lab for lab in labs if lab.errors), key=lambda lab: lab.name != focus, default=None)
