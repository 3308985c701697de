"""Advice that costs no points."""

from collections.abc import Iterator, Sequence
from typing import Any

from gamelabs.program.leftovers import Leftovers
from gamelabs.program.portability import hint_needs, keyword_needs, library_needs, syntax_needs
from gamelabs.program.source import Source
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.run_errors import what_happened
from gamelabs.results import Feedback
from gamelabs.text import printable, shorten
from gamelabs.wire.messages import StatementReport

MOST_LINES = 12
RUNS = "runs whenever the file is loaded."
PRINTS = f"this top-level code prints, and {RUNS} Take the print() out when you are done with it."
TIDY = 'Delete it, or move it under `if __name__ == "__main__":`.'
BREAKPOINT = "breakpoint() was ignored. To see a value there, print it, or see the student guide."
LEFT_OUT = "It was left out for grading"


def texts(
    stage: RemoteModule,
    left_out: Sequence[Leftovers],
    failed: Sequence[Feedback],
    advice: Sequence[str],
) -> list[str]:
    """Notes on the file, then the suite's `advice`. Lines that `failed` checks blame get none."""
    submission = stage.submission
    blamed, told = {why.line for why in failed}, " ".join(why.message for why in failed)
    unmeant = {n for flaw in stage.work.flaws if not flaw.module for n in flaw.lines}
    by_place: dict[tuple[str, int, str], str] = {}  # By module, line and topic.

    def is_told(module: str, line: int) -> bool:
        return f"line {line} of {module}" in told if module else line in blamed

    for module, source in stage.work.sources.items():
        for line, topic, text in [*_of_leftovers(() if module else left_out), *_of_needs(source)]:
            if not is_told(module, line):
                by_place.setdefault((module, line, topic), text)
    taken = {(module, line) for module, line, _ in by_place} | {("", line) for line in unmeant}
    for event in () if stage.script else submission.events:  # A script is all top-level code.
        for topic, text in _about(event, stage):
            place = event.module, event.line
            if topic or not (is_told(*place) or place in taken):
                by_place.setdefault((event.module, event.line, topic), text)
    by_place |= {("", line, "breakpoint"): BREAKPOINT for line in submission.breakpoints}
    # Notes with a topic come first, so that many leftovers cannot crowd them out.
    keys = sorted(by_place, key=lambda key: (not key[2], key))
    notes = [
        f"line {line}{f' of {module}' * bool(module)}: {by_place[module, line, topic]}"
        for module, line, topic in sorted(keys[:MOST_LINES])
    ]
    if len(keys) > MOST_LINES:
        notes.append(f"{len(keys) - MOST_LINES} more lines of top-level code are not listed.")
    return [printable(note) for note in [*notes, *dict.fromkeys(advice)]]


def _of_leftovers(left_out: Sequence[Leftovers]) -> Iterator[tuple[int, str, str]]:
    for leftovers in left_out:
        for name, line in leftovers.taken.items():
            harm = (
                f"uses the name {shorten(name, 50)} for something else, but your functions need it"
            )
            yield line, name, f"this top-level code {harm}. {LEFT_OUT}: choose another name."
        for line in leftovers.lines.difference(leftovers.taken.values()):
            yield line, "", f"this top-level code may change what your functions use. {LEFT_OUT}."


def _of_needs(source: Source) -> Iterator[tuple[int, str, str]]:
    """What works here, or has cost nothing here, may fail where the lab is graded."""
    needs = [*syntax_needs(source.text, is_accepted=True), *library_needs(source)]
    needs += [*keyword_needs(source), *hint_needs(source)]
    for need in {need.what: need for need in reversed(needs)}.values():
        is_version = need.needs.startswith("Python")
        has = f"needs {need.needs} or newer" if is_version else f"exists only on {need.needs}"
        where = "an older Python" if is_version else "another system"
        risk = f"If your work is graded on {where}, whatever relies on it will fail there."
        yield need.line, need.what, f"{need.what} {has}. {risk}"


def _about(event: StatementReport, stage: RemoteModule) -> Iterator[tuple[str, str]]:
    submission = stage.submission
    if problem := event.problem:
        what = "asks for input()" if problem.kind == "input" else what_happened(problem)
        yield "", f"this top-level code {shorten(what, 200)}, so it was skipped."
    elif event.leftover:
        names = stage.work.names
        built = names.at[event.line].builds if event.line in names.at else set()
        is_needed = built and not built.isdisjoint(names.reach(stage.spec.definitions))
        yield "", PRINTS if is_needed else f"this top-level code {RUNS} {TIDY}"
    for name, found in event.changed:
        if name in submission.given:
            yield name, _put_back(name, submission.given[name], found)


def _put_back(name: str, given: Any, found: str) -> str:
    lost = any(sign in found for sign in "?\ufffd") and "?" not in str(given)
    garbled = any(sign in found for sign in "âðÃ")
    if (lost or garbled) and not str(given).isascii():
        return (
            f"saving this file in the wrong encoding destroyed the characters in {name}. "
            "They were put back for grading, but any in your own code cannot be. "
            "Type them again, and save the file as UTF-8."
        )
    return f"{name} is given, so it was put back to its original value for grading."
