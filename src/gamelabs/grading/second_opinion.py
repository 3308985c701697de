"""Asking plain pytest about a program that has been graded in the default way."""

from dataclasses import replace
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.grading.runner import open_runner
from gamelabs.grading.score import score_lab
from gamelabs.lab_spec import LabSpec
from gamelabs.results import LabResult
from gamelabs.text import printable, shorten, some


def disagreement(result: LabResult, plain: LabSpec, source: str, **options: Any) -> str:
    """Say on which checks plain pytest's verdict differs, or return "" if it is on none.

    The `options` are those of `open_runner`. A check in which plain pytest meets one of our
    limits says nothing: only there does `time.sleep` take its time.
    """
    with open_runner(plain, source, f"{plain.name}.py", **options) as runner:
        score = score_lab(runner)
    passed = {check.name for each in result.exercises for check in each.checks if check.passed}
    checks = [check for attempt in score.best for check in attempt.checks if check.items]
    checks = [check for check in checks if not any(item.overran for item in check.items)]
    names = {
        "passes": [c.spec.name for c in checks if c.passed and c.spec.name not in passed],
        "fails": [c.spec.name for c in checks if not c.passed and c.spec.name in passed],
    }
    verdicts = " and ".join(f"{verb} {some(each, 3)}" for verb, each in names.items() if each)
    return verdicts and f"plain pytest {verdicts}, but gamelabs gives the opposite result"


def with_second_opinion(
    result: LabResult, plain: LabSpec | None, source: str, **options: Any
) -> LabResult:
    """Return the result, with a doubt if plain pytest disagrees. The score stays as it is."""
    try:
        differs = disagreement(result, plain, source, **options) if plain else ""
    except GraderFault as fault:
        why = printable(shorten(str(fault), 300))
        differs = f"the score could not be compared with plain pytest's. {why}"
    if not (plain and differs):
        return result
    doubt = f"On this file, {differs.rstrip('.')}. {plain.suite.advice}"
    return replace(result, doubts=[*result.doubts, doubt])
