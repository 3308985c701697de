"""Which of the modules beside a lab file are part of the student's work on it."""

import re
import sys
from collections.abc import Callable, Mapping

IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+((?:\\\n|[^#;\n])+))", re.M)


def own_modules(text: str, find: Callable[[str], Mapping[str, str]]) -> dict[str, str]:
    """The text of each file that a lab imports, directly or not, by its path from the lab's folder.

    `find` gives the files of the module or package with a name, if the student has one.
    """
    files: dict[str, str] = {}
    waiting, seen = [text], set(sys.stdlib_module_names)
    while waiting:
        for name in _imported(waiting.pop()) - seen:
            seen.add(name)
            files |= (found := find(name))
            waiting += found.values()
    return dict(sorted(files.items()))


def _imported(text: str) -> set[str]:
    """The file is not parsed, since it may have a syntax error."""
    names = (name for found in IMPORT.findall(text) for name in "".join(found).split(","))
    return {word for name in names for word in re.findall(r"\w+", name)[:1]}
