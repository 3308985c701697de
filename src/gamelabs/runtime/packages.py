"""Making a lab's packages importable in a process that has no site-packages."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gamelabs.runtime.dispatcher import Dispatcher

# No window, and no threads, which a fork would lose.
SETTINGS = {"MPLBACKEND": "Agg", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

FONT_CACHE = "MPLCONFIGDIR"  # The variable for matplotlib's folder, which takes seconds to fill.


class PackageError(Exception):
    """A package is installed, and cannot be imported."""


@dataclass(frozen=True)
class Packages:
    """Installed packages, and where their files are. It is a finder for Python's import system."""

    modules: dict[str, str] = field(default_factory=dict)  # The path of each top-level module.
    files: list[str] = field(default_factory=list)  # Those, their metadata and their libraries.
    preloaded: list[str] = field(default_factory=list)  # Imported before any student code runs.
    # With pytest: the module that has the dispatcher, and those of the packages' plugins.
    dispatcher: str = ""
    plugins: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, text: str) -> "Packages":
        return cls(**json.loads(text))

    def install(self) -> Callable[[], "Dispatcher"]:
        """Make the packages importable, and then `preload` them."""
        if self.modules:
            sys.meta_path.append(self)
        return self.preload()

    def preload(self) -> Callable[[], "Dispatcher"]:
        """Import the packages, and return what makes a dispatcher. Raises `PackageError`."""
        from gamelabs.runtime.dispatcher import Dispatcher  # The grader itself has no use for it.

        os.environ.update(SETTINGS if self.preloaded else {})
        for name in self.preloaded:
            try:
                import_module(name)
            except Exception as error:
                why = " ".join(f"{type(error).__name__}: {error}".split())[:500]
                raise PackageError(f"{name} cannot be imported here. {why}") from error
        if self.dispatcher:
            return import_module(self.dispatcher).prepare(self.plugins)  # type: ignore[no-any-return]
        return lambda: Dispatcher(str)

    # ---- What Python's import system asks of a finder ----

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        path = Path(self.modules[name])
        file = path / "__init__.py" if path.is_dir() else path
        if file.is_file():
            return spec_from_file_location(name, file)
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = [str(path)]
        return namespace

    def find_distributions(self, context: Any) -> Iterator[Any]:
        """Let a package look up its own version, as many do."""
        from importlib.metadata import PathDistribution

        for path in map(Path, self.files):
            if path.suffix.endswith("-info"):
                found = PathDistribution(path)
                if context.name is None or _simplest(context.name) == _simplest(found.name):
                    yield found


def _simplest(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
