"""One attempt at one exercise: running its checks, and summing up what they found."""

import random
import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.judge import feedback, mistakes
from gamelabs.judge.call import Failure
from gamelabs.judge.lab import Lab
from gamelabs.judge.notes import Notes
from gamelabs.judge.repairs import repairs
from gamelabs.judge.session import Session, Unloadable
from gamelabs.judge.values import show
from gamelabs.records import CheckResult, ExerciseResult, Feedback, Status
from gamelabs.suite import Check, Exercise

NOT_TRIED = Feedback(message="Not tried until the checks before it pass.")


class Attempt:
    def __init__(
        self, session: Session, exercise: Exercise, stand_ins: dict[str, Any], seed: int
    ) -> None:
        self.session = session
        self.exercise = exercise
        self.stand_ins = stand_ins
        self.seed = seed
        self.checks: list[CheckResult] = []
        self.runaway = False  # Code overran a limit.
        self._unstoppable = False  # And its process had to be killed, which takes long.

    def run(self, progress: Callable[[str], None]) -> ExerciseResult:
        for check in self.exercise.checks:
            passed = [result.name for result in self.checks if result.passed]
            waiting = check.after and not any(gate.__name__ in passed for gate in check.after)
            if waiting or self._unstoppable:
                self._record(check, 0, NOT_TRIED)
            else:
                progress(self.exercise.name)
                self._check(check)
        return self._summary()

    def _record(self, check: Check, score: float, why: Feedback) -> None:
        about: dict[str, Any] = {"name": check.name, "description": check.description}
        self.checks.append(CheckResult(score=score, max_score=check.points, **about, **vars(why)))

    def _check(self, check: Check) -> None:
        lab, failure = self._try(check)
        self.runaway |= any(problem.runaway for problem in lab._problems)
        if failure is None:
            self._record(check, check.points, Feedback(printed=feedback.excerpt(lab._printed)))
            return
        why = feedback.of_failure(failure, self.session, self.exercise.name)
        lost = bool(failure.call and failure.call.problem and failure.call.problem.lost)
        self._unstoppable = lost and self.runaway
        if not self.runaway and not lost and all(result.passed for result in self.checks):
            why = self._diagnose(check, failure, why)
        self._record(check, 0, why)

    def _try(self, check: Check, source: str = "") -> tuple[Lab, Failure | None]:
        self.session.prepare(self.stand_ins, source=source)
        self.session.seed = f"{self.seed} student {check.name}"
        random.seed(f"{self.seed} suite {check.name}")
        lab = Lab(self.session)
        try:
            check.function(lab)
        except Failure as failure:
            return lab, failure
        except AssertionError as error:
            return lab, _plain_assert(error, lab)
        except (GraderFault, Unloadable, KeyboardInterrupt):
            raise
        except BaseException as error:  # A skip is one too: only a finished check is evidence.
            frames = traceback.extract_tb(error.__traceback__)
            ours = [f for f in frames if f.filename == check.function.__code__.co_filename]
            where = "".join(f" at {frame.filename}:{frame.lineno}" for frame in ours[-1:])
            raise GraderFault(f"The check {check.name} raised {error!r}{where}.") from error
        return lab, None

    def _diagnose(self, check: Check, failure: Failure, why: Feedback) -> Feedback:
        """Look for a slip of the language behind what seems to be a mistake about the game."""
        session = self.session
        for mistake, line, repaired in repairs(session.source, self.exercise.name):
            notes, session.notes = session.notes, Notes()
            try:
                _, after = self._try(check, repaired)
            except Unloadable:
                continue
            finally:
                session.notes = notes
            if after is None or after.message != failure.message:
                return replace(why, hint=mistake.hint, diagnosis=mistake.name, line=line)
        if feedback.ignores_parameter(session, failure):
            mistake = mistakes.IGNORES_PARAMETER
            return replace(why, hint=mistake.hint, diagnosis=mistake.name)
        return why

    def _summary(self) -> ExerciseResult:
        name, session, checks = self.exercise.name, self.session, self.checks
        score = sum(check.score for check in checks)
        failed = next((check for check in checks if not check.passed), None)
        status: Status = "failed" if failed else "passed"
        printed = next((check.printed for check in checks if check.printed), "")
        why = failed.feedback() if failed else Feedback(printed=printed)
        instead = None
        if not score:
            instead = feedback.of_definition(session, name)
            if not instead and session.source.untouched(name):
                status, instead = "not_started", feedback.of_stub(session.source, name)
            if instead:
                why, checks = instead, [replace(check, **vars(instead)) for check in checks]
        if failed and not why.hint:
            hint = f"What is checked here: {failed.description} Follow your code for this case."
            if status == "not_started":
                hint = next(iter(self.exercise.hints), "")
            why = replace(why, hint=hint)
        return ExerciseResult(
            name=name,
            status=status,
            score=score,
            max_score=self.exercise.points,
            stand_ins=[] if instead else list(self.stand_ins),
            checks=checks,
            **vars(why),
        )


def _plain_assert(error: AssertionError, lab: Lab) -> Failure:
    call = lab._last
    seen = f"{call} {'is' if call.reading else 'returned'} {show(call.value)}. " if call else ""
    statement = traceback.extract_tb(error.__traceback__)[-1].line or ""
    expected = str(error) or f"The check expects: {statement.removeprefix('assert ')}"
    return Failure(seen + expected, None, call)
