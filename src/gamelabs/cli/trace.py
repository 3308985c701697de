"""`gamelabs trace`."""

import sys
import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from gamelabs import traces
from gamelabs.course.course import Course
from gamelabs.course.lab_files import find_work, read_lab
from gamelabs.sandbox.launch import open_launcher
from gamelabs.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

    from gamelabs.render.trace import Row

MOST_LINES = 60
WIDEST = 130
STYLES = {"call": "bold", "line": "", "back": "dim", "fold": "dim"}


def trace(
    course: Course, lab: str, call: str | None, path: Path | None, *, seed: int, as_json: bool
) -> int:
    with open_launcher() as launcher:  # It starts while pytest is imported.
        from gamelabs.tracing import trace_call, trace_failure

        file, spec = find_work(course, [lab], path)[lab], course.lab(lab)
        text, modules = read_lab(file, spec)
        options = {"modules": modules, "seed": seed, "launcher": launcher}
        if call is None:
            found = trace_failure(spec, text, str(file), **options)
        else:
            found = trace_call(spec, text, str(file), call, _read_line, **options)
    if as_json:
        print(traces.as_json(found))
    else:
        _show(found, lab, printable(str(file)), is_typed=call is not None)
    return 0


def _read_line(prompt: str) -> str | None:
    if sys.stdin is None:
        return None
    if sys.stdin.isatty():
        print(printable(prompt) or "input: ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline(10_000)
    return printable(line.rstrip("\r\n")) if line else None


def _show(found: traces.Trace, lab: str, file: str, *, is_typed: bool) -> None:
    from gamelabs.cli.terminal import console
    from gamelabs.render.trace import ending, rows

    out = console()
    if found.steps:
        when = f", {found.when}" if found.when else ""
        out.print(f"{found.call}{when}, step by step in {file}\n", style="bold")
        _show_rows(out, rows(found, MOST_LINES))
        if found.cut:
            out.print(f"\nThe trace stops there, after {len(found.steps):,} steps.", style="dim")
        out.print()
    if found.message or found.outcome:
        out.print(found.message or f"{found.call} {found.outcome}.")
    if found.repeats:
        out.print("It kept repeating this:")
        _show_rows(out, ending(found))
    if found.note:
        out.print(found.note)
    if not found.steps and not is_typed and (found.exercise or not found.message):
        out.print(f'To trace a call of your own: gamelabs trace {lab} "my_function(1, 2)"')


def _show_rows(out: "Console", rows: Sequence["Row"]) -> None:
    for line in _laid_out(rows, min(out.width, WIDEST), out.encoding.startswith("utf")):
        out.print(line)


def _laid_out(rows: Sequence["Row"], width: int, is_unicode: bool) -> Iterator["Text"]:
    """Yield the lines to print: each row's effects go beside its code, or below long code."""
    from rich.cells import cell_len
    from rich.text import Text

    digits = max((len(row.place) for row in rows), default=0)
    heads = [f"{row.place:>{digits}}  {row.bars}" for row in rows]
    heads = heads if is_unicode else [head.replace("│", "|") for head in heads]
    ends = [cell_len(head + row.text) for head, row in zip(heads, rows, strict=True)]
    column = max((end for end in ends if end <= width * 0.55), default=width // 3) + 3
    for head, end, row in zip(heads, ends, rows, strict=True):
        margin = " " * digits + head[digits:]
        room = max(width - column, 20)
        effects = [
            part
            for each in row.effects
            for part in textwrap.wrap(each, room, subsequent_indent="  ")
        ]
        effects = [""] * (end + 3 > column) + effects
        code = Text.assemble((head, "dim"), (row.text, STYLES[row.kind]))
        for left, effect in zip_longest([code], effects, fillvalue=""):
            line = left if isinstance(left, Text) else Text.assemble((margin, "dim"))
            if effect:
                line.append(" " * (column - line.cell_len) + str(effect), "cyan")
            yield line
