"""Importing a student's files as ordinary modules, under their own names."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from opcode import opname
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import pytest

from gamelabs.grading.assert_site import AssertSite
from gamelabs.lab_spec import LabSpec
from gamelabs.pytest_adapter.importing import SuiteModules
from gamelabs.remote import active
from gamelabs.remote.caller import current_caller
from gamelabs.remote.lazy_import import Deferred, read_name
from gamelabs.runtime import compiler
from gamelabs.runtime.executor import Executor
from gamelabs.runtime.loader import Loader
from gamelabs.same_process.failures import lacking
from gamelabs.wire.messages import Load, RunError
from gamelabs.wire.snapshot import STUDENT_MARK

PLAIN_USES = ("IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD")  # `hasattr` is a call.


class ProgramModules(SuiteModules):
    """One import of a suite and of the student's files, which are in the folder `home`.

    A suite may patch something before it imports its lab, so the program is loaded only at that
    import, by `load_program`. Whatever a test imports later, or reloads, runs as plain Python does.
    """

    def __init__(
        self,
        spec: LabSpec,
        texts: dict[str, str],
        home: Path,
        config: pytest.Config,
        load_program: Callable[[bool], None],
    ) -> None:
        self.paths = {
            path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
            for path in texts
        }
        # A helper of the student's may have the name of one of the suite's, or of a package.
        taken = {*sys.modules, *(path.stem for path in spec.suite.path.parent.iterdir())}
        declared = [
            spec.name,
            *spec.suite.modules,
            *(p.removesuffix(".py") for p in spec.given_modules),
        ]
        self.private = {n for n in self.paths if n.partition(".")[0] in taken.difference(declared)}
        self.public = self.paths.keys() - self.private
        super().__init__(spec.suite, config, real=self.public)
        self.spec, self.texts, self.home = spec, texts, home
        self.loader: ImportLoader | None = None  # Once the program has been loaded.
        self.load_program = load_program  # It is told whether the suite has asked.
        self._search_path.insert(1, str(home))

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_loading = self.loader and self.loader.is_loading
        if name not in self.paths or (name in self.private and not is_loading):
            return super().find_spec(name, path, target)
        file = str(self.home / self.paths[name])
        return spec_from_file_location(name, file, loader=StudentFile(name, file, self))

    @contextmanager
    def importing_suite(self) -> Iterator[None]:
        """Load the program by the end of the block, if the suite has not asked for it by then."""
        try:
            yield
        finally:
            if self.loader is None:
                self.load_program(False)
                for name in self.public:  # A test that imports a script expects it to run.
                    sys.modules.pop(name, None)

    def watch_missing_names(self) -> None:
        for name in self.public & sys.modules.keys():
            vars(sys.modules[name]).setdefault("__getattr__", partial(self._missing, name))

    def _missing(self, module: str, name: str) -> Deferred:
        """Let the suite import a name that the program lacks, and fail each test that uses it.

        Otherwise it would cost every test, or pass one that expects any exception.
        """
        error = AttributeError(
            f"module {module!r} has no attribute {name!r}", name=name, obj=sys.modules.get(module)
        )
        further = "" if module == self.spec.name else module
        required = self.spec.module_definitions if further else self.spec.definitions
        is_required = (f"{module}.{name}" if further else name) in required
        if not is_required or not _is_plain_use(sys._getframe(1), self.spec):
            raise error
        if active.current() is None:
            return Deferred([], read_name, name, further)
        current_caller().end(lacking(name, RunError("error", ["AttributeError"], str(error))))
        raise error


def _is_plain_use(frame: FrameType, spec: LabSpec) -> bool:
    """Whether the suite takes a name for granted, and is not finding out whether it is there."""
    code = frame.f_code
    if not code.co_filename.startswith(spec.suite.prefix):
        return False
    tries = [
        each for each in AssertSite(frame, frame.f_lineno).statements if isinstance(each, ast.Try)
    ]
    handlers = [handler for each in tries for handler in each.handlers]
    carries_on = any(not isinstance(handler.body[-1], ast.Raise) for handler in handlers)
    return opname[code.co_code[frame.f_lasti]] in PLAIN_USES and not carries_on


class StudentFile(SourceFileLoader):
    """What Python's import system uses to run one of the student's files."""

    def __init__(self, name: str, file: str, modules: ProgramModules) -> None:
        super().__init__(name, file)
        self.modules = modules
        self._has_just_run = False

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        if self.modules.loader:
            return None
        self.modules.load_program(True)
        self.modules.watch_missing_names()
        self._has_just_run = spec.name in sys.modules
        return sys.modules.get(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if self._has_just_run:
            self._has_just_run = False
            return
        assert self.modules.loader
        vars(module)[STUDENT_MARK] = True
        self.modules.loader.run_file(module, self.modules.paths[self.name])
        if not self.modules.loader.is_loading:
            self.modules.watch_missing_names()

    def get_code(self, fullname: str) -> Any:
        """Compile the text as it was read, whatever its `coding:` line says. `runpy` asks."""
        text = self.modules.texts[self.modules.paths[fullname]]
        return compile(text, self.path, "exec", dont_inherit=True)


class ImportLoader(Loader):
    """Loads the lab as a module that has Python's own builtins and its own `import`."""

    def __init__(self, executor: Executor, request: Load, modules: ProgramModules) -> None:
        self.modules, modules.loader = modules, self
        self.is_loading = False
        super().__init__(executor, request)

    def _new_module(self) -> ModuleType:
        for name in self.modules.public:  # From before a `lab.reload`.
            sys.modules.pop(name, None)
        spec = self.modules.find_spec(self.request.name)
        assert spec
        module = sys.modules[spec.name] = module_from_spec(spec)
        vars(module).update({"__builtins__": vars(builtins), STUDENT_MARK: True})
        for name, value in compiler.EXTRA_BUILTINS.items():
            vars(builtins).setdefault(name, value)
        return module

    def _code_names(self) -> dict[str, str]:
        """Return every name by which a test may run a file, as with `runpy.run_path`."""
        home, lab = self.modules.home, f"{self.request.name}.py"
        return {
            str(folder / path): "" if path == lab else path
            for path in self.modules.texts
            for folder in (home, home / "labs", Path(), Path("labs"))
        }

    def _run_statements(self, statements: compiler.Compiled) -> None:
        private, self.is_loading = self.modules.private, True
        displaced = {name: sys.modules.pop(name) for name in private & sys.modules.keys()}
        try:
            super()._run_statements(statements)
        finally:
            self.is_loading = False
            for name in private:
                sys.modules.pop(name, None)
            sys.modules.update(displaced)

    def _forget_turtle(self) -> None:
        super()._forget_turtle()
        sys.modules.pop("turtle", None)

    def own_module(self, name: str) -> ModuleType:
        return import_module(name)

    def run_file(self, module: ModuleType, path: str) -> None:
        is_lab = path == f"{self.request.name}.py"
        if self.is_loading and not is_lab:
            self._run_own_module(module, path)
            return
        text = self.modules.texts[path]
        for _, code in self._statements() if is_lab else compiler.statements(text, path):
            self.executor.timer.watch(code)
            exec(code, vars(module))
