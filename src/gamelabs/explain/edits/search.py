"""Locates a mistake by finding a small edit that makes the whole exercise pass.

The search counts its work in steps and not in seconds, so that a file gets the same hint on any
machine. A step is about one pass of a short loop: see `runtime/step_budget.py`.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

from gamelabs.errors import GraderFault
from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.edits import candidates, kinds
from gamelabs.explain.edits.edit import Edit, EditableCode
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.rerun import for_a_hint, rerun
from gamelabs.explain.rules import cases, endings
from gamelabs.grading.runner import Runner
from gamelabs.lab_spec import ItemId
from gamelabs.progress import SEARCH
from gamelabs.results import Mistake
from gamelabs.sandbox.student_process import Unloadable, Variant
from gamelabs.wire.messages import EditedCode, StepCount

STEPS_A_LOAD = 2500  # The grader's own work is charged to the step budget at these rates.
STEPS_A_TEST = 1500
STEPS_A_COLLECTION = 15_000  # With `same_process`, each load collects the whole suite.

FIRST_TRIES = 8  # These get twice the steps, since a test of thousands of calls takes many.
SHORT_CALL = 6000  # Steps until an edited call counts as endless. Long unedited calls raise it.
LONG_CALL = 300_000  # The same limit, once the edit has fixed the failing test.

# These diagnoses leave the cause open, so the search gets its full budget, as it does with none.
# After any other diagnosis, it gets a smaller budget to find the line.
UNSURE = {*mistakes.BROAD, cases.ONLY_EMPTY.name, cases.ONLY_ABSENT.name}
# These Python mistakes replace an earlier diagnosis, which would describe only their symptom.
OVERRULING = (mistakes.IS_FOR_EQUALS, mistakes.OR_CONSTANT)
# These say all that a missing `return` would, and at a better line.
ABOUT_THE_END = (endings.LOOP_ENDS, endings.NO_BRANCH)


class EditSearch:
    """The edit search for one lab. Its exercises draw on one step budget, in order."""

    def __init__(self, runner: Runner, passed: Collection[str]) -> None:
        self._runner, self._limits = runner, runner.spec.limits
        self._passed = passed  # These exercises are never edited.
        self._spent, self._tries = 0, count()

    def find(self, evidence: Evidence, diagnosis: Diagnosis) -> Edit | None:
        """Return the likeliest edit that makes all of a failed exercise's tests pass."""
        is_sure = diagnosis.mistake and diagnosis.mistake.name not in UNSURE
        most = self._limits.line_search_steps if is_sure else self._limits.search_steps
        problem, load = evidence.failure.problem, evidence.load
        # No step limit can stop code that had to be killed, so each try would take seconds.
        if self._spent >= most or (problem and problem.lost):
            return None
        pieces = candidates.pieces(load, evidence.attempt.exercise, self._passed)
        # Where nothing confines it, an edited program might remove the wrong file.
        is_confined = not self._runner.process.launcher.unenforced
        if not pieces or (not is_confined and candidates.reaches_out(load, pieces)):
            return None
        self._runner.progress.report(SEARCH)
        return for_a_hint(self._runner, partial(self._search, evidence, diagnosis, pieces, most))

    def _search(
        self, evidence: Evidence, diagnosis: Diagnosis, pieces: list[EditableCode], most: int
    ) -> Edit | None:
        failure, variant = evidence.failure, evidence.attempt.variant
        problem, all_steps = failure.problem, self._limits.search_steps
        written = {piece: piece.written for piece in pieces}
        never_ended = problem and (problem.kind != "error" or problem.is_a("RecursionError"))
        patience = SHORT_CALL if never_ended else LONG_CALL
        unedited = self._edited(variant, written, patience, most, by_line=True)
        unedited = replace(unedited, lone_call=failure.call.index if failure.call else None)
        if self._passes(unedited, [failure.item]):
            return None  # It fails only after other tests, so any edit would seem to fix it.
        ran = self._step_count()
        patience = min(max(SHORT_CALL, 4 * ran.longest), LONG_CALL)
        others = [item for item in evidence.attempt.exercise.items if item != failure.item]
        tried = set[str]()
        for piece, edit in candidates.ranked(evidence.load, pieces, failure, diagnosis.line, ran):
            room = min(most * (2 if len(tried) < FIRST_TRIES else 1), all_steps) - self._spent
            if room <= 0:
                break
            if (text := piece.text(edit.changes)) in tried:
                continue
            tried.add(text)
            texts = written | {piece: text}
            trying = self._edited(variant, texts, patience, room)
            proving = self._edited(variant, texts, LONG_CALL, all_steps)
            if self._passes(trying, [failure.item]) and self._passes(proving, others):
                return edit
        return None

    def _edited(
        self,
        variant: Variant,
        texts: dict[EditableCode, str],
        call_steps: int,
        steps: int,
        *,
        by_line: bool = False,
    ) -> Variant:
        statements = [(piece.first, piece.last, text) for piece, text in texts.items()]
        edited = EditedCode(next(self._tries), statements, by_line, call_steps, steps)
        return replace(variant, edited=edited)

    def _passes(self, variant: Variant, items: list[ItemId]) -> bool:
        """Whether all the items pass. A failing one moves to the front, as it may fail again."""
        passes = False
        with suppress(Unloadable, GraderFault):
            for run in rerun(self._runner, variant, items):
                problems = [call.problem for call in run.caller.stopped if call.problem]
                overran = any(each.lost or each.kind in ("time", "idle") for each in problems)
                self._spent += self._limits.search_steps if overran else STEPS_A_TEST
                if run.error:
                    items.insert(0, items.pop(items.index(run.item)))
                    break
            else:
                passes = True
        self._spent += STEPS_A_LOAD + (max(self._step_count().steps, 0) if items else 0)
        self._spent += STEPS_A_COLLECTION * self._runner.spec.same_process
        return passes

    def _step_count(self) -> StepCount:
        return self._runner.process.step_count or StepCount()


def with_edit(diagnosis: Diagnosis, edit: Edit) -> Diagnosis:
    """Return the diagnosis with the line and hint of the edit that fixed the exercise."""
    slip, mistake = edit.slip, diagnosis.mistake
    question = f"Line {edit.line}: {slip.hint}"
    if slip in OVERRULING:
        return replace(diagnosis, mistake=slip, line=edit.line, fact="")
    if mistake is None:
        mistake = Mistake(slip.name, question)
    elif slip is kinds.LAST_RETURN and mistake in ABOUT_THE_END:
        return diagnosis
    elif diagnosis.line != edit.line or mistake.name in mistakes.BROAD:
        mistake = Mistake(mistake.name, f"{mistake.hint} {question}")
    return replace(diagnosis, mistake=mistake, line=edit.line)
