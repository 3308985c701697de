"""Edits of what a statement does with its value, and of where it stands."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from gamelabs.explain.edits import kinds
from gamelabs.explain.edits.edit import Clues, Edit, EditableCode, altered, replacing
from gamelabs.explain.evidence.functions import IN_PLACE, Loop, called_name
from gamelabs.program.source import names_in

Ending = ast.Return | ast.Raise | ast.Break | ast.Continue


def edits(piece: EditableCode, clues: Clues) -> Iterator[Edit]:
    for node in [piece.tree, *piece.nodes]:
        if isinstance(node, ast.stmt):
            yield from _other_effects(piece, node, clues)
            yield from _other_flow(piece, node)
            yield from _moved_out(piece, node)
            yield from _updates(piece, node)
        for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
            for before, after in pairwise(block if isinstance(block, list) else []):
                yield from _neighbours(before, after)


def _other_effects(piece: EditableCode, node: ast.stmt, clues: Clues) -> Iterator[Edit]:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])) if piece.is_in_function(node):
            odds = 20 if clues.got is None and not clues.raised else 5
            yield replacing(kinds.NOT_RETURNED, odds, node, ast.Return(value))
        case ast.Expr(value) if not isinstance(value, ast.Name) or value.id not in clues.defined:
            if called_name(value) not in (*IN_PLACE, "print"):
                yield replacing(kinds.NOT_RETURNED, 12, node, ast.Return(value))
                yield from _kept(node, value)
        case ast.Assign([ast.Name() | ast.Attribute() | ast.Subscript() as target], value):
            odds = 6 if isinstance(value, ast.Constant | ast.UnaryOp | ast.List | ast.Tuple) else 2
            if isinstance(value, ast.Constant) and repr(value.value) == "1":
                odds = 20 if piece.loop(node) else 12
            if not _is_first_setting(piece, target):
                yield replacing(kinds.UPDATE, odds, node, ast.AugAssign(target, ast.Add(), value))
        case ast.AugAssign(target, _, value):
            yield replacing(kinds.UPDATE, 2, node, _assignment(node, target, value))


def _is_first_setting(piece: EditableCode, target: ast.expr) -> bool:
    """Whether this is the first mention of a plain variable, so that `+=` cannot work on it."""
    for node in piece.nodes:
        names = getattr(node, "names", None) or [getattr(node, "id", getattr(node, "arg", ""))]
        if isinstance(target, ast.Name) and target.id in names:
            return node is target
    return False


def _assignment(place: ast.stmt, target: ast.expr, value: ast.expr) -> ast.Assign:
    return ast.copy_location(ast.Assign([target], value), place)


def _kept(node: ast.stmt, value: ast.expr) -> Iterator[Edit]:
    """Yield edits that would keep the value of an expression statement."""
    match value:
        case ast.Compare(target, [ast.Eq()], [other]):
            yield replacing(kinds.ONLY_COMPARES, 8, node, _assignment(node, target, other))
        case ast.BinOp(target) | ast.Call(ast.Attribute(target)) | ast.Call(args=[target, *_]):
            yield replacing(kinds.NOT_KEPT, 8, node, _assignment(node, target, value))


def _other_flow(piece: EditableCode, node: ast.stmt) -> Iterator[Edit]:
    loop = piece.loop(node)
    match node:
        case ast.Assign() | ast.AugAssign() | ast.Expr():
            yield replacing(kinds.NEEDLESS, 1.2, node, [])
            if loop and isinstance(piece.parent(node), ast.If) and node is piece.block(node)[-1]:
                yield replacing(kinds.LOOP_EXIT, 1.2, node, [node, ast.Break()])
        case ast.If(body=body, orelse=[ast.If() as second]) if not isinstance(body[-1], Ending):
            yield Edit(kinds.BRANCHES, 2, second, {node: [altered(node, orelse=[]), second]})


def _updates(piece: EditableCode, node: ast.stmt) -> Iterator[Edit]:
    """Yield edits that update what a loop compares with, as in `if x < least: least = x`."""
    match node:
        case ast.If(ast.Compare(left, [ast.Lt() | ast.Gt() | ast.LtE() | ast.GtE()], [right])):
            loop, last = piece.loop(node), node.body[-1]
            for kept, new in ((left, right), (right, left)):
                name = getattr(kept, "id", "")
                if loop and name and name not in names_in([loop], ast.Store):
                    changes = {last: [last, _assignment(node, kept, new)]}
                    yield Edit(kinds.NOT_UPDATED, 12, node, changes, meant=name)


def _moved_out(piece: EditableCode, node: ast.stmt) -> Iterator[Edit]:
    """Yield edits that move a statement out of its block or out of its loop."""
    parent, field = piece.places[node]
    if not isinstance(parent, Loop | ast.If | ast.With) or _is_elif(node, parent):
        return
    block, loop = piece.block(node), piece.loop(node)
    answers = loop and isinstance(block[-1], ast.Return | ast.Raise)
    if loop and answers and node is block[0] and field == "orelse" and parent is loop.body[-1]:
        changes: dict[Any, Any] = {each: [] for each in block}
        yield Edit(kinds.TOO_EARLY, 12, block[-1], changes | {loop: [loop, *block]})
    if len(block) > 1 and node is block[-1] and not isinstance(node, ast.Break | ast.Continue):
        slip = kinds.TOO_EARLY if answers and parent is loop else kinds.INSIDE
        outer = _whole_chain(piece, parent)
        yield Edit(slip, 10 if answers else 5, node, {node: [], outer: [outer, node]})
        if loop and loop is not parent and outer is loop.body[-1]:
            yield Edit(kinds.INSIDE, 3, node, {node: [], loop: [loop, node]})
    if loop and isinstance(node, ast.Assign) and len(block) > 1:
        odds = 6 if isinstance(node.value, ast.Constant | ast.List | ast.Tuple) else 1.5
        yield Edit(kinds.EACH_PASS, odds, node, {node: [], loop: [node, loop]})


def _is_elif(node: ast.AST, parent: ast.AST) -> bool:
    return isinstance(node, ast.If) and isinstance(parent, ast.If) and parent.orelse == [node]


def _whole_chain(piece: EditableCode, node: Any) -> Any:
    """Return the first `if` of the chain that an `elif` belongs to, or else the node itself."""
    while _is_elif(node, piece.parent(node)):
        node = piece.parent(node)
    return node


def _neighbours(before: ast.stmt, after: ast.stmt) -> Iterator[Edit]:
    """Yield edits of two adjacent statements: move one into the other, chain them or swap them."""
    inner: Any = before
    while isinstance(inner, Loop | ast.If | ast.With):
        last = (getattr(inner, "orelse", None) or inner.body)[-1]
        if not isinstance(last, Ending) and not _is_elif(last, inner):
            yield Edit(kinds.OUTSIDE, 4, after, {after: [], last: [last, after]})
        inner = last
    if isinstance(before, ast.Assign) and isinstance(after, Loop):
        yield Edit(kinds.ONCE, 2, before, {before: [], after.body[0]: [before, after.body[0]]})
    match before, after:
        case ast.If(body=[*_, last], orelse=[]), ast.If() if not isinstance(last, Ending):
            chained = altered(before, orelse=[after])
            yield Edit(kinds.BRANCHES, 3, after, {after: [], before: chained})
    if not isinstance(after, Ending | ast.Global | ast.Nonlocal):
        yield Edit(kinds.STEP_ORDER, 1.5, before, {after: [], before: [after, before]})
