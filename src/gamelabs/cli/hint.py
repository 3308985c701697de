"""`gamelabs hint`. It stores nothing: each hint ends with the command for the next."""

import difflib
import textwrap
from pathlib import Path

from gamelabs.cli.check import Options, grade_labs
from gamelabs.cli.terminal import course_flag
from gamelabs.course.course import Course
from gamelabs.course.version import require_fresh_grader
from gamelabs.errors import UsageError
from gamelabs.lab_spec import ExerciseSpec, LabSpec
from gamelabs.render.feedback import explanation
from gamelabs.results import next_error, next_step


def hint(
    course: Course, name: str | None, number: int | None, path: Path | None, *, every: bool = False
) -> int:
    if name and name.isdecimal() and int(name) and not number:
        number, name = int(name), None
    require_fresh_grader(course, path)
    specs, _ = course.usable_labs()
    matches = [(s.name, e) for s in specs for e in s.exercises if e.name == name]
    personal = ""
    if not matches:
        if name and name not in course.lab_names():
            raise _unknown(name, specs)
        labs = grade_labs(course, [name] if name else [], path, Options())
        if refused := next_error(labs):
            print(f"{refused.file}: {explanation(refused.errors[0])}")
            return 0
        if (step := next_step(labs)) is None:
            print("Everything passes, so there is nothing to hint at.")
            return 0
        lab, result = step
        spec = course.lab(lab.name)
        matches = [(lab.name, e) for e in spec.exercises if e.name == result.name]
        if result.diagnosis and not number:
            personal = f"{result.message}\n{result.hint}"
    for lab_name, exercise in matches:
        _show(course, lab_name, exercise, personal, number or 1, every)
    return 0


def _unknown(name: str, specs: list[LabSpec]) -> UsageError:
    known = [exercise.name for spec in specs for exercise in spec.exercises]
    close = difflib.get_close_matches(name, known, 1)
    advice = f"Did you mean {close[0]}?" if close else f"They are: {', '.join(known)}."
    return UsageError(f"There is no exercise called {name!r}. {advice}")


def _show(
    course: Course, lab: str, exercise: ExerciseSpec, personal: str, number: int, every: bool
) -> None:
    """Print hint `number`, or `every` hint, and the command for the next one.

    A `personal` hint, about the student's own code, comes before the numbered ones: it is shown in
    place of hint `number`.
    """
    name, count = exercise.name, len(exercise.hints)
    check = f"`gamelabs check {lab}{course_flag(course)}` shows what to fix."
    if count:
        print(f"Hints for {name}, in {lab}. Try again after each one.")
    else:
        print(f"{name} has no hints. {check}")
    last = count if every else 0 if personal else number
    for each, text in enumerate(exercise.hints, 1):
        if every or each == last:
            print(f"  {each}. {text}")
    if personal:
        print(f"About your code as it stands:\n{textwrap.indent(personal, '  ')}")
    if not count or every:
        return
    if last < count:
        print(f"For hint {last + 1} of {count}: {_command(course, name, last + 1)}")
    elif last == count:
        print(f"That was the last hint. {check}")
    else:
        print(f"There is no hint {last}. For the last one: {_command(course, name, count)}")


def _command(course: Course, name: str, number: int) -> str:
    """Return the command for a hint. A name that is a title is put in double quotes."""
    word = name if name.isidentifier() else f'"{name}"'
    return f"gamelabs hint {word} {number}{course_flag(course)}"
