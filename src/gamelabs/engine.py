"""Grading one lab: score it, and then explain the score."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from gamelabs.explain.exercise import unchecked
from gamelabs.explain.lab import ExplainedLab, explain_lab
from gamelabs.grading.runner import open_runner
from gamelabs.grading.score import score_lab
from gamelabs.lab_spec import LabSpec
from gamelabs.results import Feedback, LabResult
from gamelabs.sandbox.folder import working_in


def grade_lab(spec: LabSpec, source: str, filename: str, **options: Any) -> LabResult:
    """Grade the text of one lab file, with the options of `graded`."""
    with graded(spec, source, filename, **options) as lab:
        return lab.result


@contextmanager
def graded(
    spec: LabSpec, source: str, filename: str, *, quick: bool = False, **options: Any
) -> Iterator[ExplainedLab]:
    """Grade a lab, and keep the student's process for as long as failed calls may be traced.

    The `options` are those of `open_runner`, and `quick` is that of `explain_lab`.
    Raises `GraderFault` rather than give a doubtful score.
    """
    unread = io.StringIO()  # What the suite itself prints.
    with (
        working_in(spec.suite.root),  # A test's relative paths mean the same from anywhere.
        redirect_stdout(unread),
        redirect_stderr(unread),
        open_runner(spec, source, filename, **options) as runner,
    ):
        yield explain_lab(runner, score_lab(runner), quick=quick)


def missing_lab(spec: LabSpec, message: str) -> LabResult:
    """Return the result of a lab for which nothing was handed in."""
    why = Feedback(message=message)
    exercises = [unchecked(each, "not_started", why).result for each in spec.exercises]
    return LabResult(name=spec.name, exercises=exercises)
