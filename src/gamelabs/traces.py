"""The record of one call, step by step. `as_json` gives its public format."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from gamelabs.text import TERMINAL_CODES, printable, reveal, shorten
from gamelabs.wire.messages import RunError, TracedInput, TraceStep

LONGEST_TEXT = 600
MOST_NAMES = 50  # In one step.
FEWEST_REPEATS = 3


@dataclass(kw_only=True)
class Trace:
    """The steps of one call. Any text may be a student's: escape it before showing it."""

    call: str = ""  # Empty if there was none to trace. Then `note` says why.
    outcome: str = ""  # The rest of a sentence: "returned 3".
    when: str = ""  # The circumstances: "with 3 typed".
    exercise: str = ""  # The exercise in which the call failed.
    message: str = ""  # The failed check's message.
    note: str = ""
    cut: bool = False  # The call had more steps than these.
    repeats: list[int] = field(default_factory=list)  # The lines of a loop that did not end.
    steps: list[TraceStep] = field(default_factory=list)


def as_json(trace: Trace) -> str:
    record = asdict(trace)
    for step in record["steps"]:
        del step["snapshots"]  # Only the diagnosis rules use them.
    return json.dumps(record)


def clean_up(step: TraceStep, folder: str) -> None:
    """Make a step from the student's process safe to show, and the same on each run."""

    def clean(text: str) -> str:
        text = shorten(text, LONGEST_TEXT).replace(folder, "")
        return text if text.isprintable() else reveal(text)

    def each(texts: dict[str, str]) -> dict[str, str]:
        return texts and {clean(name): clean(text) for name, text in [*texts.items()][:MOST_NAMES]}

    def names(texts: list[str]) -> list[str]:
        return [*map(clean, texts[:MOST_NAMES])]

    step.function, step.file = clean(step.function), clean(step.file)
    step.code, step.value = clean(step.code), clean(step.value)
    step.changed, step.found = each(step.changed), each(step.found)
    step.parts = {name: each(step.parts[name]) for name in step.changed if name in step.parts}
    step.deleted, step.globals = names(step.deleted), names(step.globals)
    step.given = [
        TracedInput(it.source, clean(it.call), clean(it.value)) for it in step.given[:MOST_NAMES]
    ]
    if printed := step.printed[:LONGEST_TEXT].replace(folder, ""):
        step.printed = printable(TERMINAL_CODES.sub("", printed).replace("\r\n", "\n"))


def repeating(steps: Sequence[TraceStep], problem: RunError | None) -> list[int]:
    """Return the lines of the loop that a runaway call was stuck in, or [] if none is found."""
    late = steps[len(steps) // 2 :]
    if not (late and problem and problem.runaway):
        return []
    depth = min(step.depth for step in late)
    outermost = [step for step in late if step.depth == depth and not step.file]
    counts = Counter(step.line for step in outermost if step.kind == "line")
    lines = sorted(counts)
    if not lines or max(counts.values()) < FEWEST_REPEATS:
        return []
    # A long loop may fill the record, and the endless one come after it.
    is_stuck_there = any(lines[0] <= line <= lines[-1] for line, _ in problem.frames)
    return lines if is_stuck_there or problem.lost else []
