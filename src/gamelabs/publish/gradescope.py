"""`gamelabs gradescope`: the zip that an instructor uploads."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from gamelabs.course.contents import WHOLE_COURSE, grader_files, whole_course
from gamelabs.course.course import Course
from gamelabs.errors import UsageError
from gamelabs.lab_spec import LabSpec
from gamelabs.publish.autograder import SEED
from gamelabs.publish.bundle import grader, template, write_new, zipped
from gamelabs.publish.leaks import labs_to_ship
from gamelabs.publish.verify import require_same_checks_on


def make_autograder(course: Course, dest: Path, labs: Sequence[str], seed: int) -> list[LabSpec]:
    """Write the autograder, and return the labs that it grades."""
    if dest.suffix.lower() != ".zip":
        raise UsageError(f"Gradescope takes a zip, so name it {dest}.zip")
    specs, shipped = labs_to_ship(course, labs)
    for spec in specs:
        require_same_checks_on([seed], spec)
    names = shlex.join(spec.name for spec in specs).encode()
    files = {
        "setup.sh": template("setup.sh"),
        "run_autograder": template("run_autograder").replace(b"@LABS@", names),
        SEED: f"{seed}\n".encode(),
        **grader(grader_files(), [package for spec in shipped for package in spec.setup.packages]),
    }
    files["requirements.txt"] += template("pins.txt")
    # Student code can read the installed wheel, so the course lies beside it.
    whole = whole_course(course, [spec.name for spec in shipped])
    files |= {f"{WHOLE_COURSE}/{name}": data for name, data in whole.items()}
    write_new({dest: zipped(files)})
    return specs


def rubric_advice(course: Course, specs: Sequence[LabSpec]) -> Iterator[str]:
    """Yield what to set up by hand for a marker's points, which no autograder can give."""
    settings = course.settings
    items = [
        f"  {spec.name}: {criterion}, worth {points:g}"
        for spec in specs
        for criterion, points in settings.of(spec.name).manual.items()
    ]
    if items:
        yield (
            "The autograder cannot give a marker's points. In Gradescope, enable manual grading, "
            "and add a rubric item for each of these:"
        )
        yield from items
