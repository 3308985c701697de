"""The one grading path: every front end gets its scores from a `Grading`."""

import io
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict, dataclass, field
from typing import Any

from gamelabs.diagnose import feedback, mistakes, notes
from gamelabs.errors import GraderFault
from gamelabs.judge.attempt import Attempt, Verdict
from gamelabs.judge.runner import Runner
from gamelabs.records import ExerciseResult, Feedback, LabResult, Status
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.protocol import Problem
from gamelabs.sandbox.submission import Submission, Unloadable, Variant
from gamelabs.source import Source
from gamelabs.suite import Exercise, Suite
from gamelabs.suite.caller import Caller
from gamelabs.suite.objects import Objects
from gamelabs.suite.stage import Stage
from gamelabs.text import printable


def grade_lab(suite: Suite, source: str, filename: str, **options: Any) -> LabResult:
    """Grade the text of one lab file, with the options of `Grading`."""
    grading, unread = Grading(suite, source, filename, **options), io.StringIO()
    with redirect_stdout(unread), redirect_stderr(unread):  # What the suite itself prints.
        for _ in grading.verdicts():
            pass
    assert grading.result
    return grading.result


def missing_lab(suite: Suite, message: str) -> LabResult:
    why = Feedback(message=message)
    return LabResult(
        name=suite.name, exercises=[_unchecked(e, "not_started", why) for e in suite.exercises]
    )


def _unchecked(exercise: Exercise, status: Status, why: Feedback) -> ExerciseResult:
    return ExerciseResult(
        name=exercise.name, status=status, score=0, max_score=exercise.points, **asdict(why)
    )


def _all_failed(exercise: Exercise, why: Feedback) -> list[Verdict]:
    return [Verdict(item, exercise.name, why) for check in exercise.checks for item in check.items]


