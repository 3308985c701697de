"""The one grading path: every front end gets its scores from `grade_lab`."""

from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import asdict, dataclass, field
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.judge import feedback, mistakes
from gamelabs.judge.attempt import Attempt
from gamelabs.judge.connection import Launcher
from gamelabs.judge.problem import Problem
from gamelabs.judge.session import Session, Unloadable
from gamelabs.records import ExerciseResult, Feedback, LabResult, Status
from gamelabs.suite import Exercise, Suite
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


@dataclass
class Grading:
    """Decides which attempts to make, so that one mistake costs once."""

    suite: Suite
    session: Session
    seed: int
    progress: Callable[[str], None]
    fatal: Collection[str]
    results: dict[str, ExerciseResult] = field(default_factory=dict)
    runaways: set[str] = field(default_factory=set)  # Exercises in which code overran a limit.
    retried: set[str] = field(default_factory=set)
    rescued: set[str] = field(default_factory=set)  # Exercises that stand-ins gained points for.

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
        """The prerequisites that failed. Two that only call each other cannot both be excused."""
        return [
            name
            for name, result in self.results.items()
            if name in exercise.needs
            and result.status != "passed"
            and not (name in self.rescued and exercise.name in result.stand_ins)
        ]

    def _retry(self, exercise: Exercise) -> None:
        """Try again with right stand-ins for the prerequisites, and keep the better result."""
        name, first = exercise.name, self.results.get(exercise.name)
        if (
            name in self.retried
            or not self._broken(exercise)
            or (first and first.status != "failed")
        ):
            return
        self.retried.add(name)
        # One that passed by itself stays: the exercise may rely on what was left free in it.
        sound = [r.name for r in self.results.values() if r.status == "passed" and not r.stand_ins]
        needed = [e for e in self.suite.exercises if e.name in exercise.needs]
        stand_ins = {e.name: e.stand_in for e in needed if e.name not in sound}
        second = self._attempt(exercise, stand_ins)
        if second.score > (first.score if first else 0):
            self.rescued.add(name)
        self.results[name] = first if first and first.score > second.score else second

    def _attempt(self, exercise: Exercise, stand_ins: dict[str, Any]) -> ExerciseResult:
        if exercise.name in self.fatal:
            self.runaways.add(exercise.name)
            message = f"{exercise.name} ran past a limit or crashed Python, and had to be stopped."
            why = feedback.feedback(message, mistakes.ENDLESS_LOOP, None)
            return _unchecked(exercise, "failed", why)
        attempt = Attempt(self.session, exercise, stand_ins, self.seed)
        result = attempt.run(self.progress)
        if attempt.runaway:
            self.runaways.add(exercise.name)
        if result.status == "failed":  # Wrong code may have left anything behind.
            self.session.prepare({}, anew=True)
        return result
