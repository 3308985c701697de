"""What `import` gives student code: the standard library, the lab's packages, and their own files.

A score must not depend on what is installed. The student's modules live in a package of their
own, so that none can take the place of a module that the grader uses.
"""

import builtins
import sys
from collections.abc import Callable, Collection, Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from gamelabs.runtime.headless_turtle import HeadlessTurtle
from gamelabs.runtime.library import PLAIN, ModuleChanges
from gamelabs.wire.snapshot import STUDENT_PACKAGE

real_import = builtins.__import__


class Importer:
    """The `__import__` of student code.

    `run` is called with each of the student's modules and its path, and executes that module.
    """

    def __init__(
        self,
        files: Mapping[str, str],
        packages: Collection[str],
        module_changes: ModuleChanges,
        run: Callable[[ModuleType, str], None],
    ) -> None:
        self.packages, self.module_changes, self.run = packages, module_changes, run
        self.paths: dict[str, str] = {STUDENT_PACKAGE: ""}  # By full name. A bare folder has none.
        for path in files:
            parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
            for depth in range(1, len(parts)):
                self.paths.setdefault(".".join([STUDENT_PACKAGE, *parts[:depth]]), "")
            self.paths[".".join([STUDENT_PACKAGE, *parts])] = path
        self.labs: dict[str, ModuleType] = {}  # The lab itself, should one of the others import it.
        self.turtle: HeadlessTurtle | None = None
        if STUDENT_PACKAGE in sys.modules:  # From an earlier load.
            for name in [name for name in sys.modules if name.partition(".")[0] == STUDENT_PACKAGE]:
                del sys.modules[name]

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        is_own = f"{STUDENT_PACKAGE}.{top}" in self.paths  # A course may give its own turtle.py.
        if name == "turtle" and self.turtle and not (level or is_own):
            return self.turtle.module()
        if not (level or is_own) and (top in sys.stdlib_module_names or top in self.packages):
            self.module_changes.needs_restart |= top not in PLAIN
            module = real_import(name, globals, locals, fromlist)
            self.module_changes.watch(module)
            return module
        if not level and name in self.labs:
            return self.labs[name]
        if not (level or is_own):
            known = "Python's standard library" + " or this lab's packages" * bool(self.packages)
            raise ModuleNotFoundError(f"{name!r} is not in {known}", name=name)
        sys.meta_path.insert(0, self)
        try:
            where = globals if level else {"__package__": STUDENT_PACKAGE}
            return real_import(name, where, locals, fromlist, level or 1)
        finally:
            sys.meta_path.remove(self)

    # ---- What Python's import system asks of a finder and a loader ----

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name not in self.paths:
            return None
        is_package = not self.paths[name] or self.paths[name].endswith("/__init__.py")
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        if path := self.paths[module.__name__]:
            self.run(module, path)