@dataclass
class Grading:
    """Decides which attempts to make, so that one mistake costs once.

    `progress` is told each exercise and "line N" before it runs. A caller that cannot survive
    a crash of student code starts again, with the step that brought it down among `fatal`.
    """

    suite: Suite
    source: str
    filename: str
    launcher: Launcher
    modules: Mapping[str, str] = field(default_factory=dict)  # The student's own, by path.
    seed: int = 0
    progress: Callable[[str], None] = lambda step: None
    fatal: Collection[str] = ()
    every_item: bool = False
    result: LabResult | None = field(default=None, init=False)  # Once every verdict is given.

    def __post_init__(self) -> None:
        self.filename = printable(self.filename)
        self.submission = Submission(
            self.source,
            self.filename,
            given=self.suite.given,
            names=self.suite.definitions,
            launcher=self.launcher,
            on_line=lambda line: self.progress(f"line {line}"),
            on_close=lambda: self.stage.renew(),
        )
        self.stage = Stage(self.suite, Source(self.source), self.submission, Objects())
        self.runner = Runner(self.stage)
        # Under pytest, an exercise may have had all its checks left out.
        self.exercises = [exercise for exercise in self.suite.exercises if exercise.checks]
        self.results: dict[str, ExerciseResult] = {}
        self.standing: dict[str, list[Verdict]] = {}  # Those behind each result.
        self.advice: list[str] = []
        self.runaways: set[str] = set()  # Exercises in which code overran a limit.
        self.retried: set[str] = set()
        self.rescued: set[str] = set()  # Exercises that stand-ins gained points for.

    def verdicts(self) -> Generator[Verdict]:
        """Each item's verdict as soon as it stands, and maybe again later.

        Nothing is run before it is needed. Raises `GraderFault` rather than give a doubtful one.
        """
        about: dict[str, Any] = {"name": self.suite.name, "file": self.filename}
        for step in self.fatal:
            if step.startswith("line "):
                self.submission.abandon(int(step.split()[1]), Problem("time"))
        try:
            Caller(self.stage).load()
            yield from self._run()
            results = [self.results[exercise.name] for exercise in self.exercises]
            texts = notes.texts(self.submission, self.advice, is_script=self.stage.script)
            self.result = LabResult(
                **about, notes=texts, doubts=[*self.stage.doubts], exercises=results
            )
        except Unloadable as error:
            why = feedback.of_unloadable(error, self.stage.source)
            results = [_unchecked(exercise, "failed", why) for exercise in self.exercises]
            self.result = LabResult(**about, errors=[why], exercises=results)
            for exercise in self.exercises:
                yield from _all_failed(exercise, why)
        except OSError as error:
            raise GraderFault(f"The grader could not run the student's code: {error}") from error
        finally:
            self.runner.leave_for(None)
            self.submission.close()

    def _run(self) -> Iterator[Verdict]:
        for exercise in self.exercises:
            # Do not wait for the same endless loop again in every exercise that builds on it.
            if self.runaways.isdisjoint(broken := self._broken(exercise)):
                is_last = not broken and not self._to_come(exercise)
                for verdict in self._attempt(exercise, {}):
                    if is_last or not (broken or verdict.failed):
                        yield verdict
            self._retry(exercise)
            yield from self._settled()
        for exercise in self.exercises:  # A prerequisite may come later in the lab.
            self._retry(exercise)
        yield from (verdict for verdicts in self.standing.values() for verdict in verdicts)

    def _settled(self) -> Iterator[Verdict]:
        for exercise in self.exercises:
            if result := self.results.get(exercise.name):
                may_change = self._broken(exercise) or self._to_come(exercise)
                if result.status != "failed" or exercise.name in self.retried or not may_change:
                    yield from self.standing.pop(exercise.name, ())

    def _to_come(self, exercise: Exercise) -> bool:
        return any(e.name in exercise.needs and e.name not in self.results for e in self.exercises)

    def _broken(self, exercise: Exercise) -> list[str]:
        """The prerequisites that failed. Two that only call each other cannot both be excused."""
        untried = [
            e.name for e in self.suite.exercises if e.name in exercise.needs and not e.checks
        ]
        return untried + [
            name
            for name, result in self.results.items()
            if name in exercise.needs
            and result.status != "passed"
            and not (name in self.rescued and exercise.name in result.stand_ins)
        ]

    def _retry(self, exercise: Exercise) -> None:
        """Try again with right stand-ins for the prerequisites."""
        name, first = exercise.name, self.results.get(exercise.name)
        if name in self.retried or not self._broken(exercise):
            return
        if first and first.status != "failed":
            return
        self.retried.add(name)
        # One that passed by itself stays: the exercise may rely on what was left free in it.
        sound = [r.name for r in self.results.values() if r.status == "passed" and not r.stand_ins]
        needed = [e for e in self.suite.exercises if e.name in exercise.needs]
        for _ in self._attempt(
            exercise, {e.name: e.stand_in for e in needed if e.name not in sound}
        ):
            pass
        if self.results[name].score > (first.score if first else 0):
            self.rescued.add(name)

    def _attempt(self, exercise: Exercise, stand_ins: dict[str, Any]) -> Iterator[Verdict]:
        """Make an attempt, which stands unless an earlier one scored more."""
        name = exercise.name
        if name in self.fatal:
            self.runaways.add(name)
            message = f"{name} ran past a limit or crashed Python, and had to be stopped."
            why = feedback.feedback(message, mistakes.ENDLESS_LOOP, None)
            self.results[name] = _unchecked(exercise, "failed", why)
            self.standing[name] = _all_failed(exercise, why)
            return
        variant = Variant(self.source, stand_ins)
        attempt = Attempt(self.runner, exercise, variant, self.seed, self.every_item)
        yield from attempt.run(self.progress)
        result = attempt.summary()
        self.advice += attempt.notes
        if attempt.runaway:
            self.runaways.add(name)
        if result.status == "failed":  # Wrong code may have left anything behind.
            self.runner.leave_for(None)
            self.submission.prepare(Variant(self.source), anew=True)
        if name not in self.results or result.score >= self.results[name].score:
            self.results[name], self.standing[name] = result, attempt.verdicts
