"""`gamelabs examples`."""

import json
from dataclasses import asdict
from pathlib import Path

from rich.console import Console

from gamelabs.cli.terminal import wrapped
from gamelabs.course.course import Course
from gamelabs.course.lab_files import find_work, read_lab
from gamelabs.render.examples import cannot_judge, summary
from gamelabs.render.feedback import explanation
from gamelabs.sandbox.launch import open_launcher
from gamelabs.student_examples import ExamplesReport, judge_lab
from gamelabs.text import printable


def examples(course: Course, lab: str, path: Path | None, out: Console | None) -> int:
    """Judge a lab's examples, and print the result to `out`, or else as JSON."""
    file, spec = find_work(course, [lab], path)[lab], course.lab(lab)
    text, modules = read_lab(file, spec)
    with open_launcher() as launcher:
        report = judge_lab(spec, text, str(file), modules=modules, launcher=launcher)
    if out is None:
        print(json.dumps(asdict(report)))
    else:
        _show(out, report, printable(str(file)), spec.test_noun)
    return 0 if report.is_good else 1


def _show(out: Console, report: ExamplesReport, file: str, noun: str) -> None:
    for error in report.errors[:1]:
        out.print(f"{file}:{error.line}" if error.line else file, style="bold red")
        out.print(wrapped(out, explanation(error)))
        out.print(f"\nFirst fix that error. Then your {noun}s can be judged.", style="bold")
        return
    judged = [each for each in report.exercises if each.wrong_versions]
    for verdict in judged:
        out.print(f"{verdict.name}, {file}", style="bold green" if verdict.is_good else "bold")
        out.print(wrapped(out, explanation(summary(verdict, noun))) + "\n")
    if others := cannot_judge(report.exercises):
        out.print(wrapped(out, others) + "\n", style="dim")
    if judged and report.is_good:
        out.print(f"Your {noun}s are valid and thorough. Well done!", style="green")
    elif judged:
        out.print(f"Add or fix {noun}s in {file}, save it, and try again.")
