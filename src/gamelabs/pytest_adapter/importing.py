"""Importing the files of a folder of suites, so that no two imports share any data."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

import pytest
from _pytest.assertion import AssertionState, rewrite

from gamelabs.lab_spec import SuiteFile
from gamelabs.program.files import read_course_text
from gamelabs.program.source import Source
from gamelabs.remote.lazy_import import Deferred, LabModule, Placeholder, read_name
from gamelabs.remote.patches import seeded
from gamelabs.runtime.headless_turtle import HeadlessTurtle

COMPILED = pytest.StashKey[dict[str, CodeType]]()  # By file.


def read_stub(folder: Path, lab: str) -> Source:
    """Return the stub that goes with a suite in `folder`."""
    return Source(read_course_text(folder.parents[1] / "labs" / f"{lab}.py"))


class SuiteModules:
    """One import of a folder's files, and of the labs as its tests see them.

    They are in `sys.modules` only within `importable()`, so each instance runs every file anew.
    The `real` names are left to a subclass to import.
    """

    def __init__(self, file: SuiteFile, config: pytest.Config, real: Collection[str] = ()) -> None:
        self.file, self.folder, self.config = file, file.path.parent, config
        self._search_path = [str(self.folder), *sys.path]
        if file.stubs and not real:
            real = (file.lab_name, *file.modules)
            self._search_path.insert(1, str(file.stubs))
        self.by_name: dict[str, ModuleType] = {
            name: self._lab_module(name)
            for name in (*file.lab_names, *file.modules)
            if name not in real and not _has_module(self.folder, name)
        }
        self._names = {*self.by_name, *real, "turtle"}  # With those that are being imported.
        self.turtle = HeadlessTurtle()

    def _lab_module(self, name: str) -> LabModule:
        file = self.file

        def stub() -> Source:
            return (
                file.stub if file.stub and name == file.lab_name else read_stub(self.folder, name)
            )

        kind = Placeholder if file.same_process else Deferred
        return LabModule(name, stub, kind, further=name if name in file.modules else "")

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Have `import` give these modules, and add to them what it finds in the folder."""
        if self in sys.meta_path:
            yield
            return
        self._displaced = {
            name: sys.modules.pop(name) for name in self._names if name in sys.modules
        }
        sys.modules.update(self.by_name)
        usual_path, sys.path = sys.path, self._search_path
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._search_path, sys.path = sys.path, usual_path
            self.by_name = {n: sys.modules.pop(n) for n in self._names if n in sys.modules}
            sys.modules.update(self._displaced)

    @contextmanager
    def importing(self, seed: int) -> Iterator[None]:
        """Enter `importable()`, with `random` seeded for the files' top-level code."""
        with self.importable(), seeded(f"{seed} import {self.folder.name}"):
            yield

    def load_conftest(self) -> ModuleType | None:
        path = self.folder / "conftest.py"
        return self.load(path) if path.is_file() else None

    def load(self, path: Path) -> ModuleType:
        """Import a file of the folder by its path. Use it within `importable()`."""
        if path.stem in self._names and path.stem in sys.modules:
            return sys.modules[path.stem]
        if path.stem in sys.modules:  # Such as another project's `conftest`.
            self._displaced[path.stem] = sys.modules[path.stem]
        self._names.add(path.stem)
        spec = spec_from_file_location(path.stem, path, loader=self)  # type: ignore[arg-type]
        assert spec
        if (self.folder / "__init__.py").is_file():  # It may have relative imports.
            spec.name = f"{self.folder.name}.{path.stem}"
            self._names.add(spec.name)
        module = sys.modules[path.stem] = sys.modules[spec.name] = module_from_spec(spec)
        self.exec_module(module)
        return module

    # ---- What Python's import system asks of a finder and a loader ----

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == "turtle" and not _has_module(self.folder, name):
            return ModuleSpec(name, self.turtle)  # type: ignore[arg-type]
        is_package = name == self.folder.name and (self.folder / "__init__.py").is_file()
        spec = PathFinder.find_spec(name, [str(self.folder.parent)] if is_package else path)
        if spec is None:
            return None
        places = [spec.origin] if spec.origin else spec.submodule_search_locations or []
        own = (self.folder, self.file.root / "labs", self.file.stubs or self.folder)
        if not any(Path(place).absolute().is_relative_to(top) for place in places for top in own):
            return None
        self._names.add(name)
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        file, compiled = str(module.__file__), self.config.stash.setdefault(COMPILED, {})
        is_first = file not in compiled
        if is_first:
            compiled[file] = _compile(Path(file), self.config)
        exec(compiled[file], vars(module))
        if Path(file).parent == self.file.stubs:  # A student may define what the stub lacks.
            vars(module).setdefault("__getattr__", _placeholder)
        if not is_first:  # pytest refuses to have the same options added twice.
            vars(module).pop("pytest_addoption", None)


def _placeholder(name: str) -> Placeholder:
    if name.startswith("__"):
        raise AttributeError(name)
    return Placeholder([], read_name, name)


@cache
def _has_module(folder: Path, name: str) -> bool:
    return (folder / f"{name}.py").exists()


def _compile(path: Path, config: pytest.Config) -> CodeType:
    """Compile a file with pytest's asserts, by way of pytest's cache of bytecode."""
    cached = rewrite.get_cache_dir(path) / (path.stem + rewrite.PYC_TAIL)
    if code := rewrite._read_pyc(path, cached):
        return code
    source_hash, code = rewrite._rewrite_test(path, config)
    if not sys.dont_write_bytecode and rewrite.try_makedirs(cached.parent):
        rewrite._write_pyc(AssertionState(config, "rewrite"), code, source_hash, cached)
    return code
