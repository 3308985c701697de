"""Loading a student's file one top-level statement at a time, so that one can be abandoned."""

import ast
import sys
from functools import reduce
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from gamelabs import limits
from gamelabs.runtime import compiler
from gamelabs.runtime.console import prompting
from gamelabs.runtime.examples import Examples
from gamelabs.runtime.executor import Executor
from gamelabs.runtime.importer import Importer
from gamelabs.runtime.library import MISSING, ModuleChanges
from gamelabs.runtime.stand_ins import StandIns
from gamelabs.wire.messages import CompileError, Load, Loaded, StatementReport
from gamelabs.wire.plain import ATOMS, deep_copy
from gamelabs.wire.snapshot import is_student_module

UNCOMPILABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def compile_error(source: str, filename: str) -> CompileError | None:
    try:
        compiler.statements(source, filename)
    except UNCOMPILABLE as error:
        return _as_message(error)
    return None


def _as_message(error: Exception) -> CompileError:
    text = getattr(error, "msg", None) or str(error) or "too deeply nested"
    return CompileError(getattr(error, "lineno", None) or 0, type(error).__name__, str(text))


class Loader:
    def __init__(self, executor: Executor, request: Load) -> None:
        self.executor = executor
        self.request = request
        self.module_changes = ModuleChanges()
        self.module = self._new_module()
        self.namespace = vars(self.module)
        self.file = request.filename
        if request.folder:
            self.file = self.module.__file__ = str(Path(request.folder, Path(self.file).name))
        self.builtins: dict[str, Any] = self.namespace["__builtins__"]
        self.assigned: list[tuple[Any, str, Any]] = []  # An owner, a name and its old value.
        self.examples, self._argv = Examples(executor.timer), sys.argv
        self.reports: list[StatementReport] = []
        self.constants: dict[str, Any] = executor.codec.decode(request.constants)
        self.namespace.update(deep_copy(self.constants))
        # One that cannot be changed in place is as given for as long as it is the same object.
        self.fixed = {
            name: self.namespace[name] for name, value in self.constants.items() if _is_fixed(value)
        }
        self.stand_ins = StandIns(self.namespace, executor.ask)

    def _new_module(self) -> ModuleType:
        request, screen = self.request, self.executor.screen
        importer = Importer(
            request.modules, request.packages, self.module_changes, self._run_own_module
        )
        self._forget_turtle()
        importer.turtle = None if request.has_screen else self.executor.turtle
        importer.labs[request.name] = compiler.new_module(
            request.filename, __import__=importer, open=self._open, input=prompting(screen)
        )
        return importer.labs[request.name]

    def _code_names(self) -> dict[str, str]:
        """Return the path of each of the student's files, by the name that its code has."""
        return {path: path for path in self.request.modules} | {self.request.filename: ""}

    def load(self) -> Loaded | CompileError:
        request, timer = self.request, self.executor.timer
        timer.paths, timer.limits = self._code_names(), request.limits
        if request.packages:
            timer.import_seconds = limits.IMPORT_SECONDS
        try:
            statements = self._statements()
        except UNCOMPILABLE as error:
            return _as_message(error)
        self._run_statements(statements)
        found = [name for name in request.names if name in self.namespace]
        origins = {name: self.executor.run(self._origin, name)[0] or (0, "") for name in found}
        functions = [name for name, value in self.namespace.items() if _is_function(value)]
        return Loaded(self.reports, origins, functions)

    def _run_statements(self, statements: compiler.Compiled) -> None:
        request = self.request
        for node, code in statements:
            self.executor.timer.watch(code)
            if node.lineno in request.skip:
                continue
            report = self._run(node, code)
            if request.stand_ins:
                self.stand_ins.keep(request.stand_ins)
            if report.problem or report.leftover or report.changed:
                self.reports.append(report)
            if report.problem and report.problem.kind == "memory":
                return
        for name in request.further:  # The lab itself need not import them.
            self.executor.run(self.own_module, name)
            self.executor.screen.take()

    def own_module(self, name: str) -> ModuleType:
        module: ModuleType = self.builtins["__import__"](name)
        return module

    def _statements(self) -> compiler.Compiled:
        filename, budget = self.request.filename, self.executor.budget
        written = compiler.statements(self.request.source, filename)
        if budget is None:
            return written
        self.builtins.update(__step__=budget.step, __line__=budget.line)
        return budget.statements(written, filename)

    def run_as_script(self, *args: str) -> int:
        """Run the whole file afresh, as `python FILE ARGS` would, and return its exit status."""
        namespace = {"__name__": "__main__", "__file__": self.file, "__builtins__": self.builtins}
        usual = sys.argv
        patched = [] if usual is self._argv else usual[1:]  # As a test has set them.
        sys.argv = [f"{self.request.name}.py", *(args or patched)]
        self._forget_turtle()
        try:
            for _, code in self._statements():
                exec(code, namespace)
        except SystemExit as ending:
            if ending.code is None or isinstance(ending.code, int):
                return int(ending.code or 0)
            print(ending.code, file=sys.stderr)
            return 1
        finally:
            sys.argv = usual
        return 0

    def _forget_turtle(self) -> None:
        self.executor.turtle.forget()

    def run_example(self, source: str, module: str, is_first: bool) -> Any:
        if is_first:
            self.examples.start(self.own_module(module) if module else self.module)
        return self.examples.run(source)

    def assign(self, dotted: str, value: Any) -> None:
        *path, name = dotted.split(".")
        owner = self.module
        if path and path[0] in sys.stdlib_module_names and path[0] not in self.namespace:
            owner = self.builtins["__import__"](path.pop(0))  # As after `from sys import argv`.
        owner = reduce(getattr, path, owner)
        old = getattr(owner, name, MISSING)
        setattr(owner, name, value)
        self.assigned.append((owner, name, old))

    def undo_assignments(self) -> None:
        while self.assigned:
            owner, name, old = self.assigned.pop()
            if old is MISSING:
                delattr(owner, name)
            else:
                setattr(owner, name, old)

    def _run(self, node: ast.stmt, code: CodeType) -> StatementReport:
        if self.request.announce and not _is_harmless(node):
            self.executor.announce(node.lineno)
        _, problem = self.executor.run(exec, code, self.namespace)
        if isinstance(node, ast.FunctionDef):
            return StatementReport(node.lineno, problem, self._has_printed())
        leftover = self._has_printed() or _calls_directly(node, self.request.names)
        return StatementReport(node.lineno, problem, leftover, self._put_back_constants())

    def _run_own_module(self, module: ModuleType, path: str) -> None:
        """Run one of the student's other modules, abandoning any statement that goes wrong."""
        executor, namespace = self.executor, vars(module)
        file = str(Path(self.request.folder, path)) if self.request.folder else path
        namespace.update(__file__=file, __builtins__=self.builtins)
        for node, code in compiler.statements(self.request.modules[path], path):
            executor.timer.watch(code)
            problem = executor.overran.get((path, node.lineno))
            problem = problem or executor.run(exec, code, namespace)[1]
            if problem:
                self.reports.append(StatementReport(node.lineno, problem, module=path))
                if problem.runaway:
                    executor.overran[path, node.lineno] = problem
                    executor.screen.trim()
        executor.timer.start()  # The statement that imports it goes on.

    def _open(self, *args: Any, **keywords: Any) -> Any:
        self.module_changes.needs_restart = True
        return compiler.BUILTINS["open"](*args, **keywords)

    def _has_printed(self) -> bool:
        return any(text for text, *_ in self.executor.screen.take())

    def _put_back_constants(self) -> list[tuple[str, str]]:
        changed, encode = [], self.executor.codec.encode
        for name, given in self.constants.items():
            if name in self.fixed and self.namespace.get(name) is self.fixed[name]:
                continue
            found, _ = self.executor.run(encode, _listed(self.namespace.get(name)))
            if found != encode(_listed(given)):
                changed.append((name, str(found)[:1000]))
                self.namespace[name] = deep_copy(given)
            if name in self.fixed and _is_fixed(self.namespace.get(name)):
                self.fixed[name] = self.namespace.get(name)
        return changed

    def _origin(self, name: str) -> tuple[int, str]:
        """Return the line of a function's `def`, or else the module that it was imported from."""
        value = self.namespace[name]
        code = getattr(value, "__code__", None)
        if code and code.co_filename == self.request.filename:
            return int(code.co_firstlineno), ""
        module = str(value.__module__) if getattr(value, "__name__", "") == name else ""
        return 0, "" if is_student_module(module) else module


def _calls_directly(statement: ast.stmt, names: list[str]) -> bool:
    return isinstance(statement, ast.Expr | ast.Assert) and any(
        isinstance(node, ast.Call) and getattr(node.func, "id", "") in names
        for node in ast.walk(statement)
    )


def _is_harmless(node: ast.stmt) -> bool:
    """Whether a statement is sure not to take the process down. Announcing one takes time."""
    match node:
        case ast.FunctionDef(decorator_list=[], args=ast.arguments(defaults=[])):
            return True
        case (
            ast.Expr(value=ast.Constant()) | ast.Assign(value=ast.Constant(), targets=[ast.Name()])
        ):
            return True
        case ast.Import(names=names):
            return all(each.name in sys.modules for each in names)
        case ast.If(
            test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()]) as test, orelse=[]
        ):
            return getattr(test.comparators[0], "value", "") == "__main__"
    return False


def _is_fixed(value: Any) -> bool:
    return set(map(type, value if type(value) is tuple else [value])) <= ATOMS


def _is_function(value: Any) -> bool:
    return callable(value) and not issubclass(type(value), type)


def _listed(value: Any) -> Any:
    return list(value) if type(value) is tuple else value
