"""Loading a student's file one top-level statement at a time, so that leftovers cost nothing."""

import ast
import builtins
import copy
from types import CodeType
from typing import Any

from gamelabs.student import compiler, leftovers
from gamelabs.student.runtime import Message, Runtime
from gamelabs.student.stand_ins import StandIns


class Loader:
    def __init__(self, runtime: Runtime, request: Message) -> None:
        self.runtime = runtime
        self.request = request
        self.module = compiler.new_module(request["filename"])
        self.namespace = vars(self.module)
        self.namespace.update(copy.deepcopy(request["constants"]))
        self.stand_ins = StandIns(self.namespace, runtime.ask)
        self.hidden: dict[str, list[Any]] = {}  # Earlier values of names that were rebound.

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
        restored = None
        if self.hidden:
            facts = (
                [node for node, _ in statements],
                self.namespace,
                self.hidden,
                request["exercises"],
            )
            restored, _ = self.runtime.run(leftovers.restore_hidden, *facts)
        found = [name for name in request["exercises"] if name in self.namespace]
        origins = {name: self.runtime.run(self._origin, name)[0] or (0, "") for name in found}
        return {"events": events, "found": origins, "restored": restored or []}

    def _run(self, node: ast.stmt, code: CodeType) -> Message:
        namespace, exercises = self.namespace, self.request["exercises"]
        plain = isinstance(node, ast.FunctionDef) and not (
            node.decorator_list or node.args.defaults
        )
        if self.request["announce"] and not plain:
            self.runtime.announce(node.lineno)
        before = namespace.copy()
        lists = {name: [*before[name]] for name in exercises if type(before.get(name)) is list}
        _, problem = self.runtime.run(exec, code, namespace)
        printed = any(text for text, _ in self.runtime.screen.take())
        if isinstance(node, ast.FunctionDef):
            return {"problem": problem, "leftover": printed, "changed": []}
        if problem and problem["kind"] == "input":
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
        return {"problem": problem, "leftover": leftover, "changed": self._put_back_constants()}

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
