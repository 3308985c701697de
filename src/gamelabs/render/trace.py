"""A trace in words, folded to fit. The terminal and the feedback page only lay the rows out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from gamelabs.text import shorten
from gamelabs.traces import Trace
from gamelabs.wire.messages import TracedInput, TraceStep

Steps = Sequence[TraceStep]

BAR = "│ "
MOST_INDENT = 8  # Of a bar.
EFFECT_WIDTH = 50
MOST_LISTED = 4  # Printed lines, or draws, for one step.
SUMMED_UP = 4  # Variables, after rounds that are left out.
ENTRIES = ("call", "resume")
SOURCES = {"test": " (supplied by the check)", "random": ""}


@dataclass
class Row:
    kind: Literal["call", "line", "back", "fold"]
    text: str
    place: str = ""  # A line's number, after its file's name if that is not the lab's.
    effects: list[str] = field(default_factory=list)
    bars: str = ""  # To go before the text: one for each call that it is inside of.
    loop: int = 0  # For rounds that are left out: the line of their loop.


@dataclass(frozen=True)
class Detail:
    rounds: int  # Shown from the start of a loop. The last is shown too.
    depth: int  # A call that goes deeper takes one row.


DETAILS = [
    *(Detail(10, 8), Detail(5, 6), Detail(3, 5), Detail(2, 4), Detail(2, 3), Detail(2, 2)),
    *(Detail(3, 1), Detail(2, 1), Detail(1, 1)),
]


def rows(trace: Trace, most: int) -> list[Row]:
    """Return the trace as rows, with as much detail as fits into about `most` lines."""
    found = _folded(trace, most)
    stuck = [at for at, row in enumerate(found) if row.loop in trace.repeats[:1]]
    if stuck and trace.cut:  # The last rounds that were recorded are nothing special.
        del found[stuck[-1] + 1 :]
        found[-1].text += " and so on"
    return found


def _folded(trace: Trace, most: int) -> list[Row]:
    for detail in DETAILS[2 * trace.cut : -1]:  # Where the end is missing, less will do.
        found, height = [], 0
        for row in TraceFolder(detail).whole(trace.steps):
            found.append(row)
            if (height := height + _height(row)) > most:
                break
        else:
            return found
    found = [*TraceFolder(DETAILS[-1]).whole(trace.steps)]
    if len(found) <= most:
        return found
    head, tail = found[: most * 2 // 3], found[-(most // 3) :]
    return [*head, Row("fold", "... and so on, until ..."), *tail]


def _height(row: Row) -> int:
    return sum(1 + len(effect) // EFFECT_WIDTH for effect in row.effects) or 1


def ending(trace: Trace) -> list[Row]:
    """Return one row for each line of the endless loop that the trace ended in."""
    code = {step.line: step.code for step in trace.steps if not step.file}
    lines = [code[line] for line in trace.repeats]
    margin = min(map(_indent, lines), default=0)
    return [Row("line", code[line][margin:], str(line)) for line in trace.repeats]


@dataclass
class TraceFolder:
    detail: Detail

    def whole(self, steps: Steps) -> Iterator[Row]:
        is_script = any(step.depth == 0 for step in steps)
        return self._body(steps, 0, 0) if is_script else self._statement(steps, 0, 0)

    def _statement(self, steps: Steps, depth: int, margin: int) -> Iterator[Row]:
        """Yield the rows for one run of one line, with all the calls that it makes.

        `margin` is the indentation of its function's body.
        """
        own = [step.code for step in steps if step.depth == depth]
        indent = " " * (_indent(own[0]) - margin) if own else ""
        for piece in self._fewer_calls(_pieces(steps, depth), depth):
            if isinstance(piece, Row):
                yield replace(piece, text=indent + piece.text)
            elif (first := piece[0]).depth > depth:
                for row in self._call(piece, depth + 1):
                    row.bars = f"{indent[:MOST_INDENT]}{BAR * bool(own)}{row.bars}"
                    yield row
            else:
                effects = [effect for step in piece for effect in effects_of(step)]
                if first.kind == "line":
                    yield Row("line", first.code[margin:], _place(first), effects)
                elif effects:
                    text = f"{indent}back in: {first.code.lstrip()}"
                    yield Row("back", text, _place(first), effects)

    def _fewer_calls(self, pieces: list[Steps], depth: int) -> Sequence[Steps | Row]:
        calls = [at for at, piece in enumerate(pieces) if piece[0].depth > depth]
        if len(calls) <= self.detail.rounds + 2:
            return pieces
        first, last = calls[self.detail.rounds], calls[-1]
        left_out = len(calls) - self.detail.rounds - 1
        fold = Row("fold", f"... {left_out:,} more calls ...")
        return [*pieces[:first], fold, *pieces[last:]]

    def _call(self, steps: Steps, depth: int) -> Iterator[Row]:
        entry, body = steps[0], steps[1:]
        if [step.kind for step in steps[:3]] == ["resume", "abandon"]:
            return  # Python has cleared away a generator that was left unfinished.
        row = Row("call", heading(entry))
        if depth > self.detail.depth:
            row.effects = [*_in_short(steps)]
            yield row
            return
        row.effects = [f"{name} is {value}" for name, value in entry.found.items()]
        yield row
        lines = [_indent(step.code) for step in body if step.depth == depth]
        yield from self._body(body, depth, min(lines, default=0))

    def _body(self, steps: Steps, depth: int, margin: int) -> Iterator[Row]:
        starts = [
            at for at, step in enumerate(steps) if step.depth == depth and step.kind == "line"
        ]
        yield from self._run(_split(steps, starts), depth, margin)

    def _run(self, statements: Sequence[Steps], depth: int, margin: int) -> Iterator[Row]:
        """Yield the rows for a sequence of statements, folding the loops among them.

        The first line that occurs again is taken for a loop's head, which starts each round.
        """
        while statements:
            lines = [statement[0].line for statement in statements]
            counts = Counter(lines)
            head = next((at for at, line in enumerate(lines) if counts[line] > 1), len(lines))
            for statement in statements[:head]:
                yield from self._statement(statement, depth, margin)
            if head == len(lines):
                return
            starts = [at for at, line in enumerate(lines) if line == lines[head]]
            rounds = [statements[start:end] for start, end in pairwise(starts)]
            yield from self._loop(rounds, depth, margin)
            yield from self._statement(statements[starts[-1]], depth, margin)
            statements = statements[starts[-1] + 1 :]

    def _loop(self, rounds: list[Sequence[Steps]], depth: int, margin: int) -> Iterator[Row]:
        shown = self.detail.rounds
        skipped = rounds[shown:-1] if len(rounds) > shown + 2 else []
        for number, statements in enumerate(rounds):
            if not skipped or number < shown or number == len(rounds) - 1:
                yield from self._run(statements, depth, margin)
            elif number == shown:
                steps = [step for each in skipped for statement in each for step in statement]
                indent = " " * (_indent(steps[0].code) - margin)
                text = f"{indent}... {len(skipped):,} more times round ..."
                yield Row("fold", text, effects=[*_sum_up(steps, depth)], loop=steps[0].line)


def _split(steps: Steps, starts: list[int]) -> list[Steps]:
    return [steps[a:b] for a, b in pairwise([0, *starts, len(steps)]) if a < b]


def _pieces(steps: Steps, depth: int) -> list[Steps]:
    """Split the steps into the calls made from this depth, and the runs of steps between them."""
    starts = [
        at
        for at, (before, step) in enumerate(pairwise(steps), 1)
        if step.depth == depth < before.depth or (step.depth == depth + 1 and step.kind in ENTRIES)
    ]
    return _split(steps, starts)


def _indent(code: str) -> int:
    return len(code) - len(code.lstrip())


def _place(step: TraceStep) -> str:
    return f"{step.file}:{step.line}" if step.file else str(step.line)


def heading(entry: TraceStep) -> str:
    if entry.kind == "resume":
        return f"{entry.function} goes on"
    return f"{entry.function}({', '.join(map('='.join, entry.changed.items()))})"


# ---- What happened, in words ----


def effects_of(step: TraceStep) -> list[str]:
    match step.kind:
        case "return":
            is_written = re.search(r"\b(return|lambda)\b", step.code)
            return [f"{'returns' if is_written else 'ends here, and so returns'} {step.value}"]
        case "yield":
            return [f"yields {step.value}"]
        case "raise":
            return [f"raises {step.value}"]
    lines = step.printed.removesuffix("\n").split("\n") if step.printed else []
    printed = [
        f"prints: {shorten(line, 120)}" if line else "prints an empty line" for line in lines
    ]
    return [
        *_first_few(printed),
        *_first_few([*map(_given, step.given)]),
        *_changes(step),
        *(f"{name} is gone" for name in step.deleted),
        *([f"the condition is {step.value}"] if step.value else []),
    ]


def _first_few(effects: list[str]) -> list[str]:
    return [*effects[: MOST_LISTED - 1], "... and more"] if effects[MOST_LISTED:] else effects


def _given(given: TracedInput) -> str:
    if given.source == "typed":
        return f"typed: {given.value}" if given.value else "nothing is typed"
    if not given.value:
        return f"{given.call} gets no answer from the check"
    return f"{given.call} gives {given.value}{SOURCES[given.source]}"


def _changes(step: TraceStep) -> Iterator[str]:
    for name, whole in step.changed.items():
        where = " (global)" if name in step.globals and step.depth else ""
        for path, value in step.parts.get(name, {name: whole}).items():
            yield f"{path} = {value}{where}"


def _sum_up(steps: Steps, depth: int) -> Iterator[str]:
    """Yield a summary of steps that are left out: the latest values, and how much was printed."""
    latest: dict[str, str] = {}
    for step in steps:
        for name, whole in step.changed.items():
            if step.depth == depth or (name in step.globals and step.kind not in ENTRIES):
                latest[name] = whole
    for name, value in [*latest.items()][:SUMMED_UP]:
        yield f"{name} = {value}"
    if lines := sum(step.printed.count("\n") for step in steps):
        yield f"prints {lines:,} line{'s' * (lines != 1)}"


def _in_short(steps: Steps) -> Iterator[str]:
    """Yield a summary of what a call did, without its lines."""
    entry, last = steps[0], steps[-1]
    if (deeper := max(step.depth for step in steps) - entry.depth) > 2:
        yield f"goes {deeper:,} calls deeper"
    given = [each for step in steps for each in step.given]
    yield from map(_given, given if len(given) <= 2 else [])
    yield from _sum_up(steps, -1)
    errors = [step for step in steps if step.kind == "raise"]
    if last.depth == entry.depth and last.kind in ("return", "yield"):
        yield f"{last.kind}s {last.value}"
    elif last.kind == "abandon" and errors:
        yield f"raises {errors[-1].value}, at line {_place(errors[-1])}"
