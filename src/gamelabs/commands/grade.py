"""`gamelabs grade`: everything that can be checked is checked first, then the class is graded."""

import os
from contextlib import closing
from pathlib import Path
from typing import Any

from rich.progress import track

from gamelabs.classroom.checking.overview import overview, steps_after
from gamelabs.classroom.checking.whole_class import Marking
from gamelabs.classroom.checking.writing import write_students
from gamelabs.classroom.plan import Options, Plan, planned
from gamelabs.classroom.reports import class_report, results
from gamelabs.classroom.reports.destination import archive_for, check_destination, drafting
from gamelabs.commands.class_summary import announce, say, summarise
from gamelabs.commands.terminal import console
from gamelabs.errors import UsageError


def grade(source: Path, out: Path, **flags: Any) -> int:
    """Grades the class in `source` into `out`. Returns 0, or 2 if anyone was left ungraded."""
    (options := Options(**flags)).check()
    try:
        check_destination(out, source, ["upload.csv"] if options.gradebook else [])
        with planned(source, out, options) as plan:
            archive = archive_for(out) if plan.is_loss else None
            with drafting(out, source, archive) as draft:
                written = write_students(draft, plan, _marked(plan).students())
                told = overview(plan, written, archive.name if archive else "")
                rows = [*written.rows.values()]
                results.write_grades(draft, plan.run, rows)
                class_report.write_index(draft, plan.run, rows, told)
    except OSError as error:
        where = error.filename or f"{out} or the temporary folder"
        cause = f"{error.strerror or error} ({where})"
        raise UsageError(f"{cause}. Grading stopped, and {out} is as it was.") from error
    except ModuleNotFoundError as error:
        advice = "If this gamelabs is from a handout, install it from its repository or wheel."
        raise UsageError(f"Grading this class needs {error.name}. {advice}") from None
    told.next_steps = steps_after(plan, written, f"{out}{os.sep}")
    summarise(out, plan.run, rows, told)
    return 2 if any(row.total is None for row in rows) else 0


def _marked(plan: Plan) -> Marking:
    earlier = [] if plan.options.fresh else plan.earlier.students
    marking, errors = Marking(plan.run, plan.members, earlier, plan.shelf), console(stderr=True)
    announce(plan, marking.unchanged)
    steps = marking.grade(
        plan.options.jobs, _tell_of_unenforced, unconfined=plan.options.unconfined
    )
    with closing(steps):
        size, quiet = len(marking.waiting), not (marking.waiting and errors.is_terminal)
        list(track(steps, "", size, console=errors, transient=True, disable=quiet))
    return marking


def _tell_of_unenforced(unenforced: list[str]) -> None:
    if unenforced:
        say(f"Not enforced on this system: {', '.join(unenforced)}.")
