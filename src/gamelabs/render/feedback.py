"""The wording of feedback. The terminal, the pages and the workbench only lay it out."""

import textwrap
from dataclasses import dataclass
from typing import Literal

from gamelabs.results import ExerciseResult, Feedback

PRINTED_LINES = 12


@dataclass
class Part:
    kind: Literal["message", "stand_ins", "traceback", "printed", "hint"]
    text: str  # May be a student's: escape it before showing it.
    label: str = ""


def parts(feedback: Feedback) -> list[Part]:
    """Return the parts of the feedback that are not empty, in the order they are shown."""
    found = [Part("message", feedback.message)]
    if isinstance(feedback, ExerciseResult) and feedback.stand_ins:
        found.append(Part("stand_ins", _replaced(feedback.stand_ins)))
    found += [
        Part("traceback", "\n".join(feedback.traceback)),
        Part("printed", feedback.printed.strip("\n"), "Your code printed:"),
        Part("hint", feedback.hint, "Hint:"),
    ]
    return [part for part in found if part.text]


def _replaced(names: list[str]) -> str:
    *others, last = names
    what = f"versions of {', '.join(others)} and {last}" if others else f"version of {last}"
    working = "working" if others else "a working"
    return f"(Checked with {working} {what} in place of yours, so that no mistake costs twice.)"


def explanation(feedback: Feedback) -> str:
    """Return the feedback as plain text."""
    return "\n".join(map(_plain, parts(feedback)))


def _plain(part: Part) -> str:
    if part.kind == "traceback":
        return textwrap.indent(part.text, "    ")
    if part.kind == "printed":
        lines = part.text.splitlines()
        shown = lines[:PRINTED_LINES] + ["..."] * (len(lines) > PRINTED_LINES)
        return "\n  | ".join([part.label, *shown])
    return f"{part.label} {part.text}" if part.label else part.text


@dataclass
class ShownFeedback:
    parts: list[Part]
    line: int | None


def shown_feedback(feedback: Feedback) -> ShownFeedback:
    return ShownFeedback(parts(feedback), feedback.line)
