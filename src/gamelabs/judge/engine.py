"""The one grading path: every front end gets its scores from `grade_lab`."""

import random
import traceback
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.judge import feedback, mistakes
from gamelabs.judge.call import Failure
from gamelabs.judge.connection import Launcher
from gamelabs.judge.lab import Lab
from gamelabs.judge.problem import Problem
from gamelabs.judge.repairs import repairs
from gamelabs.judge.session import Session, Unloadable
from gamelabs.judge.values import show
from gamelabs.records import CheckResult, ExerciseResult, Feedback, LabResult, Status
from gamelabs.suite import Check, Exercise, Suite
from gamelabs.text import printable


def grade_lab(
    suite: Suite,
    source: str,
    filename: str,
    *,
    seed: int = 0,
    launcher: Launcher,
    progress: Callable[[str], None] = lambda step: None,
    fatal: Collection[str] = (),
) -> LabResult:
    """Grade the text of one lab file. Raises `GraderFault` rather than give a doubtful score.

    `progress` is told each exercise and "line N" before it runs. A caller that cannot survive
    a crash of student code starts again, with the step that brought it down among `fatal`.
    """
    filename = printable(filename)
    session = Session(
        source,
        filename,
        given=suite.given,
        exercises=[exercise.name for exercise in suite.exercises],
        launcher=launcher,
        on_line=lambda line: progress(f"line {line}"),
    )
    for step in fatal:
        if step.startswith("line "):
            session.abandon(int(step.split()[1]), Problem("time"))
    try:
        with closing(session):
            session.load()
            results = Grading(suite, session, seed, progress, fatal).run()
    except Unloadable as error:
        why = feedback.of_unloadable(error, session.source)
        results = [_unchecked(exercise, "failed", why) for exercise in suite.exercises]
        return LabResult(name=suite.name, file=filename, error=why.message, exercises=results)
    except OSError as error:
        raise GraderFault(f"The grader could not run the student's code: {error}") from error
    return LabResult(name=suite.name, file=filename, notes=session.notes.texts(), exercises=results)


def missing_lab(suite: Suite, message: str) -> LabResult:
    why = Feedback(message=message)
    return LabResult(
        name=suite.name, exercises=[_unchecked(e, "not_started", why) for e in suite.exercises]
    )


def _unchecked(exercise: Exercise, status: Status, why: Feedback) -> ExerciseResult:
    return ExerciseResult(
        name=exercise.name, status=status, score=0, max_score=exercise.points, **asdict(why)
    )


