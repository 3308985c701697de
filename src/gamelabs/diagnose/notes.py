"""Advice that costs no points."""

from collections.abc import Iterator, Sequence
from typing import Any

from gamelabs.sandbox.protocol import Event
from gamelabs.sandbox.submission import Submission
from gamelabs.suite.problem import what_happened
from gamelabs.text import printable, shorten

MOST_LINES = 12
MOST_NAMES = 5
TIDY = 'Delete it, or move it under `if __name__ == "__main__":`.'
BREAKPOINT = "breakpoint() was ignored. To stop there, run `gamelabs check --in-process`."


def texts(submission: Submission, advice: Sequence[str], *, is_script: bool) -> list[str]:
    """Notes on the file, then the suite's `advice`. A script is meant to have top-level code."""
    by_line: dict[tuple[int, str], str] = {}
    for event in () if is_script else submission.events:
        for topic, text in _about(event, submission):
            by_line.setdefault((event.line, topic), text)
    by_line |= {(line, "breakpoint"): BREAKPOINT for line in submission.breakpoints}
    # Notes about a constant come first, so that many leftovers cannot crowd them out.
    keys = sorted(by_line, key=lambda key: (not key[1], key))
    notes = [f"line {key[0]}: {by_line[key]}" for key in sorted(keys[:MOST_LINES])]
    if len(keys) > MOST_LINES:
        notes.append(f"{len(keys) - MOST_LINES} more lines of top-level code are not listed.")
    hidden = [
        f"top-level code uses the name {shorten(name, 50)} for something else, which would "
        "break your functions. That was undone for grading: choose another name."
        for name in submission.restored[:MOST_NAMES]
        if not is_script
    ]
    return [printable(note) for note in [*notes, *dict.fromkeys([*hidden, *advice])]]


def _about(event: Event, submission: Submission) -> Iterator[tuple[str, str]]:
    if problem := event.problem:
        what = "asks for input()" if problem.kind == "input" else what_happened(problem)
        yield "", f"this top-level code {shorten(what, 200)}, so it was skipped."
    elif event.leftover:
        yield "", f"this top-level code runs whenever the file is loaded. {TIDY}"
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
