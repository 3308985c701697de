"""Edits of comparisons and other conditions."""

import ast
from collections.abc import Iterator
from typing import Any

from gamelabs.explain import mistakes
from gamelabs.explain.edits import kinds
from gamelabs.explain.edits.edit import Clues, Edit, EditableCode, altered, call, replacing

# For each comparison, what else may have been meant, and the odds of that.
MEANT: dict[type, dict[type, float]] = {
    ast.Lt: {ast.LtE: 10, ast.Gt: 7, ast.GtE: 2, ast.Eq: 2, ast.NotEq: 1},
    ast.Gt: {ast.GtE: 10, ast.Lt: 7, ast.LtE: 2, ast.Eq: 2, ast.NotEq: 2},
    ast.LtE: {ast.Lt: 10, ast.GtE: 7, ast.Eq: 7, ast.Gt: 2},
    ast.GtE: {ast.Gt: 10, ast.LtE: 7, ast.Eq: 7, ast.Lt: 2},
    ast.Eq: {ast.NotEq: 6, ast.LtE: 3, ast.GtE: 3, ast.In: 1, ast.Lt: 1, ast.Gt: 1},
    ast.NotEq: {ast.Eq: 8, ast.Lt: 1, ast.Gt: 1, ast.NotIn: 1},
    ast.In: {ast.NotIn: 8, ast.Eq: 5},
    ast.NotIn: {ast.In: 6, ast.NotEq: 3},
    ast.Is: {ast.IsNot: 6},
    ast.IsNot: {ast.Is: 6},
}
BOUNDARIES = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})


def edits(piece: EditableCode, clues: Clues) -> Iterator[Edit]:
    for node in piece.nodes:
        if isinstance(node, ast.Compare):
            yield from _other_comparisons(node)
        yield from _other_logic(node, clues)
    # A student tends to repeat these mistakes, so one edit fixes every occurrence.
    for slip, odds, find in (
        (mistakes.IS_FOR_EQUALS, 50, _is_as_equals),
        (kinds.KIND_OF_EMPTY, 9, _empty_by_length),
    ):
        if changes := {old: new for node in piece.nodes for old, new in find(node)}:
            yield Edit(slip, odds, next(iter(changes)), changes)


def _other_comparisons(node: ast.Compare) -> Iterator[Edit]:
    for at, written in enumerate(map(type, node.ops)):
        for meant, odds in MEANT[written].items():
            slip = kinds.EQUAL_CASE if {written, meant} in BOUNDARIES else kinds.COMPARISON
            operators = [*node.ops[:at], meant(), *node.ops[at + 1 :]]
            yield replacing(slip, odds, node, altered(node, ops=operators))


def _other_logic(node: ast.AST, clues: Clues) -> Iterator[Edit]:
    match node:
        case ast.BoolOp(op=written, values=values):
            meant = ast.Or() if isinstance(written, ast.And) else ast.And()
            yield replacing(kinds.AND_OR, 11, node, ast.BoolOp(meant, values))
            if clues.raised:
                turned = ast.BoolOp(written, [*values[1:], values[0]])
                yield replacing(kinds.TEST_ORDER, 4, node, turned)
            yield from (edit for value in values for edit in _negated(value))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield replacing(kinds.OPPOSITE, 6, node, operand)
        case ast.If(test=test) | ast.While(test=test) | ast.IfExp(test=test):
            yield from _negated(test)
        case ast.Return(value=ast.expr() as value) if [*map(type, clues.expected)] == [bool]:
            yield from _negated(value)
        case ast.Constant(value=True | False as value):
            yield replacing(kinds.TRUTH, 8, node, ast.Constant(not value))


def _negated(test: ast.expr) -> Iterator[Edit]:
    """Yield an edit that puts `not` before a condition, unless another edit inverts it already."""
    is_single = isinstance(test, ast.Compare) and len(test.ops) == 1
    if not is_single and not isinstance(test, ast.UnaryOp | ast.Constant):
        yield replacing(kinds.OPPOSITE, 6, test, ast.UnaryOp(ast.Not(), test))


def _is_as_equals(node: ast.AST) -> Iterator[tuple[Any, Any]]:
    """Yield (old, new) to turn `is` into `==`, except before None, True or False."""
    match node:
        case ast.Compare(comparators=[ast.Constant(value=None | True | False)]):
            pass
        case ast.Compare(ops=[ast.Is() | ast.IsNot() as op]):
            yield node, altered(node, ops=[ast.Eq() if isinstance(op, ast.Is) else ast.NotEq()])


def _empty_by_length(node: ast.AST) -> Iterator[tuple[Any, Any]]:
    """Yield (old, new) to turn a test such as `x == []` into `len(x) == 0`."""
    match node:
        case ast.Compare(
            left=left,
            ops=[ast.Eq() | ast.NotEq()],
            comparators=[ast.List(elts=[]) | ast.Tuple(elts=[]) | ast.Constant(value="")],
        ):
            yield node, altered(node, left=call("len", left), comparators=[ast.Constant(0)])
