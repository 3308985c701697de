"""`gamelabs check`: once, or again at every save."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from gamelabs.course.course import Course
from gamelabs.course.lab_files import find_work, notes_on_notebooks, read_lab
from gamelabs.errors import UsageError
from gamelabs.lab_spec import LabSpec
from gamelabs.pool import CAN_FORK, Pool, usual_size
from gamelabs.program.notebooks import with_notebook_notes
from gamelabs.results import LabResult, Report
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.launch import launcher_for, open_launcher
from gamelabs.text import printable

POLL_SECONDS = 0.25  # File notifications do not reach WSL from a Windows drive.

# By lab: its suite, its file, the file's text, and the modules that it imports.
Work = dict[str, tuple[LabSpec, Path, str, dict[str, str]]]


@dataclass
class Options:
    seed: int = 0
    json: bool = False
    printed: bool = False
    in_process: bool = False


def read_labs(course: Course, names: Sequence[str], path: Path | None) -> Work:
    files = find_work(course, names, path)
    return {s.name: (s, files[s.name], *read_lab(files[s.name], s)) for s in course.labs([*files])}


def grade_one(
    course: Course, work: Work, options: Options, launcher: Launcher, name: str
) -> LabResult:
    from gamelabs.engine import grade_lab
    from gamelabs.grading.second_opinion import with_second_opinion

    spec, file, text, modules = work[name]
    how: dict[str, Any] = {"modules": modules, "seed": options.seed, "launcher": launcher}
    result = grade_lab(spec, text, str(file), **how)
    if course.is_chosen and not options.in_process:  # It is an instructor who asks.
        result = with_second_opinion(result, course.for_second_opinion(spec), text, **how)
    notes = [*result.notes, *notes_on_notebooks(spec, file, text, result)]
    return with_notebook_notes(replace(result, notes=notes), text, spec.definitions)


def grade_labs(
    course: Course, names: Sequence[str], path: Path | None, options: Options
) -> list[LabResult]:
    """Grade the labs that are there, in two forked workers if there are several labs and cores."""
    can_share = CAN_FORK and usual_size() > 1 and not options.in_process
    size = 2 if can_share and len(names) != 1 else 1
    with ExitStack() as stack:
        # The launchers start up while pytest is being imported.
        launchers = [stack.enter_context(launcher_for(options.in_process)) for _ in range(size)]
        work = read_labs(course, names, path)
        if size == 1 or len(work) == 1:
            return [grade_one(course, work, options, launchers[0], name) for name in work]

        @contextmanager
        def open_worker(number: int) -> Iterator[Callable[[str], LabResult]]:
            is_replacement = number >= size
            with open_launcher() if is_replacement else nullcontext(launchers[number]) as launcher:
                yield partial(grade_one, course, work, options, launcher)

        import_module("gamelabs.engine")  # Once here, and not in each fork.
        with Pool(open_worker, size) as pool:
            return [*pool.map(work)]


def make_report(course: Course, labs: Sequence[LabResult], options: Options) -> Report:
    return Report(seed=options.seed, suites=course.suites_hash(), labs=list(labs))


def check(course: Course, names: Sequence[str], path: Path | None, options: Options) -> int:
    report = make_report(course, grade_labs(course, names, path, options), options)
    _show(course, report, options)
    return 0 if report.score == report.max_score else 1


def watch(course: Course, names: Sequence[str], path: Path | None, options: Options) -> int:
    from gamelabs.cli.terminal import clear, console

    out = console(stderr=options.json)
    work = read_labs(course, names, path)
    graded: Work = {}
    results: dict[str, LabResult] = {}
    while True:
        changed = {name: lab for name, lab in work.items() if graded.get(name) != lab}
        with launcher_for(options.in_process) as launcher:
            results |= {name: grade_one(course, work, options, launcher, name) for name in changed}
        clear(out)
        focus = next(iter(changed)) if len(changed) == 1 else ""
        _show(
            course, make_report(course, [results[name] for name in work], options), options, focus
        )
        out.print(f"\nChecked at {time.strftime('%X')}. Save to check again, or press Ctrl-C.")
        graded = seen = work
        # Wait for a change that holds still, since an editor may be halfway through saving.
        trouble = ""
        while work == graded or work != seen:
            time.sleep(POLL_SECONDS)
            try:
                seen, work = work, read_labs(course, names, path)
            except (UsageError, OSError) as error:
                work = seen = graded
                if trouble != str(error):
                    out.print(printable(trouble := str(error)))


def _show(course: Course, report: Report, options: Options, focus: str = "") -> None:
    if options.json:
        print(json.dumps(asdict(report)), flush=True)
        return
    from gamelabs.cli.terminal import console, show_report

    show_report(console(), course, report, printed=options.printed, focus=focus)
