"""Running the checks on one student's files, in a worker, unless that has been done before."""

import hashlib
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import metadata

from gamelabs import course
from gamelabs.classroom.checking.labs import grade_file
from gamelabs.classroom.intake.finder import LabFile
from gamelabs.classroom.rows import Run, Steps
from gamelabs.classroom.state import Graded
from gamelabs.course.contents import package_files
from gamelabs.diagnose import trace_rows
from gamelabs.judge import engine
from gamelabs.judge.hidden import with_hidden
from gamelabs.judge.tracing import short_trace
from gamelabs.records import LabResult
from gamelabs.sandbox.canary import require_confinement
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.launch import open_launcher
from gamelabs.suite import Suite
from gamelabs.text import shorten

Files = dict[str, LabFile]  # By lab.

TRACE_ROWS = 24


@contextmanager
def open_marker(
    run: Run,
    stub_texts: dict[bytes, str],
    chosen: course.Course | None = None,
    unconfined: bool = False,
) -> Iterator[tuple[Callable[[Files], Graded], list[str]]]:
    """The function that grades a student, and what this system does not enforce."""
    course.use(chosen)
    course.stub_texts.update(stub_texts)
    with open_launcher() as launcher:
        if not unconfined:
            require_confinement(launcher)
        yield partial(_mark, run, course.suites(run.labs), launcher), launcher.unenforced


def unmarked(run: Run, fault: str) -> Graded:
    return Graded(run.seed, run.suites, [], fault=shorten(fault, 500))


def grader_key(run: Run) -> str:
    """Of all that decides a result, other than the student's files."""
    files = package_files(course.suites(run.labs))
    files.pop(f"gamelabs/data/{course.STORED_SETTINGS}", None)  # Its points are in `run.suites`.
    installed = sorted(f"{each.name} {each.version}" for each in metadata.distributions())
    return _hash(run.labs, run.seed, run.suites, files, installed, sys.version, platform.system())


def work_key(grader: str, files: Files) -> str:
    return _hash(grader, sorted(files.items()))


def _hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _mark(run: Run, suites: list[Suite], launcher: Launcher, files: Files) -> Graded:
    traces: dict[str, Steps] = {}

    def trace_once(grading: engine.Grading) -> None:
        if not traces and grading.suite in suites and (trace := short_trace(grading)):
            shown = trace_rows.rows(trace, TRACE_ROWS)
            traces[grading.suite.name] = Steps(trace.exercise, shown, trace.repeats, trace.cut)

    def grade(suite: Suite) -> LabResult:
        if file := files.get(suite.name):
            return grade_file(suite, file, launcher, run.seed, trace_once)
        return engine.missing_lab(suite, "No file was found for this lab.")

    labs = [with_hidden(grade(suite), suite, grade) for suite in suites]
    return Graded(run.seed, run.suites, labs, traces)
