"""A Jupyter notebook as one Python file, and that file's lines as places in the notebook.

Each cell is read by itself, as IPython reads it. A line keeps its place within its cell.
"""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from gamelabs.program.source import Source
from gamelabs.program.syntax_errors import refusal
from gamelabs.results import LabResult

HEADING = "# ---- Cell {} of the notebook ----"
HEADING_LINE = re.compile(HEADING.format(r"(\d{1,9})"))
TEXT_CELL = "# Cell {} is a {} cell, and so its {} is not run."
TEXT_CELL_LINE = re.compile(TEXT_CELL.format(r"\d+", r"\w+", r"(\w+)"))

RUNS_ITS_BODY = re.compile(r"%%(time|timeit|capture|prun|debug|python3?|(write)?file .*\.py)\b")
# A shell command, a magic or an `await`, perhaps with its result kept, and a request for help.
MAGIC = re.compile(
    r"([ \t]*)(?:([\w, ]+=) *(?:[!%]|await ).+"
    r"|!.+|%[a-zA-Z].*|\?.*|[\w.*]+\?\??|(?:pip|conda|cd|ls|await) \S.*)"
)
TIMED = re.compile(r"([ \t]*(?:[\w, ]+= *)?)%time +(.+)")
FUTURE = re.compile(r"^from __future__ import annotations\b", re.M)
DEFINITION = re.compile(r"^[ \t]*(?:def|class) +(\w+) *[(:]", re.M)
MOST_MAGICS = 50  # In one cell.


def joined_cells(text: str) -> str | None:
    """Return the code cells in order, each under a heading, or None if `text` is no notebook."""
    try:
        cells = [(c["cell_type"], "".join(c.get("source", ""))) for c in json.loads(text)["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    joined = "".join(part for n, cell in enumerate(cells, 1) for part in _as_code(n, *cell))
    if future := FUTURE.search(joined):  # A file may have it only at its top.
        joined = f"{future[0]}\n{FUTURE.sub('pass', joined)}"
    return joined


def _as_code(number: int, kind: object, source: str) -> Iterator[str]:
    source = re.sub(r"\r\n?", "\n", source).encode(errors="replace").decode()
    magic = source.lstrip().partition("\n")[0]
    if magic.startswith("%%") and not RUNS_ITS_BODY.match(magic):
        kind = "markdown" if magic.startswith("%%markdown") else "raw"
    if kind != "code":
        words = "Markdown" if kind == "markdown" else "text"
        yield from (
            f"{TEXT_CELL.format(number, words, name)}\n" for name in DEFINITION.findall(source)
        )
    elif source.strip():
        yield f"{HEADING.format(number)}\n{_as_python(source)}\n"


def _as_python(cell: str) -> str:
    """Return a cell without its first line's indentation, pasted prompts, and magics."""
    lines = cell.split("\n")
    at, first = next((n, line) for n, line in enumerate(lines) if line.strip())
    indent = first[: len(first) - len(first.lstrip())]
    lines = [line.removeprefix(indent) for line in lines]
    if lines[at].startswith("%%"):
        lines[at] = f"# {lines[at]}"
    elif lines[at].startswith(">>> "):
        lines = [re.sub(r"^(>>>|\.\.\.)( |$)", "", line) for line in lines]
    # Only a line that Python refuses is a magic. Another may be in a string, or go on a sum.
    for _ in range(MOST_MAGICS if any(map(MAGIC.fullmatch, lines)) else 0):
        error = refusal("\n".join(lines))
        at = min(error.line if error else 0, len(lines)) - 1
        if at < 0 or not (magic := MAGIC.fullmatch(lines[at])):
            break
        last = at
        while lines[last].endswith("\\") and lines[last + 1 :]:
            last += 1
            lines[last] = f"# {lines[last]}"
        timed = TIMED.fullmatch(lines[at])
        python = f"{magic[2]} None" if magic[2] else "pass"
        lines[at] = timed[1] + timed[2] if timed else f"{magic[1]}{python}  # {lines[at].strip()}"
    return "\n".join(lines)


def place_in_notebook(text: str, line: int) -> str:
    """Return a place such as "line 2 of cell 3", or "" if `text` did not come from a notebook."""
    for distance, above in enumerate(reversed(text.split("\n")[:line])):
        if heading := HEADING_LINE.fullmatch(above):
            return f"line {distance or 1} of cell {heading[1]}"
    return ""


def with_notebook_notes(result: LabResult, text: str, definitions: Collection[str]) -> LabResult:
    """Return `result` with where its lines are, and with any answer that is in a text cell.

    `definitions` are the names that the lab asks for.
    """
    found = [*TEXT_CELL_LINE.finditer(text)] if result.score < result.max_score else []
    source, advice = Source(text), "Make it a code cell."
    lacking = [
        n for n in definitions if found and (not source.definition(n) or source.untouched(n))
    ]
    doubts = [f"{each[0].removeprefix('# ')} {advice}" for each in found if each[1] in lacking]
    return _with_cell_numbers(replace(result, doubts=[*result.doubts, *doubts]), text)


def _with_cell_numbers(result: LabResult, text: str) -> LabResult:
    """Return `result` with a note that says where in the notebook each line of its feedback is."""
    failed = [exercise for exercise in result.exercises if exercise.status == "failed"]
    lines = {feedback.line for feedback in [*result.errors, *failed] if feedback.line}
    lines |= {int(found[1]) for note in result.notes if (found := re.match(r"line (\d+):", note))}
    places = [
        f"line {n} is {place}" for n in sorted(lines) if (place := place_in_notebook(text, n))
    ]
    if not places:
        return result
    note = f"lines are counted through all the code cells, so {'; '.join(places)}."
    return replace(result, notes=[*result.notes, note])
