"""Loading a student's file one top-level statement at a time, so that leftovers cost nothing."""

import ast
import copy
from collections.abc import Collection
from types import CodeType, FunctionType
from typing import Any

from gamelabs.student import compiler
from gamelabs.student.alarm import clock
from gamelabs.student.runtime import Message, Runtime
from gamelabs.student.stand_ins import StandIns

SLOW_SECONDS = 0.05


class Loader:
    def __init__(self, runtime: Runtime, request: Message) -> None:
        self.runtime = runtime
        self.request = request
        self.module = compiler.new_module(request["filename"])
        self.namespace = vars(self.module)
        self.namespace.update(copy.deepcopy(request["constants"]))
        self.stand_ins = StandIns(self.namespace, runtime.ask)

    def load(self) -> Message:
        request = self.request
        self.runtime.alarm.filename = request["filename"]
        try:
            statements = compiler.statements(request["source"], request["filename"])
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            text = getattr(error, "msg", None) or str(error) or "too deeply nested"
            return {"syntax": [getattr(error, "lineno", None) or 0, type(error).__name__, text]}
        events = []
        for node, code in statements:
            if node.lineno in request["skip"]:
                continue
            event = self._run(node, code)
            self.stand_ins.keep(request["stand_ins"])
            if any(event.values()):
                events.append(event | {"line": node.lineno})
            if event["problem"] and event["problem"]["kind"] == "memory":
                break
        found = [name for name in request["exercises"] if name in self.namespace]
        origins = {name: self.runtime.run(self._origin, name)[0] or (0, "") for name in found}
        return {"events": events, "found": origins}

    def _run(self, node: ast.stmt, code: CodeType) -> Message:
        definition = isinstance(node, ast.FunctionDef)
        trial = not definition and _calls_any(node, self.request["exercises"])
        before = self._exercises() if trial else {}
        harmless = isinstance(node, ast.FunctionDef) and not (
            node.decorator_list or node.args.defaults
        )
        if self.request["announce"] and not harmless:
            self.runtime.announce(node.lineno)
        started = clock()
        _, problem = self.runtime.run(exec, code, self.namespace)
        # Trying out one exercise must not spoil another, as `total = total(ITEMS)` would.
        for name, value in before.items():
            if not callable(self.namespace.get(name)):
                self.namespace[name] = value
        if problem and problem["kind"] == "input" and isinstance(node, ast.Assign):
            self._answer_nothing(node)
        return {
            "problem": problem,
            "printed": any(text for text, _ in self.runtime.screen.take()),
            "trial": trial and isinstance(node, ast.Expr | ast.Assert),
            "slow": isinstance(node, ast.Expr) and clock() - started > SLOW_SECONDS,
            "changed": [] if definition else self._put_back_constants(),
        }

    def _answer_nothing(self, node: ast.Assign) -> None:
        """After `name = input()` is abandoned, a function may still greet the player by name."""
        for target in node.targets:
            taken = (*self.request["exercises"], *self.namespace["__builtins__"])
            if isinstance(target, ast.Name) and target.id not in taken:
                self.namespace.setdefault(target.id, "")

    def _exercises(self) -> dict[str, Any]:
        values = {name: self.namespace.get(name) for name in self.request["exercises"]}
        return {
            name: copy.copy(value)
            for name, value in values.items()
            if type(value) in (list, tuple, FunctionType) and value
        }

    def _put_back_constants(self) -> list[tuple[str, str]]:
        changed, encode = [], self.runtime.codec.encode
        for name, given in self.request["constants"].items():
            found, _ = self.runtime.run(encode, _listed(self.namespace.get(name)))
            if found != encode(_listed(given)):
                changed.append((name, str(found)[:1000]))
                self.namespace[name] = copy.deepcopy(given)
        return changed

    def _origin(self, name: str) -> tuple[int, str]:
        """The line of a function's `def`, or else the module that it was imported from."""
        value = self.namespace[name]
        code = getattr(value, "__code__", None)
        if code and code.co_filename == self.request["filename"]:
            return int(code.co_firstlineno), ""
        module = str(value.__module__) if getattr(value, "__name__", "") == name else ""
        return 0, "" if module == compiler.MODULE_NAME else module


def _listed(value: Any) -> Any:
    return list(value) if type(value) is tuple else value


def _calls_any(statement: ast.stmt, names: Collection[str]) -> bool:
    """Whether running this statement calls one of `names` directly."""
    waiting: list[ast.AST] = [statement]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in names:
            return True
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return False
