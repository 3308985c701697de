"""`gamelabs gradescope`: the zip that an instructor uploads."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from gamelabs import course
from gamelabs.errors import UsageError
from gamelabs.export.bundle import grader, template, write_new, zipped


def make_autograder(dest: Path, labs: Sequence[str]) -> float:
    """Write the autograder, and return the points that it can give."""
    if dest.suffix.lower() != ".zip":
        raise UsageError(f"Gradescope takes a zip, so name it {dest}.zip")
    suites = course.suites(labs)
    names = shlex.join(suite.name for suite in suites).encode()
    files = {
        "setup.sh": template("setup.sh"),
        "run_autograder": template("run_autograder").replace(b"@LABS@", names),
        **grader(),
    }
    write_new({dest: zipped(files)})
    return sum(suite.max_score for suite in suites)
