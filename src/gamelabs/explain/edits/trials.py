"""Runs an exercise's tests on edited code, within a budget.

The work is counted in steps and not in seconds, so that a file gets the same hint on any machine.
A step is about one pass of a short loop: see `runtime/step_budget.py`.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

from gamelabs.errors import GraderFault
from gamelabs.explain.edits.edit import Changes, EditableCode
from gamelabs.explain.rerun import rerun
from gamelabs.grading.records import Attempt, FailureRecord
from gamelabs.grading.runner import Runner
from gamelabs.lab_spec import ItemId
from gamelabs.sandbox.student_process import Unloadable, Variant
from gamelabs.wire.messages import EditedCode, StepCount

STEPS_A_LOAD = 2500  # The grader's own work is charged to the budget at these rates.
STEPS_A_TEST = 1500
STEPS_A_COLLECTION = 15_000  # With `same_process`, each load collects the whole suite.

SHORT_CALL = 6000  # Steps until an edited call counts as endless. Long unedited calls raise it.
LONG_TEST = 300_000  # The same for a whole test, once the edit has mended the failing one.
MOST_COUNTED = 6  # Failed tests, for an edit that mends only some.


@dataclass
class Budget:
    """What the exercises of one lab have spent."""

    spent: int = 0
    numbers: "count[int]" = field(default_factory=count)


class Trials:
    """Tries edits on one failed exercise."""

    def __init__(
        self, runner: Runner, attempt: Attempt, pieces: list[EditableCode], budget: Budget
    ) -> None:
        self.pieces, self.budget = pieces, budget
        self._runner, self._attempt = runner, attempt
        self._patience = LONG_TEST
        self._costly: dict[ItemId, bool] = {}
        self._was_stopped = False  # The latest run ended at a limit on steps.
        self._passed = [each.item for each in attempt.items if not each.failure]
        self._failed = [item for item in attempt.exercise.items if item not in self._passed]

    def run_unedited(self, failure: FailureRecord) -> StepCount | None:
        """Return which lines a failed test runs, or None if it fails only after other tests."""
        problem = failure.problem
        never_ended = problem and (problem.kind != "error" or problem.is_a("RecursionError"))
        variant = self._edited({}, SHORT_CALL if never_ended else LONG_TEST, by_line=True)
        variant = replace(variant, lone_call=failure.call.index if failure.call else None)
        if not self._first_to_fail(variant, [failure.item]):
            return None
        ran = self._runner.process.step_count or StepCount()
        self._patience = min(max(SHORT_CALL, 4 * ran.longest), LONG_TEST)
        return ran

    def mends(self, changes: Changes, failure: FailureRecord) -> bool:
        """Whether the test of this failure passes with the changes."""
        return not self._first_to_fail(self._edited(changes, self._patience), [failure.item])

    def passes_others(self, changes: Changes, mended: FailureRecord) -> bool:
        """Whether all the other tests pass with the changes."""
        return self._passes(changes, self._failed, mended.item) and self.breaks_nothing(changes)

    def mends_all(self, changes: Changes, failure: FailureRecord) -> bool:
        return self.mends(changes, failure) and self.passes_others(changes, failure)

    def count_mended(self, changes: Changes) -> int:
        """Return how many of the first tests that have failed pass with the changes."""
        failures = self._attempt.failures[:MOST_COUNTED]
        return sum(self.mends(changes, failure) for failure in failures)

    def breaks_nothing(self, changes: Changes) -> bool:
        """Whether the tests that have passed still do so with the changes."""
        return self._passes(changes, self._passed, None)

    def _passes(self, changes: Changes, items: list[ItemId], but_for: ItemId | None) -> bool:
        """Run the items but for the costly ones. One that fails moves to the front."""
        waiting = [item for item in items if item != but_for and not self._costly.get(item)]
        while waiting and (failed := self._first_to_fail(self._edited(changes), waiting)):
            if not (self._was_stopped and self._is_costly(failed)):
                items.insert(0, items.pop(items.index(failed)))
                return False
            waiting = waiting[waiting.index(failed) + 1 :]
        return True

    def _is_costly(self, item: ItemId) -> bool:
        """Whether a test came to its end when it was scored, but takes too many steps to try."""
        if item not in self._costly:
            results = [each for each in self._attempt.items if each.item == item]
            problems = [each.failure.problem for each in results if each.failure]
            has_ended = bool(results) and not results[0].overran and not any(problems)
            self._costly[item] = has_ended and bool(self._first_to_fail(self._edited({}), [item]))
            self._costly[item] &= self._was_stopped
            if self._costly[item]:
                self.budget.spent -= 2 * LONG_TEST  # This happens only once for a test.
        return self._costly[item]

    def _edited(
        self, changes: Changes, call_steps: int = LONG_TEST, *, by_line: bool = False
    ) -> Variant:
        statements = [(piece.first, piece.last, piece.text(changes)) for piece in self.pieces]
        edited = EditedCode(next(self.budget.numbers), statements, by_line, call_steps, LONG_TEST)
        return replace(self._attempt.variant, edited=edited)

    def _first_to_fail(self, variant: Variant, items: Sequence[ItemId]) -> ItemId | None:
        runner, failed, self._was_stopped = self._runner, items[0], False
        with suppress(Unloadable, GraderFault):
            for run in rerun(runner, variant, items):
                problems = [call.problem for call in run.caller.stopped if call.problem]
                overran = any(each.lost or each.kind in ("time", "idle") for each in problems)
                self.budget.spent += runner.spec.limits.search_steps if overran else STEPS_A_TEST
                if run.error:
                    failed = run.item
                    self._was_stopped = any(each.kind == "endless" for each in problems)
                    break
            else:
                items = []
        steps = runner.process.step_count.steps if runner.process.step_count else 0
        self.budget.spent += STEPS_A_LOAD + max(steps, 0)
        self.budget.spent += STEPS_A_COLLECTION if runner.spec.same_process else 0
        return failed if items else None
