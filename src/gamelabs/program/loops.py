"""Telling a loop that can never end from one that may only be slow."""

import ast
from collections.abc import Iterable, Iterator

from gamelabs.program.names import CHANGING, changed_by, root
from gamelabs.program.source import Source, names_in

# These change nothing, and give the same answer for the same arguments.
PURE = {
    *("len", "abs", "min", "max", "sum", "any", "all", "sorted", "range", "isinstance", "print"),
    *("int", "float", "str", "bool", "list", "tuple", "set", "dict", "index", "count", "get"),
    *("lower", "upper", "strip", "isdigit", "startswith", "endswith", "keys", "values", "items"),
}
EXITS = ast.Break | ast.Return | ast.Raise | ast.Yield | ast.YieldFrom


def is_in_endless_loop(source: Source, lines: Iterable[int]) -> bool:
    """Whether one of these lines is in a `while` loop that nothing can end once it goes round."""
    lines = [*lines]
    return any(
        isinstance(node, ast.While)
        and any(node.lineno <= line <= (node.end_lineno or 0) for line in lines)
        and _is_endless(node, source)
        for node in ast.walk(source.tree)
    )


def _is_endless(loop: ast.While, source: Source) -> bool:
    conditions = [loop.test, *_before_exits(loop.body)]
    if any(isinstance(each, ast.stmt) or any(_effects(each)) for each in conditions):
        return False
    read = set(names_in(conditions))
    changing = {*names_in(loop.body, ast.Store), *changed_by(ast.walk(loop))}
    for call in _effects(loop):
        if read and root(call.func) in source.definitions:
            return False  # The student's own function may change any global.
        args = [] if getattr(call.func, "attr", "") in CHANGING else call.args
        changing |= {root(call.func), *map(root, args)}
    return read.isdisjoint(changing)


def _effects(node: ast.AST) -> Iterator[ast.Call]:
    for call in (each for each in ast.walk(node) if isinstance(each, ast.Call)):
        if (getattr(call.func, "attr", "") or getattr(call.func, "id", "")) not in PURE:
            yield call


def _before_exits(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """Yield the conditions that lead out of a loop, or the whole statement if that is unclear."""
    for statement in body:
        jumps = (isinstance(node, EXITS | ast.Continue) for node in ast.walk(statement))
        if isinstance(statement, ast.If) and any(jumps):
            yield statement.test
            branches = [*statement.body, *statement.orelse]
            yield from _before_exits([each for each in branches if not isinstance(each, EXITS)])
        elif any(isinstance(node, EXITS) for node in ast.walk(statement)):
            yield statement
