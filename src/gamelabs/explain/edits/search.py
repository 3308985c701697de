"""Locates a mistake by finding a small edit that makes the tests pass."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.edits import candidates, kinds
from gamelabs.explain.edits.decisions import deciding_test
from gamelabs.explain.edits.edit import Edit
from gamelabs.explain.edits.trials import Budget, Trials
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.rerun import for_a_hint
from gamelabs.grading.records import FailureRecord
from gamelabs.grading.runner import Runner
from gamelabs.progress import SEARCH

FIRST_TRIES = 8  # These get twice the steps, since a test of thousands of calls takes many.
FEWEST_LINES = 7  # Shorter code gets the budget of so many.
RIVAL_ODDS = 0.5  # An edit on another line casts doubt if it has this share of the best odds,
MOST_RIVALS = 8  # and is among the next so many.
FEWEST_MENDED = 2  # An edit that mends only one test has too often done so by chance.
MOST_PARTIAL = 5  # Of the edits that mend only some tests, so many are compared.


@dataclass
class FoundEdit:
    edit: Edit
    mends_all: bool = True  # If not, it mends some of the failures, and breaks nothing.
    rival: Edit | None = None  # One on another line that does as well.


class EditSearch:
    """The edit search for one lab. Its exercises draw on one budget of steps, in order."""

    def __init__(self, runner: Runner, passed: Collection[str]) -> None:
        self._runner, self._limits = runner, runner.spec.limits
        self._passed = passed  # These exercises are never edited.
        self._budget = Budget()

    def find(self, evidence: Evidence, suspect_line: int | None) -> FoundEdit | None:
        """Return the likeliest edit that mends the exercise, or else one that mends part of it."""

        def search(trials: Trials) -> FoundEdit | None:
            edits, partial_edits = _ranked(trials, evidence, suspect_line), list[Edit]()
            for edit in self._within(self._limits.search_steps, edits):
                if not trials.mends(edit.changes, evidence.failure):
                    continue
                if trials.passes_others(edit.changes, evidence.failure):
                    return FoundEdit(edit, rival=_rival(trials, evidence.failure, edit, edits))
                partial_edits.append(edit)
            return _best_partial(trials, partial_edits[:MOST_PARTIAL])

        trials = self._trials(evidence, self._limits.search_steps)
        return for_a_hint(self._runner, partial(search, trials)) if trials else None

    def find_line(self, evidence: Evidence) -> FoundEdit | None:
        """Return an edit that mends a known mistake. The budget goes by the code's length."""

        def search(trials: Trials) -> FoundEdit | None:
            lines = {getattr(node, "lineno", 0) for piece in trials.pieces for node in piece.nodes}
            most = self._limits.line_search_steps * max(len(lines - {0}), FEWEST_LINES)
            edits = self._within(most, _ranked(trials, evidence, evidence.line))
            for edit in edits:
                if trials.mends_all(edit.changes, evidence.failure):
                    return FoundEdit(edit, rival=_rival(trials, evidence.failure, edit, edits))
            return None

        trials = self._trials(evidence, self._limits.search_steps // 4)
        return for_a_hint(self._runner, partial(search, trials)) if trials else None

    def deciding_test(self, failures: Sequence[Evidence]) -> tuple[Evidence, Diagnosis] | None:
        """Find a condition that mends a failure if it goes the other way there."""
        wrong = [each for each in failures if each.has_wrong_result and each.traced_call]
        most = 2 * self._limits.search_steps  # The search for an edit has had the first half.
        trials = self._trials(wrong[0], most) if wrong else None
        search = partial(deciding_test, wrong, most)
        return for_a_hint(self._runner, partial(search, trials)) if trials else None

    def _trials(self, evidence: Evidence, most: int) -> Trials | None:
        """Prepare to edit the failed code, unless that is unsafe or the lab has spent `most`."""
        problem = evidence.failure.problem
        # No step limit can stop code that had to be killed, so each try would take seconds.
        if self._budget.spent >= most or (problem and problem.lost):
            return None
        pieces = candidates.pieces(evidence, self._passed)
        # Where nothing confines it, an edited program might remove the wrong file.
        is_confined = not self._runner.process.launcher.unenforced
        if not pieces or (not is_confined and candidates.reaches_out(evidence.load, pieces)):
            return None
        self._runner.progress.report(SEARCH)
        return Trials(self._runner, evidence.attempt, pieces, self._budget)

    def _within(self, most: int, edits: Iterator[Edit]) -> Iterator[Edit]:
        """Yield edits until the lab has spent `most` steps."""
        for number, edit in enumerate(edits):
            allowed = 2 * most if number < FIRST_TRIES else most
            if self._budget.spent >= min(allowed, self._limits.search_steps):
                return
            yield edit


def _ranked(trials: Trials, evidence: Evidence, suspect_line: int | None) -> Iterator[Edit]:
    if ran := trials.run_unedited(evidence.failure):
        yield from candidates.ranked(evidence.failure, trials.pieces, suspect_line, ran)


def _rival(trials: Trials, failure: FailureRecord, best: Edit, rest: Iterator[Edit]) -> Edit | None:
    """Return an edit on another line that is nearly as likely as the best, and passes too."""
    if best.slip in (kinds.MISSPELT, kinds.MISNAMED):
        return None  # Two spellings of a name can be made to agree at either end.
    others = islice((each for each in rest if each.line != best.line), MOST_RIVALS)
    likely = (edit for edit in others if edit.odds >= best.odds * RIVAL_ODDS)
    return next((edit for edit in likely if trials.mends_all(edit.changes, failure)), None)


def _best_partial(trials: Trials, edits: list[Edit]) -> FoundEdit | None:
    """Return the edit that mends most tests, of those that break none."""
    harmless = [edit for edit in edits if trials.breaks_nothing(edit.changes)]
    counts = [trials.count_mended(edit.changes) for edit in harmless]
    best = [edit for edit, count in zip(harmless, counts, strict=True) if count == max(counts)]
    if not best or (max(counts) < FEWEST_MENDED and best[0].slip is not kinds.MISSPELT):
        return None
    rivals = (edit for edit in best if edit.line != best[0].line)
    return FoundEdit(best[0], mends_all=False, rival=next(rivals, None))
