"""Which of the modules beside a lab file are part of the student's work on it."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence

from gamelabs.limits import FILE_BYTES

COURSE_FOLDERS = {"solutions", "examples", "tests"}  # They hold right answers.

IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+((?:\\\n|[^#;\n])+))", re.M)


def own_modules(
    text: str, find: Callable[[str], Mapping[str, str]], further: Sequence[str] = ()
) -> dict[str, str]:
    """Return the text of each file that a lab imports, directly or not, by its relative path.

    `find` gives the files of the module or package with a name, if the student has one.
    The lab's `further` modules count as imported.
    Together they may be as long as a lab file. A module that would exceed that is left out.
    """
    files: dict[str, str] = {}
    waiting, seen = [text, *(f"import {name}" for name in further)], set(sys.stdlib_module_names)
    while waiting:
        for name in sorted(imported(waiting.pop()) - seen):
            seen.add(name)
            found = find(name)
            if sum(map(len, [*files.values(), *found.values()])) <= FILE_BYTES:
                files |= found
                waiting += found.values()
    return dict(sorted(files.items()))


def module_of(path: Sequence[str]) -> str:
    """Return the module or package that a file is part of, or "" if it cannot be the student's.

    `path` starts from the lab's folder.
    """
    *folders, file = path
    stem, _, suffix = file.rpartition(".")
    names = [*folders, stem]
    if suffix.lower() != "py" or not all(name.isidentifier() for name in names):
        return ""
    return "" if names[0] == "gamelabs" or is_course_folder(folders) else names[0]


def is_course_folder(path: Sequence[str]) -> bool:
    return any(folder.lower() in COURSE_FOLDERS for folder in path)


def module_path(path: Sequence[str]) -> str:
    """Return a module's path with its suffix in lower case. Windows imports `helpers.PY` too."""
    return "/".join(path)[:-2] + "py"


def imported(text: str) -> set[str]:
    """Return the top-level names of the modules that a file imports.

    The file is not parsed, since it may have a syntax error.
    """
    names = (name for found in IMPORT.findall(text) for name in "".join(found).split(","))
    return {word for name in names for word in re.findall(r"\w+", name)[:1]}
