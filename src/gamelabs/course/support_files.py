"""Finding the files beside the suites that some labs use, so that only those are handed out.

A file's *names* are whatever it imports, and each piece of it between quotes or slashes.
"""

import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from gamelabs.course import folders
from gamelabs.program.own_modules import imported
from gamelabs.text import decode_source

LOADED_BY_PYTEST = ("conftest.py", "__init__.py")
FIELD = re.compile(r"\{[^{}]*\}")  # Of an f-string.


def used_by(root: Path, labs: Collection[str], known: Collection[str], home: Path) -> list[Path]:
    """Return the suites of these labs, and the files beside them that they use.

    `known` are all the labs of the course in `root`, and `home` is the instructor's folder.
    """
    folder, hidden_checks = root / "tests" / "suites", (home / "tests" / "hidden").glob("*.py")
    hidden = _names(folder, [name for path in hidden_checks for name in _names_in(path)])
    return _used_in(folder, labs, known, home, hidden)


def of_suite(suite: Path, known: Collection[str], home: Path) -> list[Path]:
    """Return one suite, which may be a hidden one, and the files beside it that it uses."""
    labs = [folders.lab_name(suite)]
    if suite.parent.name == "suites":
        return used_by(suite.parents[2], labs, known, home)
    return _used_in(suite.parent, labs, known, home, set())


def _used_in(
    folder: Path, labs: Collection[str], known: Collection[str], home: Path, theirs: set[str]
) -> list[Path]:
    """Return the files of a folder of suites that these labs use. Others use the names `theirs`."""
    own_suites = home / "tests" / folder.name  # It has the suites of unlisted labs too.
    own_files = [f"{kind}_{lab}.py" for lab in labs for kind in ("test", "versions")]
    ours = _names(folder, [*LOADED_BY_PYTEST, *own_files])
    others = {*known, *folders.labs_in(own_suites)}.difference(labs)
    other_suites = [f"test_{lab}.py" for lab in others]
    theirs = (theirs | _names(folder, other_suites) | _names(own_suites, other_suites)) - ours
    # A name may be put together, as in f"case{n}.txt" or glob("*.txt").
    patterns = [each for each in (FIELD.sub("*", name) for name in ours) if re.search(r"\w", each)]

    def is_used(path: Path) -> bool:
        if path.name in other_suites or not theirs.isdisjoint(path.parts):
            return False
        if path.name in ours:
            return True
        if folders.is_litter(path) or _named_after(path, [*labs, *others]) in others:
            return False
        if path.parts[0] in ours:
            return True
        return path.suffix != ".py" and any(fnmatchcase(path.name, each) for each in patterns)

    return [path for path in folders.files_in(folder) if is_used(path.relative_to(folder))]


def _names(folder: Path, start: Iterable[str]) -> set[str]:
    """Return `start`, and every name reachable from it through the suites' Python files."""
    names = set(start)
    unread = {path for path in folders.files_in(folder) if path.suffix == ".py"}
    while found := {path for path in unread if path.relative_to(folder).parts[0] in names}:
        unread -= found
        names.update(*map(_names_in, found))
    return names


def _names_in(path: Path) -> set[str]:
    text = decode_source(path.read_bytes())
    modules = imported(text)
    return {*re.split(r"""["'/\\]""", text), *modules, *(f"{name}.py" for name in modules)}


def _named_after(path: Path, labs: Iterable[str]) -> str:
    """Return the lab whose name is a word of the path, such as exam for data/exam_1.txt."""
    text = path.as_posix()
    found = [lab for lab in labs if re.search(rf"(?i)(?<![a-z]){re.escape(lab)}(?![a-z])", text)]
    return max(found, key=len, default="")
