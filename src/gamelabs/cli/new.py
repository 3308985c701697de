"""`gamelabs new`: a course's folder, and the start of a lab of one's own."""

import keyword
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.load import SETTINGS
from gamelabs.course.settings_file import SettingsFile
from gamelabs.errors import UsageError
from gamelabs.publish.bundle import instructors_folder, write_new
from gamelabs.text import decode, printable

PLACEHOLDER = "mylab"
LAB_FILES = {
    "labs/{}.py": "stub.py",
    "solutions/{}.py": "solved.py",
    "tests/suites/test_{}.py": "checks.py",
    "docs/labs/{}.md": "page.md",
}
TAKEN = {*sys.stdlib_module_names, *keyword.kwlist, "gamelabs", "pytest", "conftest", "check"}


def new(folder: Path, labs: Sequence[str]) -> int:
    settings, starter = folder / SETTINGS, instructors_folder("starter")
    labs, files = [*dict.fromkeys(labs)], {}
    for lab in labs:
        _check_name(lab)
        for place, model in LAB_FILES.items():
            text = (starter / model).read_text("utf-8").replace(PLACEHOLDER, lab)
            files[folder / place.format(lab)] = text.encode()
    if labs and settings.is_file():
        unlisted = _unlisted(settings, labs)
        write_new(files)
        _append(settings, unlisted)
    else:
        write_new({settings: (starter / "settings.toml").read_bytes(), **files})
        _append(settings, labs)
        print(printable(f"Made {settings}. Its comments say what you can set."))
    for path in files:
        print(printable(f"Made {path}"))
    print(
        printable(f"In {folder.resolve()}, try `gamelabs verify` and `gamelabs handout labs.zip`.")
    )
    return 0


def _check_name(lab: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", lab):
        raise UsageError(
            f"{lab!r} cannot be a lab's name, since students import it as a module. "
            "Use small letters, digits and _, and start with a letter."
        )
    if lab.startswith("test_"):
        raise UsageError(
            "A lab whose name starts with test_ is one in which students write a pytest file, and "
            "this command has no sample of that. Copy the files from docs/examples.md instead."
        )
    if lab in TAKEN:
        raise UsageError(
            f"{lab!r} already means something to Python or the grader. Choose another."
        )
    if lab in installed_course().lab_names():
        raise UsageError(f"{lab} comes with gamelabs. To use it, write [labs.{lab}] in {SETTINGS}.")


def _unlisted(settings: Path, labs: Sequence[str]) -> list[str]:
    """Return those of `labs` that must be added to `course.toml`.

    A course that lists no lab uses them all, so nothing is added to it.
    """
    own = folders.labs_in(settings.parent / "tests" / "suites")
    order = SettingsFile.open(settings).read([*installed_course().lab_names(), *own, *labs]).order
    return [lab for lab in labs if order and lab not in order]


def _append(settings: Path, labs: Sequence[str]) -> None:
    saved = decode(settings.read_bytes())
    line_end = "\r\n" if "\r\n" in saved.text else "\n"
    with settings.open("a", encoding=saved.encoding, newline=line_end) as file:
        file.writelines(f"\n[labs.{lab}]\n" for lab in labs)