class Grading:
    def __init__(
        self,
        suite: Suite,
        session: Session,
        seed: int,
        progress: Callable[[str], None],
        fatal: Collection[str],
    ) -> None:
        self.suite, self.session, self.seed = suite, session, seed
        self.progress, self.fatal = progress, fatal
        self.results: dict[str, ExerciseResult] = {}
        self.runaways = set(fatal)  # Exercises in which code overran a limit.
        self.spoilt = False  # Wrong code has run, and may have left anything behind.

    def run(self) -> list[ExerciseResult]:
        for exercise in self.suite.exercises:
            # Do not wait for the same endless loop again in every exercise that builds on it.
            if self.runaways.isdisjoint(self._broken(exercise)):
                self.results[exercise.name] = self._attempt(exercise, {})
            self._retry(exercise)
        for exercise in self.suite.exercises:  # A prerequisite may come later in the lab.
            self._retry(exercise)
        return [self.results[exercise.name] for exercise in self.suite.exercises]

    def _broken(self, exercise: Exercise) -> list[str]:
        graded = [self.results[name] for name in exercise.needs if name in self.results]
        return [result.name for result in graded if result.status != "passed"]

    def _retry(self, exercise: Exercise) -> None:
        """One mistake costs once: try again with right stand-ins for all prerequisites."""
        first = self.results.get(exercise.name)
        if not self._broken(exercise) or (first and (first.status != "failed" or first.stand_ins)):
            return
        stand_ins = {e.name: e.stand_in for e in self.suite.exercises if e.name in exercise.needs}
        second = self._attempt(exercise, stand_ins)
        self.results[exercise.name] = first if first and first.score > second.score else second

    def _attempt(self, exercise: Exercise, stand_ins: dict[str, Any]) -> ExerciseResult:
        name, session = exercise.name, self.session
        if name in self.fatal:
            message = f"{name} ran past a limit or crashed Python, and had to be stopped."
            return _unchecked(
                exercise, "failed", feedback.feedback(message, mistakes.ENDLESS_LOOP, None)
            )
        session.prepare(stand_ins, anew=self.spoilt)
        session.load()
        checks: list[CheckResult] = []
        lost = False
        for check in exercise.checks:
            passed = [result.name for result in checks if result.passed]
            if lost or (check.after and not any(gate.__name__ in passed for gate in check.after)):
                waiting = Feedback(message="Not tried until the checks above it pass.")
                checks.append(_checked(check, 0, waiting))
                continue
            result, lost = self._check(
                exercise, check, stand_ins, diagnose=len(passed) == len(checks)
            )
            checks.append(result)
        self.spoilt = not all(check.passed for check in checks)
        return self._summary(exercise, checks, list(stand_ins))

    def _check(
        self, exercise: Exercise, check: Check, stand_ins: dict[str, Any], diagnose: bool
    ) -> tuple[CheckResult, bool]:
        """A check's result, and whether it cost us the student's process."""
        self.progress(exercise.name)
        self.session.prepare(stand_ins)
        lab, failure = self._run(check)
        runaway = any(problem.runaway for problem in lab._problems)
        if runaway:
            self.runaways.add(exercise.name)
        if failure is None:
            return _checked(
                check, check.points, Feedback(printed=feedback.excerpt(lab._printed))
            ), False
        why = feedback.of_failure(failure, self.session, exercise.name)
        problem = failure.call and failure.call.problem
        lost = bool(problem and problem.lost)
        if diagnose and not runaway and not lost:
            why = self._diagnose(exercise, check, stand_ins, failure, why)
        return _checked(check, 0, why), lost and runaway

    def _run(self, check: Check) -> tuple[Lab, Failure | None]:
        lab = Lab(self.session)
        self.session.seed = f"{self.seed} student {check.name}"
        random.seed(f"{self.seed} suite {check.name}")
        try:
            check.function(lab)
        except Failure as failure:
            return lab, failure
        except AssertionError as error:
            return lab, _plain_assert(error, lab)
        except (GraderFault, Unloadable, KeyboardInterrupt):
            raise
        except BaseException as error:  # A skip is one too: only a finished check is evidence.
            frame = traceback.extract_tb(error.__traceback__)[1:][-1:]
            where = "".join(f" at {f.filename}:{f.lineno}" for f in frame)
            raise GraderFault(f"The check {check.name} raised {error!r}{where}.") from error
        return lab, None

    def _diagnose(
        self,
        exercise: Exercise,
        check: Check,
        stand_ins: dict[str, Any],
        failure: Failure,
        why: Feedback,
    ) -> Feedback:
        """Look for a slip of the language behind what seems to be a mistake about the game."""
        session = self.session
        blamed = [(mistakes.IGNORES_PARAMETER, why.line)] * feedback.ignores_parameter(
            session.source, failure
        )
        for mistake, line, repaired in repairs(session.source, exercise.name):
            notes, session.notes = session.notes, type(session.notes)()
            session.prepare(stand_ins, source=repaired)
            try:
                _, after = self._run(check)
            except Unloadable:
                continue
            finally:
                session.notes = notes
                session.prepare(stand_ins)
            if after is None or after.message != failure.message:
                blamed.insert(0, (mistake, line))
        for mistake, at in blamed[:1]:
            return replace(why, hint=mistake.hint, diagnosis=mistake.name, line=at)
        return why

    def _summary(
        self, exercise: Exercise, checks: list[CheckResult], stand_ins: list[str]
    ) -> ExerciseResult:
        name, session = exercise.name, self.session
        score = sum(check.score for check in checks)
        failed = [check for check in checks if not check.passed]
        status: Status = "failed" if failed else "passed"
        why = Feedback(printed=next((check.printed for check in checks if check.printed), ""))
        if failed:
            why = Feedback(**{key: getattr(failed[0], key) for key in vars(why)})
        if failed and not score:
            session.load()
            if misplaced := feedback.of_definition(session, name):
                why = misplaced
            elif session.source.untouched(name) and (stub := session.source.definition(name)):
                status, why = (
                    "not_started",
                    Feedback(message=f"{name} is not started.", line=stub.lineno),
                )
            if why.message != failed[0].message:
                checks = [replace(check, **asdict(why)) for check in checks]
        if failed and not why.hint and exercise.hints:
            why.hint = exercise.hints[0]
        return ExerciseResult(
            name=name,
            status=status,
            score=score,
            max_score=exercise.points,
            stand_ins=stand_ins,
            checks=checks,
            **asdict(why),
        )


def _checked(check: Check, score: float, why: Feedback) -> CheckResult:
    return CheckResult(
        name=check.name,
        description=check.description,
        score=score,
        max_score=check.points,
        **vars(why),
    )


def _plain_assert(error: AssertionError, lab: Lab) -> Failure:
    call = lab._last
    seen = f"{call} {'is' if call.reading else 'returned'} {show(call.value)}. " if call else ""
    statement = traceback.extract_tb(error.__traceback__)[-1].line or ""
    expected = str(error) or f"The check expects: {statement.removeprefix('assert ')}"
    return Failure(seen + expected, None, call)
