"""A trace as moments to step through, each with what its line did and the variables after it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gamelabs.render.trace import ENTRIES, effects_of, heading
from gamelabs.traces import Trace
from gamelabs.wire.messages import TraceStep

ENDINGS = ("return", "yield", "abandon")
MOST_CALLERS = 4


@dataclass
class Moment:
    line: int | None  # None if it was typed at the prompt.
    code: str
    calls: list[str]  # The functions that are under way, innermost last.
    says: list[str]
    changed: list[str]
    variables: dict[str, str] = field(default_factory=dict)
    outside: dict[str, str] = field(default_factory=dict)  # The globals that have been used.


@dataclass
class Steps:
    title: str
    moments: list[Moment]
    ending: str


def steps_of(trace: Trace) -> Steps:
    endings = [trace.message, trace.note]
    if trace.repeats:
        endings.append(f"It kept repeating lines {trace.repeats[0]} to {trace.repeats[-1]}.")
    if trace.cut:
        endings.append("The steps stop here. The code went on, and only its start was recorded.")
    title = f"{trace.call}, {trace.when}" if trace.when else trace.call
    return Steps(title, [*_moments(trace.steps)], "\n".join(filter(None, endings)))


def _moments(steps: list[TraceStep]) -> Iterator[Moment]:
    stack: list[tuple[str, dict[str, str]]] = []  # Each function under way, with its variables.
    outside: dict[str, str] = {}
    moment, place = None, None
    for step in steps:
        if step.kind in ENTRIES:
            stack.append((step.function, {}))
        own = stack[-1][1] if stack else outside
        for name, value in (step.found | step.changed).items():
            is_argument = step.kind in ENTRIES and name in step.changed
            (outside if name in step.globals and not is_argument else own)[name] = value
        for name in step.deleted:
            (outside if name in step.globals else own).pop(name, None)
        if step.kind != "abandon":
            # A line and what it returns or raises are one moment.
            goes_on = step.kind not in ("line", *ENTRIES) and place == (step.line, len(stack))
            if moment is None or not goes_on:
                calls = [name for name, _ in stack[-MOST_CALLERS:]]
                calls[:0] = ["..."] * (len(stack) > MOST_CALLERS)
                moment = Moment(None if step.file else step.line, step.code.strip(), calls, [], [])
                yield moment
            moment.says += [f"{heading(step)} begins"] if step.kind == "call" else _says(step)
            moment.changed += step.changed
            moment.variables, moment.outside = dict(own if stack else {}), dict(outside)
            place = step.line, len(stack)
        if step.kind in ENDINGS and stack:
            stack.pop()


def _says(step: TraceStep) -> list[str]:
    return [heading(step)] if step.kind == "resume" else effects_of(step)
