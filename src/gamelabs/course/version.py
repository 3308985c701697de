"""Refusing to score a handout with any grader but its own, which could give another score."""

import os
import re
import shlex
import sys
from functools import cache
from pathlib import Path

from gamelabs.course.contents import package_files, version_of
from gamelabs.course.course import Course
from gamelabs.errors import UsageError

WHEEL = re.compile(r"grader/gamelabs-([^-\s]+)-py3-none-any\.whl")


def require_fresh_grader(course: Course, path: Path | None) -> Path | None:
    """Raise `UsageError` if the labs at `path` are in a handout made with another grader.

    Return the handout's folder, or None if there is none or the user chose the course. Nothing is
    loaded from the handout.
    """
    labs = (path or Path()).resolve()
    for folder in () if course.is_chosen else (labs, labs.parent):
        listing = folder / "requirements.txt"
        found = WHEEL.search(listing.read_text("utf-8", "replace")) if listing.is_file() else None
        if found and (folder / found[0]).is_file():
            if found[1] != _installed_version() and found[1] not in _versions_by_contents(course):
                raise UsageError(_advice(folder, found[0]))
            return folder
    return None


@cache  # A process goes on with the grader that it began with, whatever pip does meanwhile.
def _installed_version() -> str:
    from importlib import metadata

    return next((each.version for each in metadata.distributions(name="gamelabs")), "")


@cache
def _versions_by_contents(course: Course) -> list[str]:
    """Return the version that this grader would give a handout that ends at each of its labs."""
    specs = course.usable_labs()[0]
    return [version_of(package_files(course, specs[: last + 1])) for last in range(len(specs))]


def _advice(folder: Path, wheel: str) -> str:
    wanted = "-r requirements.txt" if folder == Path.cwd().resolve() else _word(folder / wheel)
    return (
        "The grader that is installed is not this handout's, so its score could be wrong.\n"
        "This installs the right one, and leaves your work as it is:\n\n"
        f"    {_word(Path(sys.executable))} -m pip install {wanted}\n\n"
        "Then try again. (An instructor who checks a student's folder gives --course instead.)"
    )


def _word(path: Path) -> str:
    """Return a path as one shell word, relative to the current folder if possible.

    A short path seldom needs quotes, and PowerShell will not run a command whose name is quoted.
    """
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    text = str(path) if path.parent != Path() else f".{os.sep}{path}"
    if os.name == "nt":
        return text if re.fullmatch(r"[\w.\\:+-]+", text) else f'"{text}"'
    return shlex.quote(text)
