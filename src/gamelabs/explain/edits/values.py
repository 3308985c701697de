"""Edits of numbers, arithmetic, text and the order of values."""

import ast
import difflib
import re
from collections.abc import Iterator
from typing import Any

from gamelabs.explain.edits import kinds
from gamelabs.explain.edits.edit import Clues, Edit, EditableCode, altered, replacing

# For each operator, what else may have been meant, and the odds of that.
MEANT: dict[type, dict[type, float]] = {
    ast.Add: {ast.Sub: 6, ast.Mult: 1},
    ast.Sub: {ast.Add: 7},
    ast.Mult: {ast.Add: 6, ast.Div: 2, ast.Pow: 1},
    ast.Div: {ast.FloorDiv: 9, ast.Mult: 2, ast.Mod: 1},
    ast.FloorDiv: {ast.Div: 6, ast.Mod: 6},
    ast.Mod: {ast.FloorDiv: 6},
    ast.BitXor: {ast.Pow: 9},
}
ORDERED = (ast.Sub, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
MOST_TEXT = 300  # Longer strings take too long to compare.


def edits(piece: EditableCode, clues: Clues) -> Iterator[Edit]:
    for node in piece.nodes:
        yield from _other_arithmetic(node)
        yield from _other_order(node)
        yield from _one_more_or_less(node)
        match node:
            case ast.Constant(value=int(number)) if type(number) is int:
                yield from _other_numbers(piece, node, number)
            case ast.Constant(value=str(text)) if len(text) <= MOST_TEXT:
                yield from _other_texts(node, text, clues)
            case ast.Return(value=ast.Constant() | ast.List(elts=[]) | ast.Tuple(elts=[]) | None):
                for expected in clues.expected:
                    yield replacing(kinds.CONSTANT, 4, node, ast.Return(ast.Constant(expected)))
            case ast.Subscript(items, index, ast.Load()) if not isinstance(index, ast.Slice):
                for part in (ast.Slice(index), ast.Slice(None, index)):
                    odds = 3 if clues.raised else 1
                    yield replacing(kinds.SLICE, odds, node, ast.Subscript(items, part))
            case ast.AugAssign(_, ast.Add(), item) | ast.BinOp(_, ast.Add(), item) if clues.raised:
                yield replacing(kinds.NO_LIST, 6, item, ast.List([item]))


def _other_arithmetic(node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for meant, odds in MEANT.get(type(node.op), {}).items():
            yield replacing(kinds.ARITHMETIC, odds, node, altered(node, op=meant()))
    match node:
        case ast.BinOp(a, outer, ast.BinOp(b, inner, c)):
            yield replacing(kinds.BRACKETS, 3, node, ast.BinOp(ast.BinOp(a, outer, b), inner, c))


def _other_order(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left, operator, right) if isinstance(operator, (*ORDERED, ast.Add)):
            odds = 5 if isinstance(operator, ORDERED) else 1
            if odds > 1 or not any(map(_is_number, (left, right))):
                yield replacing(kinds.ORDER, odds, node, ast.BinOp(right, operator, left))
        case ast.Call(func, [first, second, *rest]) if getattr(func, "id", "") != "print":
            odds = 6 if type(first) is type(second) else 2
            yield replacing(kinds.ORDER, odds, node, altered(node, args=[second, first, *rest]))
        case ast.Assign(targets=[ast.Name() as target], value=ast.Name() as value):
            yield replacing(kinds.ORDER, 4, node, altered(node, targets=[value], value=target))


def _is_number(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int | float)


def _one_more_or_less(node: ast.AST) -> Iterator[Edit]:
    counts: list[tuple[Any, float]] = []
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(value=1)):
            yield replacing(kinds.OFF_BY_ONE, 8, node, left)
        case ast.UnaryOp(ast.USub(), ast.Constant(value=1)):
            yield replacing(kinds.OFF_BY_ONE, 7, node, _number(0))
        case ast.Call(ast.Name("range") | ast.Attribute(attr="randint" | "randrange"), args):
            counts = [(arg, 5) for arg in args[:2]]
        case ast.Slice(None, None, None):
            yield replacing(kinds.OFF_BY_ONE, 4, node, ast.Slice(None, _number(-1)))
        case ast.Slice(lower, upper):
            counts = [(lower, 4), (upper, 4)]
        case ast.Subscript(slice=index) if not isinstance(index, ast.Slice):
            counts = [(index, 4)]
        case ast.Return(value=value) | ast.Assign(value=value):
            counts = [(value, 2)]
        case ast.Compare(left, [ast.Eq() | ast.Lt() | ast.GtE()], [right]):
            counts = [(each, 2) for each in (left, right) if isinstance(each, ast.Call)]
    for count, odds in counts:
        if _may_be_a_count(count):
            for operator in (ast.Add(), ast.Sub()):
                changed = ast.BinOp(count, operator, ast.Constant(1))
                yield replacing(kinds.OFF_BY_ONE, odds, count, changed)


def _may_be_a_count(node: ast.AST) -> bool:
    """Whether adding or subtracting 1 is worth trying. `n + 2` is left to `_other_numbers`."""
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub(), right=ast.Constant()):
            return False
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name in ("len", "int", "index", "count", "randint", "randrange")
    return isinstance(node, ast.Name | ast.BinOp)


def _other_numbers(piece: EditableCode, node: ast.AST, number: int) -> Iterator[Edit]:
    slip = kinds.POSITION if piece.places[node][1] == "slice" else kinds.OFF_BY_ONE
    match piece.parent(node):
        case ast.Compare(ast.BinOp(op=ast.Mod()), [ast.Eq()]) if number == 0:
            return  # Another remainder mends `n % 5 == 0` only by chance.
    is_step = isinstance(piece.parent(node), ast.AugAssign)
    for other in (number - 1, number + 1):
        odds = {0: 1, 1: 15}.get(other, 3) if is_step else 5
        yield replacing(slip, odds, node, _number(other))


def _number(number: int) -> ast.expr:
    return ast.Constant(number) if number >= 0 else ast.UnaryOp(ast.USub(), ast.Constant(-number))


def _other_texts(node: ast.AST, text: str, clues: Clues) -> Iterator[Edit]:
    others = [each for each in clues.texts if each != text and len(each) <= MOST_TEXT]
    meant = dict.fromkeys(difflib.get_close_matches(text, others, 2, 0.5), 1.5)
    meant |= dict.fromkeys(difflib.get_close_matches(text, others, 1, 0.75), 3.0)
    meant |= dict.fromkeys(_as_expected(text, clues), 9.0)
    for other, odds in meant.items():
        yield replacing(kinds.TEXT, odds, node, ast.Constant(other))


def _as_expected(text: str, clues: Clues) -> Iterator[str]:
    """Yield what `text`, a part of the returned string, must become to give the expected one."""
    got, expected = clues.got, next(iter(clues.expected), None)
    if text and type(got) is type(expected) is str and text in got and len(got) <= MOST_TEXT:
        before, _, after = map(re.escape, got.partition(text))
        if found := re.fullmatch(f"{before}(.*){after}", str(expected), re.DOTALL):
            yield found[1]
