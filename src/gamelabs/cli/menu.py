"""`gamelabs check --menu`: checks, hints, traces and examples for a student who types no commands.

The handout's `check.py` runs this, and passes its text on to an editor's window.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from gamelabs.cli.check import Options, grade_labs, make_report
from gamelabs.cli.examples import examples
from gamelabs.cli.terminal import full_marks, show_hand_in, show_report, window, wrapped
from gamelabs.cli.trace import trace
from gamelabs.course.course import Course
from gamelabs.results import LabResult, Report, next_error, next_step

PROMPT = "Your choice: "  # `check.py` knows a question by this.
CHOICES = {"c": "check again", "h": "get a hint", "t": "watch it run", "e": "judge your examples"}


def menu(course: Course, names: Sequence[str], path: Path | None, options: Options) -> int:
    out, hints_seen = window(), Counter[tuple[str, str]]()
    while True:
        report = make_report(course, grade_labs(course, names, path, options), options)
        focus = _saved_last(report.labs)
        _show(out, course, report, options, focus)
        step = None if next_error(report.labs) else next_step(report.labs, focus)
        offered = "c" if step is None else "cht" if step[1].status == "failed" else "ch"
        if step and course.lab(step[0].name).suite.versions_path.is_file():
            offered += "e"
        while (choice := _choose(out, offered)) != "c":
            if not choice or step is None:
                return 0 if report.score == report.max_score else 1
            lab, exercise = step
            if choice == "t":
                trace(course, lab.name, None, path, seed=options.seed, as_json=False)
            elif choice == "e":
                examples(course, lab.name, path, out)
            else:
                _show_hint(
                    out, course, lab.name, exercise.name, hints_seen[lab.name, exercise.name]
                )
                hints_seen[lab.name, exercise.name] += 1


def _saved_last(labs: Sequence[LabResult]) -> str:
    """Return the name of the started lab whose file was saved last, or ""."""
    begun = [lab for lab in labs if any(e.status != "not_started" for e in lab.exercises)]
    return max(begun, key=lambda lab: Path(lab.file).stat().st_mtime).name if begun else ""


def _show(out: Console, course: Course, report: Report, options: Options, focus: str) -> None:
    show_report(out, course, report, printed=options.printed, focus=focus, commands=False)
    done = [lab for lab in report.labs if lab.score == lab.max_score and not lab.errors]
    if 0 < len(done) < len(report.labs):
        out.print(f"\n{full_marks(course, done)} for {', '.join(lab.name for lab in done)}.")
        show_hand_in(out, course, done)


def _show_hint(out: Console, course: Course, lab: str, name: str, seen: int) -> None:
    """Print the exercise's next hint. After the last one comes the first again."""
    spec = course.lab(lab)
    (hints,) = [exercise.hints for exercise in spec.exercises if exercise.name == name]
    if not hints:
        out.print(f"{name} has no hints.")
        return
    out.print(f"Hint {seen % len(hints) + 1} of {len(hints)} for {name}")
    out.print(wrapped(out, hints[seen % len(hints)]))


def _choose(out: Console, offered: str) -> str:
    """Ask for one of the `offered` letters and return it, or "" for any other answer."""
    choices = ", ".join(f"{letter} to {CHOICES[letter]}" for letter in offered)
    out.print(f"\nType {choices}, and press Enter.\nEnter alone ends the check.")
    try:
        answer = input(PROMPT).strip().lower()
    except EOFError:
        answer = ""
    if answer not in list(offered):
        return ""  # Nothing more is printed, so that `check.py` sees the student end it.
    out.print()
    return answer
