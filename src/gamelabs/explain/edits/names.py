"""Edits of which variable or function is used, and of how it is used."""

import ast
import difflib
from collections.abc import Iterator
from typing import Any

from gamelabs.explain.edits import kinds
from gamelabs.explain.edits.edit import Clues, Edit, EditableCode, altered, call, replacing

ALIKE = (
    ("min", "max"), ("any", "all"), ("append", "extend"), ("randint", "randrange"),
    ("upper", "lower"), ("pop", "remove"), ("index", "count"), ("keys", "values", "items"),
    ("int", "float", "round"), ("len", "sum"), ("floor", "ceil"), ("choice", "choices"),
    ("startswith", "endswith"), ("append", "add"),
)  # fmt: skip
CONVERSIONS = ("len", "int", "str", "list", "set")
MOST_CONSTANTS = 8


def edits(piece: EditableCode, clues: Clues) -> Iterator[Edit]:
    for node in piece.nodes:
        is_called = piece.places[node][1] == "func"
        if isinstance(node, ast.Call):
            yield from _other_calls(node, clues)
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            yield replacing(kinds.PART, 1, node, node.value)
        elif isinstance(node, ast.Name | ast.Attribute) and is_called:
            yield from _other_functions(piece, node, clues)
        elif isinstance(node, ast.Name):
            yield from _other_variables(piece, node, clues)
            yield from _other_targets(piece, node, clues)
        if isinstance(node, ast.Name | ast.Attribute | ast.Call) and not is_called:
            yield from _other_uses(piece, node, clues)
        if isinstance(node, ast.Compare):
            yield from _items_compared(node)


def _other_variables(piece: EditableCode, node: ast.Name, clues: Clues) -> Iterator[Edit]:
    variables, name = piece.variables(node), node.id
    is_unknown = name not in variables and name not in clues.defined
    if name in clues.constants and name not in variables:
        variables += clues.constants[:MOST_CONSTANTS]
    elif not (is_unknown or name in variables):
        return
    is_set = isinstance(node.ctx, ast.Store)
    uses = [each for each in piece.nodes if isinstance(each, ast.Name) and each.id == name]
    is_repeated = not is_set and sum(each.lineno == node.lineno for each in uses) > 1
    for other in (each for each in variables if each != name):
        likeness = difflib.SequenceMatcher(None, name, other).quick_ratio() ** 2
        is_stray = is_unknown or (is_set and not piece.reads[name])
        odds = (1.0 if is_set else 2.0) * (3 + 20 * likeness if is_stray else 1 + likeness)
        odds *= (1 if piece.reads[other] else 3) * (2 if is_repeated else 1)
        changes = {each: altered(each, id=other) for each in (uses if is_unknown else [node])}
        if node is uses[0] or not is_unknown:
            yield Edit(kinds.VARIABLE, odds, node, changes)


def _other_targets(piece: EditableCode, node: ast.Name, clues: Clues) -> Iterator[Edit]:
    """Yield edits that assign to another name here: one that is read but never set."""
    if isinstance(node.ctx, ast.Store):
        for name, reads in piece.reads.items():
            if name not in clues.defined and name not in piece.binds:
                # Of two spellings, the rarer is the mistake.
                odds = 500 if reads > 1 and not piece.reads[node.id] else 20
                yield replacing(kinds.MISNAMED, odds, node, altered(node, id=name))


def _other_functions(
    piece: EditableCode, node: ast.Name | ast.Attribute, clues: Clues
) -> Iterator[Edit]:
    field, name = ("id", node.id) if isinstance(node, ast.Name) else ("attr", node.attr)
    others = {other: 4.0 for alike in ALIKE if name in alike for other in alike}
    if name in clues.functions:
        others |= dict.fromkeys(difflib.get_close_matches(name, clues.functions, 3, 0.4), 3)
    for other, odds in others.items():
        if other != name:
            yield replacing(kinds.FUNCTION, odds, node, altered(node, **{field: other}))
    if (
        clues.expected_error
        and isinstance(piece.statement(node), ast.Raise)
        and name.endswith("Error")
    ):
        yield replacing(kinds.EXCEPTION, 9, node, ast.Name(clues.expected_error))


def _other_calls(node: ast.Call, clues: Clues) -> Iterator[Edit]:
    match node:
        case ast.Call(ast.Name("sorted") | ast.Attribute(attr="sort"), keywords=keywords):
            if all(keyword.arg != "reverse" for keyword in keywords):
                turned = [*keywords, ast.keyword("reverse", ast.Constant(True))]
                yield replacing(kinds.DIRECTION, 6, node, altered(node, keywords=turned))
        case ast.Call(ast.Attribute(attr="pop"), args):
            other = [] if args else [ast.Constant(0)]
            yield replacing(kinds.POSITION, 3, node, altered(node, args=other))
        case ast.Call(ast.Name(name), [inner], []) if name in CONVERSIONS:
            yield replacing(kinds.CONVERSION, 1.5, node, inner)
        case ast.Call(ast.Name(name) as function, [], []) if name not in clues.defined:
            yield replacing(kinds.CALLED, 3, node, function)


def _other_uses(piece: EditableCode, node: Any, clues: Clues) -> Iterator[Edit]:
    parent, field = piece.places[node]
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return
    is_attribute = isinstance(node, ast.Attribute) and not isinstance(parent, ast.Attribute)
    if is_attribute or getattr(node, "id", "") in (
        *clues.functions,
        "input",
        "print",
        "list",
        "set",
    ):
        yield replacing(kinds.NOT_CALLED, 6 if is_attribute else 15, node, ast.Call(node, [], []))
    if field == "iter":
        yield replacing(kinds.NO_COPY, 2, node, call("list", node))
        yield replacing(kinds.CONVERSION, 1, node, call("range", call("len", node)))
    elif isinstance(parent, ast.Assign) and not isinstance(node, ast.Call):
        yield replacing(
            kinds.NO_COPY, 30 if clues.changed_argument else 4, node, call("list", node)
        )
    if not isinstance(parent, ast.Attribute | ast.Expr | ast.Subscript | ast.FormattedValue):
        for name, odds in _conversions(parent, field, clues).items():
            if name != getattr(getattr(node, "func", None), "id", ""):
                yield replacing(kinds.CONVERSION, odds, node, call(name, node))


def _conversions(parent: ast.AST, field: str, clues: Clues) -> dict[str, float]:
    """Return the conversions to try on a value, such as `int` or `len`, each with its odds.

    A value of the wrong type usually either raises or is returned.
    """
    if isinstance(parent, ast.Return) and not clues.raised:
        expected_kinds = [
            type(expected).__name__
            for expected in clues.expected
            if type(expected) is not type(clues.got)
        ]
        return (
            dict.fromkeys([*expected_kinds, "len"], 12) if expected_kinds else {"int": 2, "list": 2}
        )
    if clues.raised:
        return dict.fromkeys(CONVERSIONS, 1.5) | {"len": 3}
    return dict.fromkeys(CONVERSIONS[:3], 0.7) if isinstance(parent, ast.Compare) else {}


def _items_compared(node: ast.Compare) -> Iterator[Edit]:
    """Yield edits that compare item 0 or 1 of either side, or of both, in place of the whole."""
    sides = [s for s in (node.left, *node.comparators) if isinstance(s, ast.Name | ast.Subscript)]
    for index in (0, 1):
        items = {side: ast.Subscript(side, ast.Constant(index)) for side in sides}
        yield from (replacing(kinds.PART, 1, side, item) for side, item in items.items())
        if len(items) == 2:
            yield Edit(kinds.PART, 1, node, items)
