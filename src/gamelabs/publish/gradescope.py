"""`gamelabs gradescope`: the zip that an instructor uploads."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from gamelabs.course import course
from gamelabs.course.contents import WHOLE_COURSE, grader_files, whole_course
from gamelabs.errors import UsageError
from gamelabs.publish.autograder import SEED
from gamelabs.publish.bundle import grader, template, write_new, zipped
from gamelabs.publish.leaks import labs_to_ship
from gamelabs.publish.verify import require_same_checks_on
from gamelabs.suite import Suite


def make_autograder(dest: Path, labs: Sequence[str], seed: int) -> list[Suite]:
    """Write the autograder, and return the labs that it grades."""
    if dest.suffix.lower() != ".zip":
        raise UsageError(f"Gradescope takes a zip, so name it {dest}.zip")
    suites, shipped = labs_to_ship(labs)
    for suite in suites:
        require_same_checks_on([seed], suite)
    names = shlex.join(suite.name for suite in suites).encode()
    files = {
        "setup.sh": template("setup.sh"),
        "run_autograder": template("run_autograder").replace(b"@LABS@", names),
        SEED: f"{seed}\n".encode(),
        **grader(grader_files()),
    }
    files["requirements.txt"] += template("pins.txt")
    # Student code can read the installed wheel, so the course lies beside it.
    whole = whole_course([suite.name for suite in shipped])
    files |= {f"{WHOLE_COURSE}/{name}": data for name, data in whole.items()}
    write_new({dest: zipped(files)})
    return suites


def rubric_advice(suites: Sequence[Suite]) -> Iterator[str]:
    """Yield what to set up by hand for a marker's points, which no autograder can give."""
    settings = course.current().settings
    items = [
        f"  {suite.name}: {criterion}, worth {points:g}"
        for suite in suites
        for criterion, points in settings.of(suite.name).manual.items()
    ]
    if items:
        yield "A marker's points come on top. Enable manual grading, with a rubric item for each:"
        yield from items
