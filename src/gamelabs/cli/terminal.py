"""Results as text for a terminal. `Text` objects keep a student's words from being markup."""

import re
import subprocess
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from gamelabs.course.course import Course
from gamelabs.render.feedback import explanation
from gamelabs.results import ABOUT_OWN_TESTS, Feedback, LabResult, Report, next_error, next_step
from gamelabs.text import printable

SHOWN_ERRORS = 3
STYLES = {"passed": "green", "failed": "red", "not_started": "dim"}
MARKS = {"passed": "✓", "failed": "✗", "not_started": "·"}
PLAIN_MARKS = {"passed": "[ok]", "failed": "[X]", "not_started": "[ ]"}
AS_WRITTEN: dict[str, Any] = {
    "markup": False,
    "emoji": False,
    "highlight": False,
    "soft_wrap": True,
}


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, **AS_WRITTEN)


def window() -> Console:
    """Return a console for an editor's output window, with wrapped lines but no colours."""
    return Console(force_terminal=True, color_system=None, **AS_WRITTEN)


def clear(out: Console) -> None:
    """Wipe the screen, or else rule off what is on it."""
    if not out.is_terminal or out.is_dumb_terminal:
        out.print("-" * 40)
    elif out.legacy_windows:  # It knows no escape codes, and rich has no other way to clear it.
        subprocess.run("cls", shell=True, stdout=out.file, stderr=subprocess.DEVNULL, check=False)
    else:
        out.clear()


def show_report(
    out: Console,
    course: Course,
    report: Report,
    *,
    printed: bool = False,
    focus: str = "",
    commands: bool = True,
) -> None:
    """Print the files' errors, every exercise's status, the notes, and then the next step."""
    settings = course.settings
    if settings.title:
        out.print(printable(settings.title), style="bold")
    for lab in report.labs:
        _show_errors(out, lab)
    width = max(len(lab.name) for lab in report.labs)
    for lab in report.labs:
        out.print(_glance(out, lab, width))
        if due := settings.due_in_words(lab.name):
            out.print(wrapped(out, f"Due {due}."), style="dim")
        if later := settings.later_points_in_words(lab.name, lab.hidden_points):
            out.print(wrapped(out, printable(later)), style="dim")
    if len(report.labs) > 1:
        out.print(f"{'total':<{width}}  {report.score:>2g}/{report.max_score:g}", style="bold")
    for lab in report.labs:
        if lab.notes:
            out.print(f"\nNotes on {lab.file} (these cost no points)", style="yellow")
            out.print(wrapped(out, "\n".join(lab.notes)))
        for exercise in lab.exercises:
            if printed and exercise.printed:
                out.print(f"\n{exercise.name} printed", style="bold")
                out.print(textwrap.indent(exercise.printed.rstrip("\n"), "  | "))
        if lab.doubts:
            out.print(f"\nThe score of {lab.file} is worth a look", style="yellow")
            out.print(wrapped(out, "\n".join(lab.doubts)))
    if refused := next_error(report.labs, focus):
        first = refused.errors[0]  # Without a line, it may be in another of the student's files.
        what = _place(refused, first) if first.line else "the error"
        out.print(f"\nFirst mend {what}, as shown above.", style="bold")
        if refused.score:
            out.print(wrapped(out, "The score is for the rest of the file."))
    elif step := next_step(report.labs, focus):
        lab, exercise = step
        out.print(f"\n{exercise.name}, {_place(lab, exercise)}", style="bold")
        out.print(wrapped(out, explanation(exercise)))
        if commands and exercise.diagnosis in ABOUT_OWN_TESTS:
            out.print(f"  To see more: {_command('examples', course, lab)}", style="dim")
        elif commands and exercise.status == "failed":
            trace = _command("trace", course, lab, report.seed)
            out.print(f"  To watch it run: {trace}", style="dim")
        if commands:
            out.print(
                f"  For more help: gamelabs hint {exercise.name}{course_flag(course)}", style="dim"
            )
    else:
        out.print(f"\n{full_marks(course, report.labs)}. Well done!", style="green")
        show_hand_in(out, course, report.labs)


def full_marks(course: Course, labs: Sequence[LabResult]) -> str:
    """Return "Full marks", qualified if any of these labs has points still to come."""
    if any(lab.hidden_points for lab in labs):
        return "Full marks on the checks that you have"
    if any(course.settings.of(lab.name).manual for lab in labs):
        return "Full marks on the automatic checks"
    return "Full marks"


def show_hand_in(out: Console, course: Course, labs: Sequence[LabResult]) -> None:
    files = ", ".join(lab.file for lab in labs)
    how = "Upload them where your instructor asks, and keep their names. Checking sends nothing."
    if told := course.settings.hand_in:
        how = f"Keep their names. Checking sends nothing.\n{printable(told)}"
    advice = f"Hand in {files}, with any other .py files that you wrote. {how}"
    out.print(wrapped(out, advice))


def _command(name: str, course: Course, lab: LabResult, seed: int = 0) -> str:
    folder = str(Path(lab.file).parent)
    options = [f"--path {_word(folder)}"] * (folder not in ("labs", "."))
    options += [f"--seed {seed}"] * bool(seed)
    return " ".join(["gamelabs", name, lab.name, *options]) + course_flag(course)


def course_flag(course: Course) -> str:
    """Return the `--course` option that a suggested command needs, or "" if it needs none."""
    if not course.is_chosen:
        return ""
    home, here = course.home, Path.cwd().resolve()
    return f" --course {_word(str(home.relative_to(here) if home.is_relative_to(here) else home))}"


def _word(path: str) -> str:
    return path if re.fullmatch(r"[\w./-]+", path) else f'"{printable(path)}"'


def _show_errors(out: Console, lab: LabResult) -> None:
    for error in lab.errors[:SHOWN_ERRORS]:
        out.print(_place(lab, error), style="bold red")
        out.print(wrapped(out, explanation(error)) + "\n")
    if lab.errors[SHOWN_ERRORS:]:
        out.print(f"{lab.file} has more errors. Mend these, and check again.\n")


def _place(lab: LabResult, feedback: Feedback) -> str:
    return f"{lab.file}:{feedback.line}" if feedback.line else lab.file


def _glance(out: Console, lab: LabResult, width: int) -> Text:
    has_ticks = out.encoding.startswith("utf") and not out.legacy_windows  # Its fonts lack them.
    marks = MARKS if has_ticks else PLAIN_MARKS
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


def wrapped(out: Console, text: str) -> str:
    """Indent, and on a screen break long lines between words. In a pipe, lines stay whole."""
    lines = []
    for line in text.split("\n"):
        if out.is_terminal and not line.startswith(" "):
            line = textwrap.fill(line, max(20, min(out.width, 100) - 2), subsequent_indent="  ")
        lines.append(line)
    return textwrap.indent("\n".join(lines), "  ")
