"""Finding the line of a slip: one at which a small edit makes the whole exercise pass.

It starts once every score is final. Its work is counted in steps and not in seconds, so that a
file gets the same hint on any machine.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from gamelabs.errors import GraderFault
from gamelabs.explain.edits import candidates
from gamelabs.explain.edits.edit import Edit, EditableCode
from gamelabs.explain.mistakes import BROAD
from gamelabs.explain.rules.cases import ONLY_ABSENT, ONLY_EMPTY, Cases
from gamelabs.grading.runner import Runner
from gamelabs.lab_spec import ExerciseSpec, ItemId
from gamelabs.remote.call import Call, Failure
from gamelabs.results import Feedback
from gamelabs.sandbox.connection import StudentCrash
from gamelabs.sandbox.student_process import Unloadable, Variant
from gamelabs.wire.messages import EditedCode, RunError, StepCount

# What the judge's own work counts as, in the steps of `sandbox.child.meter`.
LOAD = 2500
TEST = 1500


FIRST_TRIES = 8  # These get twice the steps, since a test of thousands of calls takes many.
SHORT_CALL = 6000  # An edit is given up as endless after so many, unless longer calls have ended.
LONG_CALL = 300_000  # The same, once it has mended the failing test.


@dataclass
class Lead:
    """The first failure of a check."""

    item: ItemId
    variant: Variant
    failure: Failure
    why: Feedback
    runaways: list[Call]  # Of the same test.
    cases: Cases  # Of the whole attempt.
    last_call: Call | None  # Of the same test, should the failure name none.

    @property
    def problem(self) -> RunError | None:
        return self.failure.call.problem if self.failure.call else None

    @property
    def never_ended(self) -> bool:
        problem = self.problem
        return bool(problem and (problem.kind != "error" or problem.is_a("RecursionError")))

    @property
    def was_killed(self) -> bool:
        """Then the meter could not stop it either, and each try would take seconds."""
        return bool(self.problem and self.problem.lost)


class EditSearch:
    """For one lab, whose exercises share its steps in their order."""

    def __init__(self, runner: Runner, progress: Callable[[], None]) -> None:
        self.runner, self.stage, self.progress = runner, runner.stage, progress
        self.spent = 0

    def slip(self, exercise: ExerciseSpec, lead: Lead, sound: Collection[str]) -> Edit | None:
        """The likeliest edit that mends an exercise. The `sound` ones are not edited."""
        has_cause = lead.why.diagnosis not in ("", *BROAD, ONLY_EMPTY.name, ONLY_ABSENT.name)
        most = (
            self.stage.spec.limits.line_search_steps
            if has_cause
            else self.stage.spec.limits.search_steps
        )
        pieces = candidates.pieces(self.stage, exercise, sound) if self.spent < most else []
        if not pieces or lead.was_killed or self._could_do_harm(pieces):
            return None
        self.progress()
        written = {piece: piece.written for piece in pieces}
        patience = SHORT_CALL if lead.never_ended else LONG_CALL
        passes, ran = self._run([lead.item], lead, _metering(written, patience, most, by_line=True))
        if passes:  # It fails only after other tests, so any edit would seem to mend it.
            return None
        patience = min(max(SHORT_CALL, 4 * ran.longest), LONG_CALL)
        others = [item for item in exercise.items if item != lead.item]
        tried = set[str]()
        for piece, edit in candidates.ranked(self.stage, pieces, lead.failure, lead.why.line, ran):
            room = min(
                most * (2 if len(tried) < FIRST_TRIES else 1), self.stage.spec.limits.search_steps
            )
            if self.spent >= room:
                break
            if (text := piece.text(edit.changes)) in tried:
                continue
            tried.add(text)
            edited = written | {piece: text}
            trying = _metering(edited, patience, room - self.spent)
            proving = _metering(edited, LONG_CALL, self.stage.spec.limits.search_steps)
            if self._run([lead.item], lead, trying)[0] and self._run(others, lead, proving)[0]:
                return edit
        return None

    def _could_do_harm(self, pieces: list[EditableCode]) -> bool:
        """Where nothing confines it, an edited program might remove the wrong file."""
        is_confined = not self.stage.submission.launcher.unenforced
        return not is_confined and candidates.reaches_out(self.stage, pieces)

    def _run(self, items: list[ItemId], lead: Lead, edited: EditedCode) -> tuple[bool, StepCount]:
        """Whether all the items pass, and what that took."""
        passes, submission = False, self.stage.submission
        with suppress(Unloadable, GraderFault):
            passes = self._all_pass(items, replace(lead.variant, edited=edited))
        try:
            reading = submission.read_meter()
        except StudentCrash:
            submission.close()
            passes, reading = False, StepCount(steps=self.stage.spec.limits.search_steps)
        self.spent += LOAD + max(reading.steps, 0)
        return passes, reading

    def _all_pass(self, items: list[ItemId], variant: Variant) -> bool:
        """One that fails moves to the front, since it is likely to fail the next edit too."""
        self.runner.start_afresh([*items])
        for position, item in enumerate(items):
            trial = self.runner.run(item, variant)
            overran = any(each.kind in ("time", "idle") for each in trial.caller.problems)
            self.spent += self.stage.spec.limits.search_steps if overran else TEST
            if trial.error:
                items.insert(0, items.pop(position))
                return False
        return True


def _metering(
    texts: dict[EditableCode, str], call_steps: int, steps: int, *, by_line: bool = False
) -> EditedCode:
    pieces = [(piece.first, piece.last, text) for piece, text in texts.items()]
    return EditedCode(pieces, by_line, call_steps, steps)
