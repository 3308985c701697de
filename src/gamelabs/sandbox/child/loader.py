"""Loading a student's file one top-level statement at a time, so that leftovers cost nothing."""

import ast
import builtins
import sys
from types import CodeType
from typing import Any

from gamelabs.sandbox.child import compiler, leftovers
from gamelabs.sandbox.child.runtime import Runtime
from gamelabs.sandbox.child.stand_ins import StandIns
from gamelabs.sandbox.plain import ATOMS, snapshot
from gamelabs.sandbox.protocol import Event, Load, Loaded, Refused


class Loader:
    def __init__(self, runtime: Runtime, request: Load) -> None:
        self.runtime = runtime
        self.request = request
        self.module = compiler.new_module(request.filename)
        self.namespace = vars(self.module)
        self.builtins: dict[str, Any] = self.namespace["__builtins__"]
        self.constants: dict[str, Any] = runtime.codec.decode(request.constants)
        self.namespace.update(snapshot(self.constants))
        # One that cannot be changed in place is as given for as long as it is the same object.
        self.fixed = {
            name: self.namespace[name] for name, value in self.constants.items() if _is_fixed(value)
        }
        self.stand_ins = StandIns(self.namespace, runtime.ask)
        self.hidden: dict[str, list[Any]] = {}  # Earlier values of names that were rebound.

    def load(self) -> Loaded | Refused:
        request = self.request
        self.runtime.alarm.filename = request.filename
        try:
            statements = compiler.statements(request.source, request.filename)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            text = getattr(error, "msg", None) or str(error) or "too deeply nested"
            return Refused(getattr(error, "lineno", None) or 0, type(error).__name__, str(text))
        events = []
        for node, code in statements:
            self.runtime.alarm.watch(code)
            if node.lineno in request.skip:
                continue
            event = self._run(node, code)
            if request.stand_ins:
                self.stand_ins.keep(request.stand_ins)
            if event.problem or event.leftover or event.changed:
                events.append(event)
            if event.problem and event.problem.kind == "memory":
                break
        restored = None
        if self.hidden:
            facts = [node for node, _ in statements], self.namespace, self.hidden, request.names
            restored, _ = self.runtime.run(leftovers.restore_hidden, *facts)
        found = [name for name in request.names if name in self.namespace]
        origins = {name: self.runtime.run(self._origin, name)[0] or (0, "") for name in found}
        functions = [name for name, value in self.namespace.items() if _is_function(value)]
        return Loaded(events, origins, functions, restored or [], [*self.runtime.breakpoints])

    def run_as_script(self) -> int:
        """Run the whole file afresh, as `python FILE` would, and give its exit status."""
        filename = self.request.filename
        namespace = {"__name__": "__main__", "__file__": filename, "__builtins__": self.builtins}
        try:
            for _, code in compiler.statements(self.request.source, filename):
                exec(code, namespace)
        except SystemExit as ending:
            if ending.code is None or isinstance(ending.code, int):
                return int(ending.code or 0)
            print(ending.code, file=sys.stderr)
            return 1
        return 0

    def _run(self, node: ast.stmt, code: CodeType) -> Event:
        namespace, exercises = self.namespace, self.request.names
        if self.request.announce and not _is_harmless(node):
            self.runtime.announce(node.lineno)
        if isinstance(node, ast.FunctionDef):
            _, problem = self.runtime.run(exec, code, namespace)
            return Event(node.lineno, problem, self._has_printed())
        before = namespace.copy()
        lists = {name: [*before[name]] for name in exercises if type(before.get(name)) is list}
        _, problem = self.runtime.run(exec, code, namespace)
        printed = self._has_printed()
        if problem and problem.kind == "input":
            leftovers.answer_nothing(node, namespace, exercises)
        for name, items in lists.items():  # Trying out one exercise must not use up another.
            lost, _ = self.runtime.run(leftovers.lost_items, items, namespace.get(name))
            drawn = isinstance(node, ast.Assign) and namespace.get(name) is before[name]
            if lost and (printed or drawn or leftovers.may_call(code, namespace, exercises)):
                namespace[name] = items
        for name, value in list(namespace.items()):
            if value is not before.get(name) and (name in before or name in vars(builtins)):
                self.hidden.setdefault(name, []).append(before.get(name))
        leftover = printed or leftovers.calls_directly(node, exercises)
        return Event(node.lineno, problem, leftover, self._put_back_constants())

    def _has_printed(self) -> bool:
        return any(text for text, _ in self.runtime.screen.take())

    def _put_back_constants(self) -> list[tuple[str, str]]:
        changed, encode = [], self.runtime.codec.encode
        for name, given in self.constants.items():
            if name in self.fixed and self.namespace.get(name) is self.fixed[name]:
                continue
            found, _ = self.runtime.run(encode, _listed(self.namespace.get(name)))
            if found != encode(_listed(given)):
                changed.append((name, str(found)[:1000]))
                self.namespace[name] = snapshot(given)
            if name in self.fixed and _is_fixed(self.namespace.get(name)):
                self.fixed[name] = self.namespace.get(name)
        return changed

    def _origin(self, name: str) -> tuple[int, str]:
        """The line of a function's `def`, or else the module that it was imported from."""
        value = self.namespace[name]
        code = getattr(value, "__code__", None)
        if code and code.co_filename == self.request.filename:
            return int(code.co_firstlineno), ""
        module = str(value.__module__) if getattr(value, "__name__", "") == name else ""
        return 0, "" if module == compiler.MODULE_NAME else module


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
