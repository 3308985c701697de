"""The course in use, and where its suites and stubs are.

Unless another is chosen, it is the installed one: in the package, or in its checkout.
pytest takes long to import, so it waits until a suite is asked for.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from gamelabs.course.settings import Settings
from gamelabs.errors import GraderFault, UsageError
from gamelabs.text import decode_source

if TYPE_CHECKING:
    from gamelabs.course.settings_file import SettingsFile
    from gamelabs.suite import Suite

PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parents[1]
STORED_SETTINGS = "course.json"  # What `course.toml` becomes in a handout, a site or an autograder.
LITTER = re.compile(
    r"""
    ~$ | ^~\$ | ^\#.*\#$ | ^(thumbs\.db|desktop\.ini)$
    | \.(bak|backup|old|orig|rej|save|sw[op]|tmp|pyc)\d*(\.|$)
    | ^copy\ of\  | \ copy(\ \d+)?(\.|$) | \((\d+|.*\bcopy\b.*)\)(\.|$)
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Course:
    root: Path  # It has all of `labs/` and the suites.
    settings: Settings
    home: Path  # The instructor's own folder, with the solutions and pages.
    file: SettingsFile | None = None


_chosen: Course | None = None
_collected: dict[Path, Suite] = {}
# The text of each stub, by its bytes. A worker that is handed these need not load chardet's models.
stub_texts: dict[bytes, str] = {}


@cache
def at(root: Path) -> Course:
    """The course in a folder that has every file itself, as a checkout does."""
    stored = root / STORED_SETTINGS
    settings = Settings.from_json(stored.read_bytes()) if stored.is_file() else Settings()
    return Course(root, settings, root)


def current() -> Course:
    return _chosen or at(ROOT)


def use(course: Course | None) -> None:
    """None goes back to the installed course."""
    global _chosen
    _chosen = course


def is_chosen() -> bool:
    return _chosen is not None


def suite_path(name: str, root: Path | None = None) -> Path:
    return (root or current().root) / "tests" / "suites" / f"test_{name}.py"


def hidden_path(name: str, root: Path | None = None) -> Path:
    return (root or current().root) / "tests" / "hidden" / f"test_{name}.py"


def stub_path(name: str, root: Path | None = None) -> Path:
    return (root or current().root) / "labs" / f"{name}.py"


def earlier_stubs(name: str, root: Path | None = None) -> list[Path]:
    """The stubs that were handed out before the present one. Students may still have them."""
    return sorted(((root or current().root) / "labs" / "earlier").glob(f"{name}.*.txt"))


def every_stub(name: str, root: Path | None = None) -> list[str]:
    """The text of the present stub and of each earlier one."""
    return [stub_text(path) for path in (stub_path(name, root), *earlier_stubs(name, root))]


def stub_text(path: Path) -> str:
    """Empty if there is no stub."""
    if not path.is_file():
        return ""
    if (data := path.read_bytes()) not in stub_texts:
        stub_texts[data] = decode_source(data)
    return stub_texts[data]


def names_in(folder: Path) -> list[str]:
    """The labs that have a suite in a folder."""
    paths = [path for path in sorted(folder.glob("test_*.py")) if not LITTER.search(path.name)]
    return [path.stem.removeprefix("test_") for path in paths]


def lab_names(root: Path | None = None) -> list[str]:
    course = at(root) if root else current()
    root, settings = course.root, course.settings
    if not (names := names_in(root / "tests" / "suites")):
        raise GraderFault(f"There are no suites in {root}. Install gamelabs again.")
    if root == PACKAGE / "data":  # In a checkout, `labs` may hold a student's other files.
        data = [file for lab in settings.labs.values() for file in lab.files]
        for stub in (root / "labs").glob("*.py"):
            if stub.stem not in names and stub.name not in data:
                raise GraderFault(f"The suite for {stub.stem} is missing. Install gamelabs again.")
    return settings.order or names


def require_labs(names: Sequence[str], root: Path | None = None) -> list[str]:
    """The named labs, or all of them."""
    known = lab_names(root)
    for name in names:
        if name not in known:
            raise UsageError(f"There is no lab called {name!r}. The labs are: {', '.join(known)}.")
    return [name for name in known if name in names or not names]


def suites(names: Sequence[str] = (), root: Path | None = None) -> list[Suite]:
    """The named labs' suites, or all, in the order of the course. Each is collected once."""
    course = at(root) if root else current()
    paths = [suite_path(name, course.root).resolve() for name in require_labs(names, root)]
    if new := [path for path in paths if path not in _collected]:
        from gamelabs.course.fitting import fitted

        _collected.update(zip(new, fitted(new, course), strict=True))
    return sorted((_collected[path] for path in paths), key=lambda suite: suite.order)


def usable_suites() -> tuple[list[Suite], dict[str, Exception]]:
    """The suites that can be loaded, and by lab, why the others cannot."""
    faults: dict[str, Exception] = {}
    with suppress(GraderFault, UsageError):
        return suites(), faults
    for name in lab_names():
        try:
            suites([name])
        except (GraderFault, UsageError) as error:
            faults[name] = error
    if not (sound := [name for name in lab_names() if name not in faults]):
        raise next(iter(faults.values()))
    return suites(sound), faults


def suite_files(root: Path | None = None) -> list[Path]:
    """The suites, with whatever they keep beside them."""
    return files_in((root or current().root) / "tests" / "suites")


def files_in(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("*"))
    litter = ("__pycache__", ".")
    return [
        path
        for path in paths
        if path.is_file() and not any(p.startswith(litter) for p in path.relative_to(folder).parts)
    ]


def is_litter(name: str | Path) -> bool:
    """Whether a relative path is of a backup or a copy, as editors and file managers name them."""
    return any(map(LITTER.search, Path(name).parts))


def suites_hash(*, hidden: bool = False) -> str:
    """Hash all in the course that decides a score. A test may read a file's very bytes."""
    course = current()
    paths = suite_files() + (files_in(course.root / "tests" / "hidden") if hidden else [])
    settings = []
    for name, lab in course.settings.labs.items():
        paths += [course.root / "labs" / file for file in lab.files]
        points = lab.points if hidden else lab.shown_points
        if points or lab.seconds or lab.files:
            settings.append((name, points, lab.seconds, lab.files))
    files = [(p.relative_to(course.root).as_posix(), p.read_bytes()) for p in paths if p.is_file()]
    return hashlib.sha256(ascii((files, settings)).encode()).hexdigest()[:16]
