"""A Jupyter notebook as one Python file, and that file's lines as places in the notebook."""

import json
import re
from dataclasses import replace

from gamelabs.results import LabResult

HEADING = "# ---- Cell {} of the notebook ----"
HEADING_LINE = re.compile(HEADING.format(r"(\d{1,9})"))


def joined_cells(text: str) -> str | None:
    """Return the code cells in order, each under a heading, or None if `text` is no notebook."""
    try:
        cells = enumerate(json.loads(text)["cells"], 1)
        code = {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    joined = "".join(f"{HEADING.format(n)}\n{code[n]}\n" for n in code if code[n].strip())
    return re.sub(r"\r\n?", "\n", joined).encode(errors="replace").decode()


def place_in_notebook(text: str, line: int) -> str:
    """Return a place such as "line 2 of cell 3", or "" if `text` did not come from a notebook."""
    for distance, above in enumerate(reversed(text.split("\n")[:line])):
        if heading := HEADING_LINE.fullmatch(above):
            return f"line {distance or 1} of cell {heading[1]}"
    return ""


def with_cell_numbers(result: LabResult, text: str) -> LabResult:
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
