"""From a lab's frozen score to its result, with feedback, notes and doubts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gamelabs.explain.diagnosis import Diagnosis, as_feedback
from gamelabs.explain.edits.search import EditSearch
from gamelabs.explain.exercise import ExplainedExercise, explain_exercise, unchecked
from gamelabs.explain.notes import notes_on
from gamelabs.explain.rules.missing import OTHER_PYTHON
from gamelabs.explain.syntax import describe_syntax_errors
from gamelabs.grading.records import Attempt, LabScore
from gamelabs.grading.runner import Runner
from gamelabs.program.loops import is_in_endless_loop
from gamelabs.program.meddling import first_meddling
from gamelabs.program.source import Source
from gamelabs.progress import SEARCH
from gamelabs.remote.run_errors import what_happened
from gamelabs.results import ExerciseResult, Feedback, LabResult
from gamelabs.sandbox.student_process import Unloadable
from gamelabs.text import printable, shorten
from gamelabs.wire.messages import CompileError

MAY_BE_SLOW = "lost points to a time limit, and may be slow rather than endless."


@dataclass(frozen=True)
class ExplainedLab:
    result: LabResult
    exercises: Mapping[str, ExplainedExercise]


def explain_lab(runner: Runner, score: LabScore, *, quick: bool = False) -> ExplainedLab:
    """Word a score. `quick` leaves out the hints that need a trace or the search for an edit."""
    notes, doubts = list[str](), list[str]()
    if score.load_error:
        errors = [describe_load_error(score.load_error)]
        exercises = [unchecked(e, "failed", errors[0]) for e in score.spec.exercises if e.checks]
    else:
        errors = describe_syntax_errors(score.load.program.syntax_errors)
        passed = [attempt.exercise.name for attempt in score.best if attempt.passed]
        search = None if quick or SEARCH in runner.progress.fatal else EditSearch(runner, passed)
        exercises = [explain_exercise(runner, attempt, search) for attempt in score.best]
        failed = [check for e in exercises for check in e.result.checks if not check.passed]
        notes = notes_on(score, failed, runner.own_modules)
        for attempt, each in zip(score.best, exercises, strict=True):
            doubts += _doubts(attempt, each.result)
        doubts += [doubt for each in score.attempts for item in each.items for doubt in item.doubts]
    doubts += _about_files(score, runner.own_modules)
    result = LabResult(
        name=score.spec.name,
        file=runner.process.filename,
        hidden_points=score.spec.hidden_points,
        errors=errors,
        notes=notes,
        doubts=[*dict.fromkeys(doubts)],
        exercises=[each.result for each in exercises],
    )
    return ExplainedLab(result, {each.result.name: each for each in exercises})


def describe_load_error(error: Unloadable) -> Feedback:
    what = "has too much top-level code that cannot be stopped"
    if isinstance(error.cause, CompileError):
        what = f"was refused by Python: {error.cause.text}"
    elif error.cause:
        what = what_happened(error.cause)
    return as_feedback(Diagnosis(None, error.line), f"Loading the file failed: it {what}.")


def _about_files(score: LabScore, handed_in: Mapping[str, str]) -> Iterator[str]:
    """Yield a doubt for each of the lab's files that is missing, and for code that may meddle."""
    spec = score.spec
    for path in sorted(spec.module_stubs.keys() - handed_in.keys()):
        yield f"There is no {path} beside the lab's file, so its stub was used."
    allowed = ["pytest"] if "pytest" in spec.setup.packages else []
    for path, source in score.load.program.sources.items() if spec.same_process else ():
        given = Source(spec.with_own({}).get(path, "")) if path else spec.stub
        if found := first_meddling(source, given, spec.suite.path.stem, allowed):
            line, what = found
            place = f"Line {line} of {path}" if path else f"Line {line}"
            yield printable(
                f"{place} uses {shorten(what, 80)}, which could reach pytest or the grader."
            )


def _doubts(attempt: Attempt, result: ExerciseResult) -> Iterator[str]:
    """Yield the reasons why this score might have been higher on another machine."""
    failed, load = [check for check in result.checks if not check.passed], attempt.load
    blamed = {check.line for check in failed}
    problems = [failure.problem for failure in attempt.failures if failure.problem]
    problems += [problem for line, problem in load.abandoned.items() if line in blamed]
    for problem in problems:
        lines = (line for line, _ in problem.frames)
        if problem.kind in ("time", "slow", "idle") and not is_in_endless_loop(load.source, lines):
            yield f"{result.name} {MAY_BE_SLOW}"
    for check in failed:
        if check.diagnosis == OTHER_PYTHON.name:
            yield f"{result.name} lost points because {check.message.splitlines()[-1]}"
