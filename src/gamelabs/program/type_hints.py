"""Finding type hints that raise an error. Before 3.14, Python evaluates them at each `def`."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gamelabs.program.names import Scope, bound_by
from gamelabs.program.source import Source
from gamelabs.text import shorten

ALWAYS_THERE = {*vars(builtins), "__file__", "__module__", "__qualname__"}
SIMPLE_TYPES = {"bool", "float", "int", "str"}
COLLECTIONS = {"dict", "list", "set", "tuple"}
OWN_TYPES = {*SIMPLE_TYPES, *COLLECTIONS, "None"}

Branch = ast.stmt | ast.ExceptHandler | ast.match_case
Hint = tuple[ast.expr, set[str]]  # With the names that the file may have defined by then.


class HintScope(NamedTuple):
    nodes: Sequence[ast.AST]
    at_first: set[str]  # The names that may be defined when it begins,
    in_the_end: set[str]  # and those that a function in it may find.
    is_function: bool


def broken_hints(source: Source) -> Iterator[tuple[int, str]]:
    """Yield the line of each hint that is sure to raise, and a description of it."""
    nodes = [*ast.walk(source.tree)]
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    if not imported.isdisjoint(["*", "annotations"]):
        return  # Any name may be there, or `from __future__` has put the hints off.
    # Such as the `error` of `except ValueError as error`, a type parameter, or a `global`.
    unusual = {getattr(n, "name", "") for n in nodes if not isinstance(n, Scope | ast.alias)}
    unusual.update(*(node.names for node in nodes if isinstance(node, ast.Global)))
    for hint, defined in _hints(source.tree, unusual):
        for part in _evaluated(hint):
            if isinstance(part, ast.Name) and not (part.id in defined or part.id in ALWAYS_THERE):
                yield part.lineno, f"a type hint that uses `{part.id}` where it is not defined"
            elif (name := _misused_type(part)) in OWN_TYPES and name not in defined:
                written = shorten(ast.get_source_segment(source.text, part) or "", 50)
                yield part.lineno, f"a type hint with a mistake in it, `{written}`,"


def _hints(tree: ast.Module, at_first: set[str]) -> Iterator[Hint]:
    """Yield each hint that Python evaluates, with the names that may be defined by then.

    A function's body is taken to run when all else is defined. The hints of its local variables are
    never evaluated.
    """
    blocks = [HintScope(tree.body, at_first, at_first | bound_by(tree), is_function=False)]
    for block in blocks:
        defined = block.at_first.copy()
        for node in block.nodes:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                parameters = [each for each in ast.walk(node.args) if isinstance(each, ast.arg)]
                hints = [*(each.annotation for each in parameters), node.returns]
                yield from ((hint, defined) for hint in hints if hint)
                own = {each.arg for each in parameters}.union(*map(bound_by, node.body))
                inside = block.in_the_end | own
                blocks.append(HintScope(node.body, inside, inside, is_function=True))
            elif isinstance(node, ast.AnnAssign) and not block.is_function:
                yield node.annotation, defined | bound_by(node)
            elif parts := [p for p in ast.iter_child_nodes(node) if isinstance(p, Branch)]:
                is_function = block.is_function and not isinstance(node, ast.ClassDef)
                before = defined if isinstance(node, ast.ClassDef) else defined | bound_by(node)
                blocks.append(HintScope(parts, before.copy(), block.in_the_end, is_function))
            defined |= bound_by(node)


def _evaluated(hint: ast.expr) -> list[ast.expr]:
    """Return the parts of a hint that are sure to be evaluated."""
    parts = [hint]
    for part in parts:
        match part:
            case ast.Attribute(value=first) | ast.BoolOp(values=[first, *_]):
                parts.append(first)
            case ast.Subscript(value=first, slice=second) | ast.BinOp(left=first, right=second):
                parts += [first, second]
            case ast.Tuple(elts=items) | ast.List(elts=items):
                parts += items
            case ast.Call(func=first, args=items):
                parts += [first, *items]
    return parts


def _misused_type(part: ast.expr) -> str:
    """Return the type's name in `list(str)`, `int[5]` or `"Card" | None`, or else "".

    Each of these raises an error if the name is Python's own type.
    """
    match part:
        case ast.Call(func=ast.Name(id=name), args=[ast.Name(id=item), *_]):
            return name if name in COLLECTIONS and item in SIMPLE_TYPES else ""
        case ast.Subscript(value=ast.Name(id=name)) if name in SIMPLE_TYPES:
            return name
        case ast.BinOp(ast.Constant(str()), ast.BitOr(), other) | ast.BinOp(
            other, ast.BitOr(), ast.Constant(str())
        ):
            is_none = isinstance(other, ast.Constant) and other.value is None
            return "None" if is_none else getattr(other, "id", "")
    return ""
