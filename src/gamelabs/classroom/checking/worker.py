"""Running the checks on one student's files, in a worker."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from gamelabs import engine
from gamelabs.classroom.checking.labs import grade_file
from gamelabs.classroom.records import RunSettings
from gamelabs.classroom.schema import LabFile, Result, ShortTrace, TraceLine
from gamelabs.course.course import Course
from gamelabs.grading.hidden import with_hidden
from gamelabs.grading.second_opinion import with_second_opinion
from gamelabs.lab_spec import LabSpec, ProcessSetup
from gamelabs.render.trace import rows as trace_rows
from gamelabs.results import LabResult
from gamelabs.sandbox.canary import require_confinement
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.launch import open_launcher
from gamelabs.text import printable, shorten

Files = dict[str, LabFile]  # By lab.

TRACE_ROWS = 24


@contextmanager
def open_worker(
    run: RunSettings, number: int, *, unconfined: bool = False
) -> Iterator[Callable[[Files], Result]]:
    """Yield the function that grades a student. Worker 0 prints any gaps in the confinement."""
    with open_launcher() as launcher:
        specs = run.course.labs(run.labs)
        launchers = [launcher.with_setup(setup) for setup in _setups(run.course, specs)]
        for each in () if unconfined else launchers:
            require_confinement(each)
        gaps = dict.fromkeys(gap for each in launchers for gap in each.unenforced)
        if gaps and number == 0:
            print(printable(f"Not enforced on this system: {', '.join(gaps)}."), flush=True)
        yield partial(_check, run, specs, launcher)


def _setups(course: Course, specs: list[LabSpec]) -> list[ProcessSetup]:
    """Return each kind of process that grading these labs starts."""
    parts = [*specs, *(spec.hidden for spec in specs if spec.hidden)]
    parts += filter(None, [course.for_second_opinion(part) for part in parts])
    return [*dict.fromkeys(part.setup for part in parts)]


def failed_result(run: RunSettings, fault: str) -> Result:
    return Result(run.seed, run.suites, [], fault=shorten(fault, 500))


def _check(run: RunSettings, specs: list[LabSpec], launcher: Launcher, files: Files) -> Result:
    traces: dict[str, ShortTrace] = {}

    def grade(spec: LabSpec) -> LabResult:
        if (file := files.get(spec.name)) is None:
            return engine.missing_lab(spec, "No file was found for this lab.")
        # At most one a student, and never of a hidden check.
        with_trace = not traces and spec in specs
        result, trace = grade_file(spec, file, launcher, run.seed, with_trace=with_trace)
        if trace:
            rows = trace_rows(trace, TRACE_ROWS)
            steps = [TraceLine(r.kind, r.text, r.place, r.effects, r.bars) for r in rows]
            traces[spec.name] = ShortTrace(trace.exercise, steps, trace.repeats, trace.cut)
        options = {"launcher": launcher, "modules": file.modules, "seed": run.seed}
        return with_second_opinion(
            result, run.course.for_second_opinion(spec), file.text, **options
        )

    labs = [with_hidden(grade(spec), spec, grade) for spec in specs]
    return Result(run.seed, run.suites, labs, traces)
