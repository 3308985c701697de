"""`gamelabs grade`: validate all the input, and then grade the class."""

from contextlib import closing
from pathlib import Path
from typing import Any

from rich.progress import track

from gamelabs.classroom.checking.whole_class import Checking
from gamelabs.classroom.options import GradeOptions
from gamelabs.classroom.plan import make_plan
from gamelabs.classroom.reports.destination import drafting
from gamelabs.classroom.reports.writing import write_folder
from gamelabs.cli.class_summary import announce, summarise
from gamelabs.cli.terminal import console
from gamelabs.course.course import Course
from gamelabs.errors import UsageError


def grade(course: Course, source: Path, out: Path, **flags: Any) -> int:
    """Grade the class in `source` into `out`. Return 0, or 2 after a fault of the grader."""
    options = GradeOptions(**flags)
    try:
        with drafting(out, source, ["upload.csv"] if options.gradebook else []) as draft:
            plan = make_plan(course, source, out, options)
            checking = Checking(plan)
            announce(plan, unchanged=len(plan.given_now & checking.reused))
            _run_checks(checking)
            grades, overview, look_alikes = write_folder(draft, out, plan, checking.results)
    except OSError as error:
        where = error.filename or f"{out} or the temporary folder"
        cause = f"{error.strerror or error} ({where})"
        raise UsageError(f"{cause}. Grading stopped, and {out} is as it was.") from error
    except ModuleNotFoundError as error:
        advice = (
            "If this gamelabs came from a student's handout, install the full gamelabs from its "
            "repository or wheel."
        )
        raise UsageError(
            f"Grading this class needs {error.name}, which is not installed. {advice}"
        ) from None
    summarise(out, plan.run, grades, overview, look_alikes)
    return 2 if any(each.result.fault for each in grades) else 0


def _run_checks(checking: Checking) -> None:
    errors = console(stderr=True)
    size, quiet = len(checking.waiting), not (checking.waiting and errors.is_terminal)
    with closing(checking.run()) as steps:
        # Without a thread to refresh the bar, it is safe to fork a worker at any time.
        bar = track(
            steps, "", size, console=errors, transient=True, auto_refresh=False, disable=quiet
        )
        for _ in bar:
            pass
