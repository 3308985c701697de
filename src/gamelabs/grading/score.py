"""Choosing which attempts to make at each exercise, so that one mistake costs once.

An exercise is tried on the file as written. If it fails, it is tried with each remedy for the
file's top-level code, and then with stand-ins for its failed prerequisites. The best counts.
"""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from gamelabs.grading.attempt import make_attempt
from gamelabs.grading.records import Attempt, LabScore
from gamelabs.grading.runner import Runner
from gamelabs.grading.variants import AS_WRITTEN, Remedy, remedies
from gamelabs.lab_spec import ExerciseSpec
from gamelabs.program.source import Source
from gamelabs.sandbox.student_process import LoadReport, Unloadable


def score_lab(runner: Runner, *, every_item: bool = False, stop_early: bool = False) -> LabScore:
    """Score a program. Raises `GraderFault` rather than give a doubtful score.

    For a bare pytest, `every_item` runs the rest of a check's items after one has failed, and
    `stop_early` leaves out the exercises after the first that has failed for good.
    """
    spec, process = runner.spec, runner.process
    try:
        scorer = Scorer(runner, runner.retrying(runner.load_as_written), every_item)
        best = scorer.best_attempts(stop_early)
    except Unloadable as error:
        return LabScore(spec, process.report, load_error=error)
    return LabScore(spec, scorer.load, best, tuple(scorer.attempts), frozenset(process.breakpoints))


def is_unwritten(attempt: Attempt) -> bool:
    """Whether an exercise has earned nothing, and the student has left it as the stub has it."""
    exercise, load = attempt.exercise, attempt.load
    if attempt.score or attempt.was_fatal:
        return False
    if exercise.is_definition:
        return load.source.is_unwritten(exercise.name, load.spec.stub)
    spec, sources = load.spec, load.program.sources
    stubs = {"": spec.stub} | {path: Source(text) for path, text in spec.module_stubs.items()}
    if not spec.stub.text or all(stub.is_starter for stub in stubs.values()):
        return False  # How a starter fails is where the work begins.
    is_the_stub = all(sources[path].is_like("", stub) for path, stub in stubs.items())
    return is_the_stub and not load.program.syntax_errors


class Scorer:
    def __init__(self, runner: Runner, load: LoadReport, every_item: bool) -> None:
        self.runner, self.load, self.every_item = runner, load, every_item
        self.attempts: list[Attempt] = []
        self._exercises = runner.spec.exercises
        self._best: dict[str, Attempt] = {}
        self._retried: set[str] = set()  # Exercises that have been tried with stand-ins,
        self._rescued: set[str] = set()  # and those of them that gained points by it.

    def best_attempts(self, stop_early: bool) -> tuple[Attempt, ...]:
        # Under pytest, an exercise may have had all its checks left out.
        exercises = [each for each in self._exercises if each.checks]
        for exercise in exercises:
            # Do not wait for the same endless loop again in every exercise that builds on it.
            overran = {each.exercise.name for each in self.attempts if each.overran}
            if not overran.isdisjoint(self._failed_prerequisites(exercise)):
                self._try_with_stand_ins(exercise)
            self._try(exercise, {})
            self._try_with_stand_ins(exercise)
            if stop_early and self._has_failed_for_good(exercises):
                break
        tried = [each for each in exercises if each.name in self._best]
        for exercise in tried:  # A prerequisite may come later in the lab.
            self._try_with_stand_ins(exercise)
        return tuple(self._best[each.name] for each in tried)

    def _has_failed_for_good(self, exercises: list[ExerciseSpec]) -> bool:
        """Whether some exercise has failed, and none that has failed waits for a prerequisite."""
        waiting = {each.name for each in exercises} - self._best.keys()
        failed = [best.exercise for best in self._best.values() if not best.passed]
        return bool(failed) and all(waiting.isdisjoint(each.needs) for each in failed)

    def _may_gain(self, exercise: ExerciseSpec) -> bool:
        if (best := self._best.get(exercise.name)) is None:
            return True
        if best.passed or not is_unwritten(best):
            return not best.passed
        # The stub may be hiding the student's own version, or a line that builds it.
        versions = best.load.source.definitions.get(exercise.name, [])
        return bool(versions[1:] or best.load.abandoned or best.load.program.syntax_errors)

    def _failed_prerequisites(self, exercise: ExerciseSpec) -> list[str]:
        """Return an exercise's prerequisites that have failed or have no checks.

        Of two exercises that call each other, only one may gain points from a stand-in for the
        other, so that the mistake still costs once.
        """
        untried = [e.name for e in self._exercises if e.name in exercise.needs and not e.checks]
        return untried + [
            name
            for name, best in self._best.items()
            if name in exercise.needs
            and not best.passed
            and not (name in self._rescued and exercise.name in best.replaced)
        ]

    def _try_with_stand_ins(self, exercise: ExerciseSpec) -> None:
        name, before = exercise.name, self._best.get(exercise.name)
        if name in self._retried or not self._failed_prerequisites(exercise):
            return
        if not self._may_gain(exercise):
            return
        self._retried.add(name)
        # One that passed by itself stays: the exercise may rely on what was left free in it.
        kept = [other for other, best in self._best.items() if best.passed and not best.replaced]
        needed = [e for e in self._exercises if e.name in exercise.needs and e.name not in kept]
        self._try(exercise, {e.name: e.stand_in.value for e in needed if e.stand_in})
        if self._best[name].score > (before.score if before else 0):
            self._rescued.add(name)

    def _try(self, exercise: ExerciseSpec, stand_ins: Mapping[str, Any]) -> None:
        """Make attempts on the file as written and with each remedy, while any may gain."""
        if self._may_gain(exercise):
            self._attempt(exercise, stand_ins, AS_WRITTEN)
        for remedy in self._remedies if self._may_gain(exercise) else ():
            if self._may_gain(exercise):
                self._attempt(exercise, stand_ins, remedy)

    @cached_property
    def _remedies(self) -> list[Remedy]:
        return remedies(self.load)

    def _attempt(
        self, exercise: ExerciseSpec, stand_ins: Mapping[str, Any], remedy: Remedy
    ) -> None:
        make = partial(make_attempt, self.runner, exercise, stand_ins, remedy)
        attempt = self.runner.retrying(partial(make, every_item=self.every_item))
        self.attempts.append(attempt)
        best = self._best.get(exercise.name)
        # On a tie, stand-ins give the better feedback: it is about this exercise alone.
        wins_a_tie = stand_ins and remedy is AS_WRITTEN
        if not best or attempt.score > best.score or (attempt.score == best.score and wins_a_tie):
            self._best[exercise.name] = attempt
