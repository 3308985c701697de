"""What scoring gives. Every record is frozen, so explaining can read a score and not change it."""

from dataclasses import dataclass

from gamelabs.lab_spec import CheckSpec, ExerciseSpec, ItemId, LabSpec
from gamelabs.program.leftovers import Leftovers
from gamelabs.remote.call import Call, Expected
from gamelabs.results import Mistake, total
from gamelabs.sandbox.student_process import LoadReport, Unloadable, Variant
from gamelabs.wire.messages import PostMortem, RunError


@dataclass(frozen=True, eq=False)
class FailureRecord:
    """All that is known of why one item failed."""

    item: ItemId
    message: str  # The call, what came back, and what was expected.
    call: Call | None  # The one that the message is about, if any.
    expected: Expected | None
    line: int  # Of the student's file, if the test itself has named one.
    printed: str  # By that call.
    makers: tuple[str, ...]  # The functions or classes that made the objects in that call.
    post_mortem: PostMortem  # The variables where that call raised, if it did.
    mistake: Mistake | None  # One that the test has named on the spot.
    has_mistake_function: bool  # The test has given a function that names one, to be called later.
    runaways: tuple[Call, ...]  # The test's calls that overran a limit.
    load: LoadReport

    @property
    def problem(self) -> RunError | None:
        return self.call.problem if self.call else None


@dataclass(frozen=True)
class ItemResult:
    """One run of one pytest item."""

    item: ItemId
    failure: FailureRecord | None
    calls: tuple[Call, ...]  # The latest that it made.
    printed: str  # The first thing that any of its calls printed.
    overran: bool  # Some call passed a limit, even if the test did not mind.
    ran_script: bool
    notes: tuple[str, ...]
    doubts: tuple[str, ...]


@dataclass(frozen=True)
class CheckScore:
    spec: CheckSpec
    items: tuple[ItemResult, ...]  # Those that were run. None are, if earlier checks rule it out.

    @property
    def failure(self) -> FailureRecord | None:
        return next((each.failure for each in self.items if each.failure), None)

    @property
    def passed(self) -> bool:
        return len(self.items) == len(self.spec.items) and not self.failure

    @property
    def score(self) -> float:
        return self.spec.points if self.passed else 0


@dataclass(frozen=True, eq=False)
class Attempt:
    """One exercise, scored on one variant of the program."""

    exercise: ExerciseSpec
    variant: Variant
    load: LoadReport
    checks: tuple[CheckScore, ...]
    leftovers: Leftovers  # The top-level statements that the variant leaves out, and why.
    replaced: tuple[str, ...] = ()  # The prerequisites that had stand-ins,
    stand_ins_used: tuple[str, ...] = ()  # and those of them that the tested code relied on.
    was_fatal: bool = False  # It has taken the whole grader down before, and so was not run.

    @property
    def score(self) -> float:
        return total(check.score for check in self.checks)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def items(self) -> list[ItemResult]:
        return [item for check in self.checks for item in check.items]

    @property
    def failures(self) -> list[FailureRecord]:
        return [item.failure for item in self.items if item.failure]

    @property
    def overran(self) -> bool:
        return self.was_fatal or any(item.overran for item in self.items)


@dataclass(frozen=True)
class LabScore:
    spec: LabSpec
    load: LoadReport  # Of the program as written.
    best: tuple[Attempt, ...] = ()  # For each exercise, the attempt that counts.
    attempts: tuple[Attempt, ...] = ()  # All that were made, in order.
    breakpoints: frozenset[int] = frozenset()
    load_error: Unloadable | None = None  # If there is one, nothing earns a point.
