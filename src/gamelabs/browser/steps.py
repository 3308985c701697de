"""A trace as moments to step through, each with what its line did and the variables after it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from gamelabs.program.source import Source, is_given, spans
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


def steps_of(trace: Trace, source: Source) -> Steps:
    endings = [trace.message, trace.note]
    if trace.repeats:
        endings.append(f"It kept repeating lines {trace.repeats[0]} to {trace.repeats[-1]}.")
    if trace.cut:
        endings.append("The steps stop here. The code went on, and only its start was recorded.")
    title = f"{trace.call}, {trace.when}" if trace.when else trace.call
    moments = [*_moments(_over_given_code(trace.steps, source))]
    return Steps(title, moments, "\n".join(filter(None, endings)))


def _over_given_code(steps: list[TraceStep], source: Source) -> list[TraceStep]:
    """Leave out the steps in given functions, unless there are no others.

    What those print, read, raise or change outside themselves goes to the line that called them.
    """
    given = [*filter(is_given, ast.walk(source.tree))]
    lines = {step.line for step in steps if any(spans(node, step.line) for node in given)}
    if all(step.line in lines and not step.file for step in steps):
        return steps
    kept, callers = list[TraceStep](), list[TraceStep]()  # The latest step of each own function.
    for step in steps:
        while callers and callers[-1].depth >= step.depth:
            callers.pop()
        if step.file or step.line not in lines:
            kept.append(step)
            callers += [] if step.kind in ENDINGS else [step]
        elif effects := _effects(step, callers[-1] if callers else None):
            kept.append(effects)
    return kept


def _effects(step: TraceStep, caller: TraceStep | None) -> TraceStep | None:
    """Return what shows of a step from outside its function, as a step of the `caller`."""
    shared = step.globals if caller and step.kind not in ENTRIES else []
    changed = {name: value for name, value in step.changed.items() if name in shared}
    if not (changed or step.printed or step.given or step.kind == "raise"):
        return None
    return replace(
        caller or step,
        kind="raise" if step.kind == "raise" else "more",
        value=step.value if step.kind == "raise" else "",
        printed=step.printed,
        given=step.given,
        changed=changed,
        parts=step.parts,
        globals=shared,
        found={},
        deleted=[],
    )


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
