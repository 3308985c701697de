"""Advice that costs no points."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gamelabs.grading.records import LabScore
from gamelabs.program.leftovers import Leftovers
from gamelabs.program.notebooks import place_in_notebook
from gamelabs.program.portability import hint_needs, keyword_needs, library_needs, syntax_needs
from gamelabs.program.source import Source
from gamelabs.remote.run_errors import what_happened
from gamelabs.results import Feedback
from gamelabs.sandbox.student_process import LoadReport
from gamelabs.text import printable, shorten
from gamelabs.wire.messages import StatementReport

MOST_LINES = 12
RUNS = "runs whenever the file is loaded."
PRINTS = f"this top-level code prints, and {RUNS} Take the print() out when you are done with it."
TIDY = 'Delete it, or move it under `if __name__ == "__main__":`.'
BREAKPOINT = "breakpoint() was ignored. To see a value there, print it, or see the student guide."
LEFT_OUT = "It was left out for grading"


def notes_on(score: LabScore, failed: Sequence[Feedback], modules: Mapping[str, str]) -> list[str]:
    """Return all the notes. `modules` are the student's other files, as they were handed in."""
    notes = _about_lines(score, failed)
    for path, text in score.spec.given_modules.items():
        if modules.get(path, text) != text:
            notes.append(f"{path} is given, so your changes to it are not used.")
    notes += [note for attempt in score.attempts for item in attempt.items for note in item.notes]
    return [printable(note) for note in dict.fromkeys(notes)]


def _about_lines(score: LabScore, failed: Sequence[Feedback]) -> list[str]:
    """Return the notes on the student's lines. A line that a `failed` check blames gets none."""
    load, left_out = score.load, [attempt.leftovers for attempt in score.best]
    is_script = any(item.ran_script for attempt in score.attempts for item in attempt.items)
    blamed = {feedback.line for feedback in failed}
    told = " ".join(feedback.message for feedback in failed)
    unmeant = {n for error in load.program.syntax_errors if not error.module for n in error.lines}
    by_place: dict[tuple[str, int, str], str] = {}  # By module, line and topic.

    def is_told(module: str, line: int) -> bool:
        return f"line {line} of {module}" in told if module else line in blamed

    for module, source in load.program.sources.items():
        for line, topic, text in [*_of_leftovers(() if module else left_out), *_of_needs(source)]:
            if not is_told(module, line):
                by_place.setdefault((module, line, topic), text)
    taken = {(module, line) for module, line, _ in by_place} | {("", line) for line in unmeant}
    for report in () if is_script else load.as_written:  # A script is all top-level code.
        for topic, text in _about(report, load):
            place = report.module, report.line
            if topic or not (is_told(*place) or place in taken):
                by_place.setdefault((report.module, report.line, topic), text)
    by_place |= {("", line, "breakpoint"): BREAKPOINT for line in score.breakpoints}
    # Notes with a topic come first, so that many leftovers cannot crowd them out.
    keys = sorted(by_place, key=lambda key: (not key[2], key))
    notes = [
        f"line {line}{f' of {module}' * bool(module)}: {by_place[module, line, topic]}"
        for module, line, topic in sorted(keys[:MOST_LINES])
    ]
    if len(keys) > MOST_LINES:
        notes.append(f"{len(keys) - MOST_LINES} more lines of top-level code are not listed.")
    return notes


def _of_leftovers(left_out: Sequence[Leftovers]) -> Iterator[tuple[int, str, str]]:
    """Yield (line, topic, text) for each top-level statement that was left out for grading."""
    for leftovers in left_out:
        for name, line in leftovers.taken.items():
            shown = shorten(name, 50)
            harm = f"uses the name {shown} for something else, but your functions need it"
            yield line, name, f"this top-level code {harm}. {LEFT_OUT}: choose another name."
        for line in leftovers.lines.difference(leftovers.taken.values()):
            yield line, "", f"this top-level code may change what your functions use. {LEFT_OUT}."


def _of_needs(source: Source) -> Iterator[tuple[int, str, str]]:
    """Yield (line, topic, text) for each feature that an older Python or another system lacks.

    It may work here, and yet fail where the lab is graded.
    """
    needs = [*syntax_needs(source.text, is_accepted=True), *library_needs(source)]
    needs += [*keyword_needs(source), *hint_needs(source)]
    for need in {need.what: need for need in reversed(needs)}.values():
        is_version = need.needs.startswith("Python")
        has = f"needs {need.needs} or newer" if is_version else f"exists only on {need.needs}"
        where = "an older Python" if is_version else "another system"
        risk = f"If your work is graded on {where}, whatever relies on it will fail there."
        yield need.line, need.what, f"{need.what} {has}. {risk}"


def _about(report: StatementReport, load: LoadReport) -> Iterator[tuple[str, str]]:
    """Yield (topic, text) for each note on what a top-level statement did during loading."""
    if problem := report.problem:
        what = "asks for input()" if problem.kind == "input" else what_happened(problem)
        yield "", f"this top-level code {shorten(what, 200)}, so it was skipped."
    elif report.leftover and not _is_meant(report.line, load):
        names = load.program.names
        built = names.at[report.line].builds if report.line in names.at else set()
        is_needed = built and not built.isdisjoint(names.reach(load.spec.definitions))
        yield "", PRINTS if is_needed else f"this top-level code {RUNS} {TIDY}"
    for name, found in report.changed:
        if name in load.spec.given:
            yield name, _put_back(name, load.spec.given[name], found)


def _is_meant(line: int, load: LoadReport) -> bool:
    """Whether a top-level statement is the stub's own, or is a notebook's, where it is usual."""
    if place_in_notebook(load.source.text, line):
        return True
    statement = load.program.names.at.get(line)
    return bool(statement and ast.dump(statement.node) in map(ast.dump, load.spec.stub.tree.body))


def _put_back(name: str, given: Any, found: str) -> str:
    """Return the note for a given constant that the file changed and the grader restored."""
    lost = any(sign in found for sign in "?\ufffd") and "?" not in str(given)
    garbled = any(sign in found for sign in "âðÃ")
    if (lost or garbled) and not str(given).isascii():
        return (
            f"saving this file in the wrong encoding destroyed the characters in {name}. "
            "They were put back for grading, but any in your own code cannot be. "
            "Type them again, and save the file as UTF-8."
        )
    return f"{name} is given, so it was put back to its original value for grading."
