"""The statement at which student code raised, with the values that its parts had."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from gamelabs.explain.rules.functions import Function, around, head
from gamelabs.explain.rules.phrases import Diagnosis, code, counted, noun
from gamelabs.program.source import names_in, spans
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.run_errors import headline
from gamelabs.remote.values import show
from gamelabs.results import Mistake
from gamelabs.wire.messages import Inspect, RunError, Value

MOST_EXPRESSIONS = 80
MOST_CHARACTERS = 3000
UNKNOWN: Any = object()
NUMBERS = ("int", "float")
SEQUENCES = ("list", "tuple", "str", "range", "deque")
COLLECTIONS = ("list", "tuple", "set", "dict")


def literal(text: str) -> Any:
    """The value that is written so, or `UNKNOWN` if the text is not all of a plain one."""
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        if "..." not in text and len(text) <= MOST_CHARACTERS:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.literal_eval(text)
    return UNKNOWN


@dataclass
class Operand:
    """An expression, and what it stood for."""

    node: ast.expr
    told: Value

    def __post_init__(self) -> None:
        self.kind, self.size, self.code = self.told.kind, self.told.size, code(self.node)

    @property
    def value(self) -> Any:
        return literal(self.told.literal)

    @property
    def shown(self) -> str:
        if (value := self.value) is not UNKNOWN:
            return show(value)
        return noun(self.kind) + (f" of {counted(self.size, 'item')}" if self.size else "")

    def __str__(self) -> str:
        """As a clause: "`x` is a number, 3"."""
        if self.value is UNKNOWN or self.kind in ("NoneType", "bool"):
            return f"{self.code} is {self.shown}"
        if self.code.strip("`") == self.told.literal:
            return f"{self.shown} is {noun(self.kind)}"
        return f"{self.code} is {noun(self.kind)}, {self.shown}"


class RaiseSite:
    def __init__(self, stage: RemoteModule, problem: RunError, line: int) -> None:
        self.stage, self.source, self.problem, self.line = stage, stage.source, problem, line
        self.error = headline(problem)
        holders = around(self.source.tree, line) or [ast.Pass()]
        statements = [each for each in holders[:-1] if each.lineno == line] + holders[-1:]
        is_head = isinstance(statements[0], ast.For) and re.search("itera|unpack", self.error)
        self.statement = statements[0 if is_head else -1]  # A block may share its head's line.
        self.functions = Function.all_around(self.source, line)
        self.function = next(iter(self.functions), None)
        self._values: dict[str, Value] = {}
        roots = [root for statement in statements for root in _operations(statement)]
        self._lost = {name for root in roots for name in _lost_variables(root, line)}
        self.ask([node for root in roots for node in ast.walk(root) if isinstance(node, ast.expr)])
        self.nodes = [node for root in roots for node in self._reached(root)]

    def ask(self, nodes: list[ast.expr]) -> None:
        known = filter(self._is_knowable, nodes[:MOST_EXPRESSIONS])
        texts = [*dict.fromkeys(map(ast.unparse, known))]
        if texts := [text for text in texts if text not in self._values]:
            values = self.stage.submission.inspect(Inspect(self.problem, self.line, texts))
            self._values |= dict.fromkeys(texts, Value()) | dict(zip(texts, values, strict=False))

    def _is_knowable(self, node: ast.expr) -> bool:
        return self._lost.isdisjoint(n.id for n in ast.walk(node) if isinstance(n, ast.Name))

    def seen(self, node: ast.expr) -> Operand:
        return Operand(node, self._values.get(ast.unparse(node), Value()))

    def look_at(self, node: ast.expr) -> Operand:
        """An expression from elsewhere in the function, as things stood at the error."""
        self.ask([node])
        return self.seen(node)

    def _reached(self, node: ast.AST) -> Iterator[ast.expr]:
        """In the order of evaluation, without what a condition is known to have passed over."""
        children = [*ast.iter_child_nodes(node)]
        if isinstance(node, ast.IfExp) and (test := self.seen(node.test).value) is not UNKNOWN:
            children = [node.test, node.body if test else node.orelse]
        elif isinstance(node, ast.BoolOp):
            children = [*node.values]
        for child in children:
            yield from self._reached(child)
            if isinstance(node, ast.BoolOp) and isinstance(child, ast.expr):
                value = self.seen(child).value
                if value is not UNKNOWN and bool(value) == isinstance(node.op, ast.Or):
                    break
        if isinstance(node, ast.expr) and spans(node, self.line):
            yield node

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.match(pattern, self.error)

    def culprit(self, form: Any) -> Any:
        """The part of this form that raises the same error again, or else the only one that may."""
        found = [(node, self.seen(node).told) for node in self.nodes if isinstance(node, form)]
        sure = [node for node, told in found if _gist(told.error) == _gist(self.error)]
        possible = [node for node, told in found if not told.kind]
        return sure[0] if sure else possible[0] if len(possible) == 1 else None

    def of_kind(self, kind: str, nodes: list[ast.expr]) -> Operand | None:
        """The first of these whose type is the one that the error names."""
        kind = "function" if kind in ("method", "builtin_function_or_method") else kind
        return next((seen for seen in map(self.seen, nodes) if seen.kind == kind), None)

    def cause(self, mistake: Mistake | None, clause: str, *, mend_at: int = 0) -> Diagnosis:
        """`mend_at` is the line to blame, if that is not the one which raised."""
        return Diagnosis(mistake, mend_at or self.line, f"On line {self.line}, {clause}.")


def _operations(statement: ast.stmt) -> list[ast.AST]:
    """What a statement works out, in order. `a += b` is taken as `a + b`."""
    if isinstance(statement, ast.AugAssign):
        operation = ast.BinOp(statement.target, statement.op, statement.value)
        return [ast.copy_location(operation, statement)]
    if isinstance(statement, ast.Assign):
        return [statement.value, *statement.targets]
    return head(statement)


def _lost_variables(root: ast.AST, line: int) -> Iterator[str]:
    """From Python 3.12 on, an error in a comprehension gives its variables their outer values."""
    for node in ast.walk(root) if sys.version_info >= (3, 12) else ():
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp) and spans(node, line):
            yield from names_in(each.target for each in node.generators)


def _gist(error: str) -> str:
    return error.replace("=:", ":").replace("assignment index", "index")
