"""What a definition uses, by way of the student's helpers, in any of their files."""

import ast
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

from gamelabs.program.names import bound_by, is_main_guard, run_at_once
from gamelabs.program.source import Source

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Named = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Unit:
    """A function, a class or another statement that binds a name."""

    path: str  # Of its file. The lab's is "".
    node: ast.AST
    around: tuple[Function, ...] = ()  # The functions that it is in, outermost first.

    @property
    def name(self) -> str:
        return min(bound_by(self.node), default="")

    @property
    def is_function(self) -> bool:
        return isinstance(getattr(self.node, "value", self.node), Function)

    def parts(self) -> Iterator[tuple[ast.AST, tuple[Function, ...]]]:
        """Yield each node with the functions that it is in. An inner `def` is a unit of its own."""
        waiting = [(self.node, self.around)]
        while waiting:
            node, around = waiting.pop()
            yield node, around
            around = (*around, node) if isinstance(node, Function) else around
            hint = getattr(node, "returns", None) or getattr(node, "annotation", None)
            for child in ast.iter_child_nodes(node):
                is_apart = isinstance(child, Named) and not isinstance(self.node, ast.Module)
                if child is not hint and not is_apart:
                    waiting.append((child, around))


class Reach:
    """Follows names through a program. The lab file's definitions in `apart` are not entered."""

    def __init__(self, sources: Mapping[str, Source], apart: Collection[str]) -> None:
        self.sources, self.apart = sources, apart

    def find(self, name: str) -> list[Unit]:
        """Return the units of "f", "Class" or "Class.method", or with no name, the whole file."""
        if not name:
            return [Unit("", self.sources[""].tree)]
        first, _, method = name.partition(".")
        found = [each for each in self._global(first, "") if isinstance(each, Unit)]
        units = [inner for unit in found for inner in _with_methods(unit)]
        return [unit for unit in units if unit.name == method] if method else units

    def is_recursive(self, unit: Unit) -> bool:
        """Whether a function leads back to itself, through nothing but functions."""
        found = [unit] if unit.is_function else []
        for each in found:
            helpers = [helper for helper in self.helpers(each) if helper.is_function]
            if unit in helpers:
                return True
            found += [helper for helper in dict.fromkeys(helpers) if helper not in found]
        return False

    def closure(self, units: list[Unit]) -> list[Unit]:
        """Return these units, and all that they lead to."""
        found = [*units]
        for unit in found:
            found += [each for each in dict.fromkeys(self.helpers(unit)) if each not in found]
        return found

    def helpers(self, unit: Unit) -> Iterator[Unit]:
        for _, meaning in self.uses(unit):
            if isinstance(meaning, Unit) and (
                meaning.path or meaning.name not in self.apart or meaning.around
            ):
                yield from (
                    each
                    for each in _with_methods(meaning)
                    if each is meaning or each.name.startswith("__")
                )

    def uses(self, unit: Unit) -> Iterator[tuple[ast.expr, Unit | str]]:
        """Yield each name that a unit reads, with its unit or its dotted name in a library."""
        for node, around in unit.parts():
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                yield from ((node, each) for each in self._meanings(node, unit.path, around))

    def _meanings(
        self, node: ast.expr, path: str, around: tuple[Function, ...]
    ) -> list[Unit | str]:
        if isinstance(node, ast.Name):
            for depth, function in reversed([*enumerate(around, 1)]):
                if (local := self._local(node.id, function, path, around[:depth])) is not None:
                    return local
            return self._global(node.id, path)
        if not isinstance(node, ast.Attribute):
            return []
        for owner in self._meanings(node.value, path, around):
            if isinstance(owner, str) and not owner.startswith("."):
                return self._in_module(owner, node.attr)
        methods: list[Unit | str] = [each for each in self._methods if each.name == node.attr]
        return methods or ([] if node.attr in self._attributes else [f".{node.attr}"])

    def _local(
        self, name: str, function: Function, path: str, around: tuple[Function, ...]
    ) -> list[Unit | str] | None:
        """Return what a function's own name means, or None if it has no such name."""
        body = function.body if isinstance(function.body, list) else [function.body]
        nodes = [node for statement in body for node in run_at_once(statement)]
        if any(
            isinstance(node, ast.Global | ast.Nonlocal) and name in node.names for node in nodes
        ):
            return None
        binders = [node for node in nodes if _is_definition(node) and name in bound_by(node)]
        is_variable = any(isinstance(n, ast.arg) and n.arg == name for n in ast.walk(function.args))
        is_variable |= any(
            isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Store) for n in nodes
        )
        found = [each for node in binders for each in self._bound(name, Unit(path, node, around))]
        return found if binders or is_variable else None

    def _global(self, name: str, path: str) -> list[Unit | str]:
        found: list[Unit | str] = []
        starred: list[Unit | str] = []
        for statement in filterfalse(is_main_guard, self.sources[path].tree.body):
            inner = [n for n in run_at_once(statement) if _is_definition(n) and name in bound_by(n)]
            if statement in inner:  # It replaces all that came before.
                found = []
            for node in inner or [statement] * (name in bound_by(statement)):
                found += self._bound(name, Unit(path, node))
            if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
                starred += self._in_module(statement.module or "", name, may_go_on=not path)
        own = [each for each in starred if isinstance(each, Unit)]
        return found or [*own] or [name, *starred]

    def _bound(self, name: str, unit: Unit) -> list[Unit | str]:
        """Return what a statement binds to a name: itself, or what it imports."""
        if not isinstance(node := unit.node, ast.Import | ast.ImportFrom):
            return [unit]
        alias = next(each for each in node.names if name in bound_by(each))
        if isinstance(node, ast.ImportFrom):
            return self._in_module(node.module or "", alias.name, may_go_on=not unit.path)
        return [alias.name if alias.asname else name]

    def _in_module(self, module: str, name: str, *, may_go_on: bool = True) -> list[Unit | str]:
        path = f"{module.replace('.', '/')}.py"
        if path not in self.sources:
            return [f"{module}.{name}"]
        if may_go_on:  # Only once, since modules may import each other.
            return self._global(name, path)
        return [
            Unit(path, node)
            for node in self.sources[path].tree.body
            if isinstance(node, Named) and node.name == name
        ]

    @cached_property
    def _methods(self) -> list[Unit]:
        classes = [
            Unit(path, node)
            for path, source in self.sources.items()
            for node in ast.walk(source.tree)
            if isinstance(node, ast.ClassDef)
        ]
        return [method for each in classes for method in _with_methods(each)[1:]]

    @cached_property
    def _attributes(self) -> set[str]:
        """The names of the attributes that the student sets, such as `self.max`."""
        nodes = (node for source in self.sources.values() for node in ast.walk(source.tree))
        return {
            n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
        }


def _is_definition(node: ast.AST) -> bool:
    is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return is_lambda or isinstance(node, Named | ast.Import | ast.ImportFrom)


def _with_methods(unit: Unit) -> list[Unit]:
    body = unit.node.body if isinstance(unit.node, ast.ClassDef) else []
    return [unit, *(Unit(unit.path, node, unit.around) for node in body if isinstance(node, Named))]
