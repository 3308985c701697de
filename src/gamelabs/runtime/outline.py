"""What a trace needs to know of a file's text: which lines belong together as one step."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gamelabs.runtime import compiler

PARTS = ("body", "handlers", "cases", "orelse", "finalbody")
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass(frozen=True)
class TracedStatement:
    """A simple statement, or the head of a block. Python reports each of its lines, even twice."""

    line: int
    code: str
    when_true: range = range(0)  # For a condition: the lines that it leads to if it holds.
    is_whole_loop: bool = False  # Its body is on the same line.
    only_defines: bool = False


class Outline:
    def __init__(self, source: str, filename: str) -> None:
        self._lines = source.split("\n")
        self._top = [node for node, _ in compiler.statements(source, filename)]
        self._statements: dict[int, TracedStatement] = {}

    def at(self, line: int) -> TracedStatement:
        if line not in self._statements:
            node = _find(self._top, line)
            self._statements[line] = (
                self._of(node) if node else TracedStatement(line, self.code(line))
            )
        return self._statements[line]

    def code(self, first: int, last: int = 0) -> str:
        """Return these lines joined into one, with the indentation of the first."""
        head, *rest = self._lines[first - 1 : last or first] or [""]
        return " ".join([head.rstrip().expandtabs(4), *(line.strip() for line in rest)])

    def _of(self, node: Any) -> TracedStatement:
        body = getattr(node, "body", None)
        is_inline = bool(body) and self._shares_its_line(node.body[0])
        tests = isinstance(node, ast.If | ast.While) and not is_inline
        last = node.test.end_lineno if tests else _end_of_head(node)
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return TracedStatement(
            line=node.lineno,
            code=self.code(node.lineno, last),
            when_true=range(node.body[0].lineno, node.body[-1].end_lineno + 1)
            if tests
            else range(0),
            is_whole_loop=is_inline and isinstance(node, ast.For | ast.While),
            only_defines=is_text or isinstance(node, DEFINITIONS),
        )

    def _shares_its_line(self, node: ast.stmt) -> bool:
        return bool(self._lines[node.lineno - 1][: node.col_offset].strip())


def _find(nodes: Iterable[Any], line: int) -> ast.stmt | None:
    """Return the outermost statement that has this line in its head."""
    for node in nodes:
        if isinstance(node, ast.match_case) or node.lineno <= line <= node.end_lineno:
            if isinstance(node, ast.stmt) and line <= _end_of_head(node):
                return node
            inside = (inner for part in PARTS for inner in getattr(node, part, ()))
            if found := _find(inside, line):
                return found
    return None


def _end_of_head(node: Any) -> int:
    match node:
        case (
            ast.If(test=last) | ast.While(test=last) | ast.For(iter=last) | ast.Match(subject=last)
        ):
            return int(last.end_lineno or node.lineno)
        case ast.With(items=[*_, ast.withitem(context_expr=last)]):
            return int(last.end_lineno or node.lineno)
    return int(node.lineno if hasattr(node, "body") else node.end_lineno)
