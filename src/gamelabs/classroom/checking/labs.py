"""Grading the file that was found for a lab, and what a person should be told about the scores."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gamelabs import engine
from gamelabs.classroom.intake.finder import FoundFiles
from gamelabs.classroom.schema import LabFile, Remark
from gamelabs.course.course import Course
from gamelabs.lab_spec import LabSpec
from gamelabs.program.files import is_blank
from gamelabs.program.notebooks import with_notebook_notes
from gamelabs.results import LabResult
from gamelabs.sandbox.connection import Launcher
from gamelabs.text import shorten, some
from gamelabs.traces import Trace
from gamelabs.tracing import short_trace

# What comes back from a student who hands in the whole handout.
HANDOUT = re.compile(
    r"(?:^|/)(README\.md|check\.py|pytest\.ini|requirements\.txt|grader/[^/]*\.whl|tests/suites/.*)$"
)


def grade_file(
    spec: LabSpec, file: LabFile, launcher: Launcher, seed: int = 0, *, with_trace: bool = False
) -> tuple[LabResult, Trace | None]:
    """Return a file's result, and if asked for, the trace of the first call that has failed."""
    name = file.name.rpartition("/")[2]
    with engine.graded(
        spec, file.text, name, launcher=launcher, modules=file.modules, seed=seed
    ) as lab:
        trace = short_trace(lab) if with_trace else None
    result = replace(lab.result, file=file.name)
    return with_notebook_notes(result, file.text, spec.definitions), trace


def remarks_on(course: Course, findings: FoundFiles, labs: Sequence[LabResult]) -> Iterator[Remark]:
    """Yield a remark for every error and doubt, and on what was handed in for each 0 score."""
    for lab in labs:
        if lab.error:
            cause = shorten(lab.error.strip().partition("\n")[0], 200).rstrip(".")
            yield Remark(f"Python cannot run {lab.file}. {cause}.", doubt=True)
        yield from (Remark(f"{lab.file}: {doubt}", doubt=True) for doubt in lab.doubts)
    zeros = [lab for lab in labs if not lab.score]
    for lab in zeros:
        if file := findings.files.get(lab.name):
            yield _why_zero(course, lab, file, is_all=len(zeros) == len(labs))
    if missing := [lab.name for lab in zeros if lab.name not in findings.files]:
        yield Remark(f"No file was found for {', '.join(missing)}.", doubt=not findings.files)
    others = [name for name in findings.unused if not HANDOUT.search(name)]
    if not findings.files and not findings.unused:
        yield Remark("No file was handed in, other than hidden or ignored ones.", doubt=True)
    elif zeros and (others or not findings.files):
        yield Remark(f"Handed in, but not graded: {some(others or findings.unused)}.", doubt=True)


def _why_zero(course: Course, lab: LabResult, file: LabFile, *, is_all: bool) -> Remark:
    """Return a remark on why a lab's file scored 0.

    If every lab scored 0 (`is_all`), a file without work is a doubt: it may be the wrong one.
    """
    if is_blank(file.text):
        return Remark(f"{file.name} is empty{' of code' if file.text.strip() else ''}.", doubt=True)
    if course.is_stub(lab.name, file.text) and not course.has_own_modules(lab.name, file.modules):
        return Remark(f"{file.name} is the untouched stub.", doubt=is_all)
    if all(exercise.status == "not_started" for exercise in lab.exercises):
        return Remark(f"No exercise of {lab.name} is started in {file.name}.", doubt=is_all)
    return Remark(f"No exercise of {lab.name} earns a point in {file.name}.")
