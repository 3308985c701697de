"""Results as text for a terminal. `Text` objects keep a student's words from being markup."""

import re
import textwrap
from pathlib import Path

from rich.console import Console
from rich.text import Text

from gamelabs.diagnose.wording import explanation
from gamelabs.records import Feedback, LabResult, Report, next_error, next_step

SHOWN_ERRORS = 3
STYLES = {"passed": "green", "failed": "red", "not_started": "dim"}
MARKS = {"passed": "✓", "failed": "✗", "not_started": "·"}
PLAIN_MARKS = {"passed": "[ok]", "failed": "[X]", "not_started": "[ ]"}


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def show_report(out: Console, report: Report, *, printed: bool = False, focus: str = "") -> None:
    """What Python refuses, every exercise at a glance, the notes, and then the one next step."""
    for lab in report.labs:
        _show_errors(out, lab)
    width = max(len(lab.name) for lab in report.labs)
    for lab in report.labs:
        out.print(_glance(out, lab, width))
    if len(report.labs) > 1:
        out.print(f"{'total':<{width}}  {report.score:>2g}/{report.max_score:g}", style="bold")
    for lab in report.labs:
        if lab.notes:
            out.print(f"\nNotes on {lab.file} (these cost no points)", style="yellow")
            out.print(_wrapped(out, "\n".join(lab.notes)))
        for exercise in lab.exercises:
            if printed and exercise.printed:
                out.print(f"\n{exercise.name} printed", style="bold")
                out.print(textwrap.indent(exercise.printed.rstrip("\n"), "  | "))
        if lab.doubts:
            out.print(f"\nOn another computer, {lab.file} might score otherwise", style="yellow")
            out.print(_wrapped(out, "\n".join(lab.doubts)))
    if refused := next_error(report.labs, focus):
        out.print(
            f"\nFirst mend {_place(refused, refused.errors[0])}, as shown above.", style="bold"
        )
        if refused.score:
            out.print(_wrapped(out, "The score is for the rest of the file."))
    elif step := next_step(report.labs, focus):
        lab, exercise = step
        out.print(f"\n{exercise.name}, {_place(lab, exercise)}", style="bold")
        out.print(_wrapped(out, explanation(exercise)))
        if exercise.status == "failed":
            out.print(f"  To watch it run: {_trace_command(lab, report.seed)}", style="dim")
        out.print(f"  For more help: gamelabs hint {exercise.name}", style="dim")
    else:
        out.print("\nFull marks. Well done!", style="green")


def _trace_command(lab: LabResult, seed: int) -> str:
    folder = str(Path(lab.file).parent)
    path = folder if re.fullmatch(r"[\w./-]+", folder) else f'"{folder}"'
    options = [f"--path {path}"] * (folder not in ("labs", ".")) + [f"--seed {seed}"] * bool(seed)
    return " ".join(["gamelabs trace", lab.name, *options])


def _show_errors(out: Console, lab: LabResult) -> None:
    for error in lab.errors[:SHOWN_ERRORS]:
        out.print(_place(lab, error), style="bold red")
        out.print(_wrapped(out, explanation(error)) + "\n")
    if lab.errors[SHOWN_ERRORS:]:
        out.print(f"{lab.file} has more errors. Mend these, and check again.\n")


def _place(lab: LabResult, why: Feedback) -> str:
    return f"{lab.file}:{why.line}" if why.line else lab.file


def _glance(out: Console, lab: LabResult, width: int) -> Text:
    marks = MARKS if out.encoding.startswith("utf") else PLAIN_MARKS
    head = f"{lab.name:<{width}}  {lab.score:>2g}/{lab.max_score:g} "
    line, column = Text.assemble((head, "bold")), len(head)
    for exercise in lab.exercises:
        item = f"  {marks[exercise.status]} {exercise.name}"
        if 0 < exercise.score < exercise.max_score:
            item += f" {exercise.score:g}/{exercise.max_score:g}"
        if column + len(item) > out.width:
            line.append("\n" + " " * len(head))
            column = len(head)
        line.append(item, STYLES[exercise.status])
        column += len(item)
    return line


def _wrapped(out: Console, text: str) -> str:
    """Indent, and on a screen break long lines between words. In a pipe, lines stay whole."""
    lines = []
    for line in text.split("\n"):
        if out.is_terminal and not line.startswith(" "):
            line = textwrap.fill(line, max(20, min(out.width, 100) - 2), subsequent_indent="  ")
        lines.append(line)
    return textwrap.indent("\n".join(lines), "  ")
