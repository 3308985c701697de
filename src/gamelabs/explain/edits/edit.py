"""`Edit`, and `EditableCode`: top-level statements (a "piece") that edits are tried on."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gamelabs.explain.evidence.functions import Loop, comments_in
from gamelabs.program.source import Source, names_in
from gamelabs.results import Mistake

Changes = Mapping[Any, Any]  # For a node, what takes its place: a node, or a list of statements.
Function = ast.FunctionDef | ast.Lambda
LEFT_ALONE = ("annotation", "returns", "ctx", "op", "ops")  # Edits do not look inside these fields.


@dataclass
class Edit:
    slip: Mistake
    odds: float  # How often beginners make this mistake, from 1 for seldom to 10 for very often.
    at: Any  # The node that is to blame.
    changes: Changes
    line: int = 0  # The line to name, if not the one on which `at` starts.
    meant: str = ""  # A word for the slip's question, where it asks for one.
    piece: "EditableCode | None" = None  # The one that it belongs to.


def replacing(slip: Mistake, odds: float, old: Any, new: Any) -> Edit:
    return Edit(slip, odds, old, {old: new})


def altered(node: Any, **fields: Any) -> Any:
    """Return a shallow copy of a node, with `fields` replaced."""
    return ast.copy_location(type(node)(**dict(ast.iter_fields(node)) | fields), node)


def call(function: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(function, ast.Load()), [*args], [])


class EditableCode:
    """Top-level statements in a row. Their nodes are those of the file's own tree."""

    def __init__(self, source: Source, statements: Sequence[ast.stmt]) -> None:
        decorators = getattr(statements[0], "decorator_list", [])
        self.first = min(node.lineno for node in [statements[0], *decorators])
        self.last = statements[-1].end_lineno or self.first
        self.written = "\n".join(source.lines[self.first - 1 : self.last])
        self.tree = ast.Module([*statements], [])
        self.places: dict[Any, tuple[Any, str]] = {}  # For each node, its parent and its field.
        self._latest: tuple[Changes, str] = {}, ""
        self.nodes: list[Any] = [*self._gather(self.tree)]

    def _gather(self, parent: ast.AST) -> Iterator[ast.AST]:
        comments = comments_in(parent)
        for field, value in ast.iter_fields(parent):
            for node in value if isinstance(value, list) else [value]:
                if isinstance(node, ast.AST) and field not in LEFT_ALONE and node not in comments:
                    self.places[node] = parent, field
                    yield node
                    yield from self._gather(node)

    def parent(self, node: ast.AST) -> Any:
        return self.places[node][0]

    def around(self, node: ast.AST) -> Iterator[Any]:
        """Yield a node's ancestors, nearest first."""
        while node in self.places:
            yield (node := self.parent(node))

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(each for each in [node, *self.around(node)] if isinstance(each, ast.stmt))

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        """Return the list of statements that this one belongs to."""
        block: list[ast.stmt] = getattr(*self.places[statement])
        return block

    def loop(self, node: ast.AST) -> Loop | None:
        """Return the innermost loop around a node, within the same function."""
        nearest = (each for each in self.around(node) if isinstance(each, Loop | Function))
        return found if isinstance(found := next(nearest, None), Loop) else None

    def is_in_function(self, node: ast.AST) -> bool:
        return any(isinstance(each, Function) for each in self.around(node))

    def variables(self, node: ast.AST) -> list[str]:
        """Return the variables that the piece sets and that are in scope at this node."""
        around = [node, *self.around(node)]
        names = [name for each in around for name in self._set_in.get(each, ())]
        return [*dict.fromkeys(names)]

    @cached_property
    def _set_in(self) -> dict[Any, list[str]]:
        """The names that are set in each scope, by the scope's node."""
        scopes = (Function, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Module)
        found: dict[Any, list[str]] = {}
        for node in self.nodes:
            match node:
                case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()):
                    scope = next(each for each in self.around(node) if isinstance(each, scopes))
                    found.setdefault(scope, []).append(name)
        return found

    @cached_property
    def binds(self) -> set[str]:
        """The names of the piece's variables, in any scope, and of the functions it defines."""
        functions = {node.name for node in self.nodes if isinstance(node, ast.FunctionDef)}
        return functions.union(*self._set_in.values())

    @cached_property
    def reads(self) -> Counter[str]:
        return Counter(names_in([self.tree], ast.Load))

    def text(self, changes: Changes) -> str:
        """Return the piece's source with these changes applied."""
        if self.places.keys().isdisjoint(changes):
            return self.written
        if changes is not self._latest[0]:  # One edit is asked for several times in a row.
            with self.applied(changes):
                self._latest = changes, ast.unparse(self.tree)
        return self._latest[1]

    @contextmanager
    def applied(self, changes: Changes) -> Iterator[None]:
        """Change the tree for as long as the block runs."""
        undo: list[tuple[Any, str, Any]] = []
        for old, new in changes.items():
            parent, field = self.places[old]
            undo.append((parent, field, value := getattr(parent, field)))
            if isinstance(value, list):
                at = next(number for number, each in enumerate(value) if each is old)
                new = [*value[:at], *(new if isinstance(new, list) else [new]), *value[at + 1 :]]
            setattr(parent, field, new or ([ast.Pass()] if field == "body" else []))
        try:
            yield
        finally:
            for change in reversed(undo):
                setattr(*change)


@dataclass
class Clues:
    """Facts about the file and the failure that decide which edits are tried."""

    functions: Sequence[str]  # The functions that the file defines.
    constants: Sequence[str]  # The file's other global names.
    defined: set[str]  # The built-in names and all the file's globals.
    texts: Sequence[str]  # The strings of the student's code.
    unknown: str = ""  # The name that had no value, if that was the error.
    attributes: Sequence[str] = ()  # Those of the object that lacked that name.
    got: Any = None  # What the failing call returned.
    expected: tuple[Any, ...] = ()  # The expected value, if it is known and is a simple literal.
    raised: bool = False
    changed_argument: bool = False
