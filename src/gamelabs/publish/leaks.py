"""Choosing the labs that go out to students, who must get sound stubs and no solution."""

import sys
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from gamelabs.course.contents import all_files, course_files, is_mentioned
from gamelabs.course.course import Course, course_at
from gamelabs.engine import grade_lab
from gamelabs.errors import GraderFault, UsageError
from gamelabs.lab_spec import LabSpec
from gamelabs.publish.bundle import write_new
from gamelabs.publish.drift import answers, files_of, squeezed
from gamelabs.publish.unused_files import unlisted
from gamelabs.publish.verify import solution_of, solution_problems, solved_modules, stub_problems
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.launch import open_launcher
from gamelabs.text import printable

NAME_IT = "If a suite needs one, write its name there in quotes."
INCOMPLETE = "Nothing was made, since a suite needs a file that students would not get."


def labs_to_ship(course: Course, names: Sequence[str]) -> tuple[list[LabSpec], list[LabSpec]]:
    """Return the labs that were asked for, and those together with the ones before them.

    An unfit lab is refused if it was asked for, and otherwise left out with a warning.
    """
    _warn(course, unlisted(course))
    wanted = course.labs(names)
    specs, faults = course.usable_labs()
    later = [spec for spec in specs if spec not in wanted and spec.order >= wanted[-1].order]
    specs = [spec for spec in specs if spec not in later]
    listed_before = takewhile(lambda lab: lab != wanted[-1].name, course.lab_names())
    unfit = {lab: str(faults[lab]) for lab in listed_before if lab in faults}
    with open_launcher() as launcher:
        for spec in specs:
            if spec not in wanted and (problems := _problems_of_other(course, spec, launcher)):
                unfit[spec.name] = problems[0]
        shipped = [spec for spec in specs if spec.name not in unfit]
        problems = [problem for spec in wanted for problem in stub_problems(course, spec, launcher)]
        _warn(
            course,
            (problem for spec in wanted for problem in solution_problems(course, spec, launcher)),
        )
    if problems := problems + _leaks(course, shipped, later):
        listed = "".join(f"\n  - {problem}" for problem in problems)
        raise UsageError(f"Nothing was made, since a stub is not fit to hand out:{listed}")
    _warn(course, (f"{lab} is left out of the grader. {why}" for lab, why in unfit.items()))
    return wanted, shipped


def require_all_files(course: Course, shipped: Sequence[LabSpec]) -> None:
    """Raise `UsageError` if a suite needs a file that students would not get.

    The suites are collected again from only the files that go out. Files that are left out, or that
    only a folder or pattern brings in, get a warning.
    """
    files, labs = course_files(course, shipped), [spec.name for spec in shipped]
    usable = all_files(course.root, labs, course.settings, set(course.lab_names()) - set(labs))
    if left_out := [name for name in usable if name not in files]:
        _warn(
            course,
            [f"Students do not get what these labs do not use: {', '.join(left_out)}. {NAME_IT}"],
        )
    data = [name for name in files if name.startswith("tests/") and not name.endswith(".py")]
    if guessed := [name for name in data if not is_mentioned(files, Path(name).name)]:
        _warn(
            course,
            [f"Students get these, as a suite has their folder or pattern: {', '.join(guessed)}."],
        )
    with TemporaryDirectory(prefix="gamelabs-course-", ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve()
        write_new({root / name: data for name, data in files.items()})
        try:
            for spec, copy in zip(shipped, course_at(root).labs(labs), strict=True):
                if len(copy.items) != len(spec.items) or (left_out and _differ(course, spec, copy)):
                    raise UsageError(f"{INCOMPLETE} Without it, {spec.name} has other checks.")
        except GraderFault as fault:
            why = str(fault).replace(str(root), str(course.home))
            raise UsageError(f"{INCOMPLETE} {why}") from None


def _differ(course: Course, spec: LabSpec, copy: LabSpec) -> bool:
    """Whether two suites give the solution, or else the stub, different scores."""
    text, modules = solution_of(course, spec.name) or spec.stub.text, solved_modules(course, spec)
    with open_launcher() as launcher:
        results = [
            grade_lab(each, text, "lab.py", launcher=launcher, modules=modules)
            for each in (spec, copy)
        ]
    return results[0].score != results[1].score


def _warn(course: Course, warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(printable(course.with_own_paths(warning)), file=sys.stderr)


def _problems_of_other(course: Course, spec: LabSpec, launcher: Launcher) -> list[str]:
    try:
        return stub_problems(course, spec, launcher) + _leaks(course, [spec])
    except (GraderFault, UsageError) as error:
        return [str(error)]


def _leaks(course: Course, shipped: Sequence[LabSpec], later: Sequence[LabSpec] = ()) -> list[str]:
    texts = {
        name: squeezed(data.decode(errors="replace"))
        for name, data in course_files(course, shipped).items()
    }
    return [
        f"{name} holds the solution's code for {exercise}"
        for lab in (*shipped, *later)
        for spec in files_of(lab)
        for exercise, code in answers(spec, solution_of(course, spec.name) or "").items()
        for name, text in texts.items()
        if squeezed(code) in text
    ]
