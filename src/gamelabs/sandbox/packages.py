"""Finding the installed files of a lab's packages, and of all that those need."""

import inspect
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from gamelabs.errors import GraderFault, UsageError
from gamelabs.lab_spec import ProcessSetup
from gamelabs.runtime.packages import Packages

if TYPE_CHECKING:
    from packaging.requirements import Requirement

PYTEST_DISPATCHER = "gamelabs.same_process.dispatcher"
BY_ACCIDENT = ("docs", "examples", "test", "tests")  # Folders that some packages install.


@cache
def packages_for(setup: ProcessSetup) -> Packages:
    """Return what a student's process is to have. Raises `GraderFault` if any of it is missing."""
    listed = [_installed(_requirement(each)) for each in setup.packages]
    needed = _with_needs([*setup.packages, *["pytest"] * setup.has_pytest])
    paths = sorted({path for each in needed for path in _top_level(each)})
    modules = {name: str(path) for path in paths if (name := _module_name(path))}
    own = [_module_name(path) for each in listed for path in _top_level(each)]
    preloaded = [name for name in own if name and not name.startswith("_")]
    preloaded += [name for name in setup.imports if name.partition(".")[0] in modules]
    plugins = [
        point.module for each in listed for point in each.entry_points if point.group == "pytest11"
    ]
    dispatcher = PYTEST_DISPATCHER if setup.has_pytest else ""
    return Packages(modules, [*map(str, paths)], preloaded, dispatcher, plugins)


def distributions_of(module: str) -> list[str]:
    """Return the installed packages that have a top-level module of this name."""
    return [*dict.fromkeys(_distributions().get(module, []))]


_distributions = cache(metadata.packages_distributions)


def _requirement(text: str) -> "Requirement":
    from packaging.requirements import Requirement  # Slow to import, and most labs have none.

    return Requirement(text)


def _installed(wanted: "Requirement") -> metadata.Distribution:
    try:
        found = metadata.distribution(wanted.name)
    except metadata.PackageNotFoundError:
        if meant := distributions_of(wanted.name):
            raise UsageError(
                f'`packages` takes the names that pip does: write "{meant[0]}" for "{wanted.name}".'
            ) from None
        raise GraderFault(
            f"The lab needs the package {wanted.name}, which is not installed."
        ) from None
    if not wanted.specifier.contains(found.version, prereleases=True):
        raise GraderFault(f"The lab needs {wanted}, and {found.version} is installed.")
    return found


def _with_needs(requirements: Iterable[str]) -> Iterator[metadata.Distribution]:
    """Yield the packages, and those that they need on this system."""
    waiting, seen = [*map(_requirement, requirements)], set[str]()
    while waiting:
        wanted = waiting.pop()
        if (key := f"{wanted.name.lower()} {sorted(wanted.extras)}") in seen:
            continue
        seen.add(key)
        yield (found := _installed(wanted))
        for need in map(_requirement, found.requires or ()):
            extras = ["", *wanted.extras]
            if not need.marker or any(need.marker.evaluate({"extra": each}) for each in extras):
                need.marker = None
                waiting.append(need)


def _top_level(package: metadata.Distribution) -> list[Path]:
    """Return the files and folders that a package has put directly into site-packages."""
    names = {file.parts[0] for file in package.files or ()}
    for name in (package.read_text("top_level.txt") or "").split():  # Debian's list no files.
        names |= {name, f"{name}.py"}
    names -= {"..", "__pycache__", *BY_ACCIDENT}
    paths = [Path(str(package.locate_file(name))).absolute() for name in sorted(names)]
    return [path for path in paths if path.exists()]


def _module_name(path: Path) -> str:
    name = path.name if path.is_dir() else inspect.getmodulename(path) or ""
    return name if name.isidentifier() else ""
