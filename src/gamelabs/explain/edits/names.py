"""Edits of which variable or function is used, and of how it is used."""

import ast
import difflib
from collections.abc import Iterator
from typing import Any

from gamelabs.explain.edits import kinds
from gamelabs.explain.edits.edit import Clues, Edit, EditableCode, altered, call, replacing
from gamelabs.explain.evidence.functions import called_name
from gamelabs.program.source import names_in

ALIKE = (
    ("min", "max"), ("any", "all"), ("append", "extend"), ("randint", "randrange"),
    ("upper", "lower"), ("pop", "remove"), ("index", "count"), ("keys", "values", "items"),
    ("int", "float", "round"), ("len", "sum"), ("floor", "ceil"), ("choice", "choices"),
    ("startswith", "endswith"), ("append", "add"),
)  # fmt: skip
CONVERSIONS = ("len", "int", "str", "float", "list", "set")
MOST_CONSTANTS = 8


def edits(piece: EditableCode, clues: Clues) -> Iterator[Edit]:
    for node in piece.nodes:
        is_called = piece.places[node][1] == "func"
        if isinstance(node, ast.Call):
            yield from _other_calls(node)
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            yield replacing(kinds.PART, 1, node, node.value)
        elif isinstance(node, ast.Name | ast.Attribute) and is_called:
            yield from _other_functions(node, clues)
        elif isinstance(node, ast.Name):
            yield from _other_variables(piece, node, clues)
            yield from _other_targets(piece, node, clues)
        if isinstance(node, ast.Name | ast.Attribute | ast.Call) and not is_called:
            yield from _other_uses(piece, node, clues)
        if isinstance(node, ast.Compare):
            yield from _items_compared(node)
    yield from _meant_names(piece, clues)


def _meant_names(piece: EditableCode, clues: Clues) -> Iterator[Edit]:
    """Yield edits that replace the unknown name wherever it is: by another name, or by text."""
    name = clues.unknown
    attributes = [node for node in piece.nodes if name and getattr(node, "attr", "") == name]
    for other in difflib.get_close_matches(name, clues.attributes, 2) if attributes else ():
        changes = {node: altered(node, attr=other) for node in attributes}
        yield Edit(kinds.MISSPELT, 20, attributes[0], changes, meant=other)
    uses = [node for node in piece.nodes if isinstance(node, ast.Name) and node.id == name]
    if not uses or name in piece.binds:
        return
    variables = piece.variables(uses[0])
    near = difflib.get_close_matches(name, sorted(clues.defined | piece.binds), 2)
    near += [f"self.{name}"] if "self" in variables else []
    for other in dict.fromkeys([*near, *variables]):
        odds = (3 + 20 * _likeness(name, other)) * (2 if piece.reads[other] else 6)
        changes = {node: altered(node, id=other) for node in uses}
        yield Edit(kinds.MISSPELT, odds, uses[0], changes, meant=other)
    if name in (*clues.texts, *clues.expected):
        known = clues.defined | piece.binds
        words = [n for n in piece.nodes if isinstance(n, ast.Name) and n.id not in known]
        yield Edit(kinds.UNQUOTED, 99, uses[0], {n: ast.Constant(n.id) for n in words}, meant=name)


def _likeness(name: str, other: str) -> float:
    return difflib.SequenceMatcher(None, name, other).quick_ratio() ** 2


def _other_variables(piece: EditableCode, node: ast.Name, clues: Clues) -> Iterator[Edit]:
    variables, name = piece.variables(node), node.id
    if name in clues.constants and name not in variables:
        variables += clues.constants[:MOST_CONSTANTS]
    elif name not in variables:
        return
    is_set = isinstance(node.ctx, ast.Store)
    uses = [each for each in piece.nodes if isinstance(each, ast.Name) and each.id == name]
    is_update = is_set and isinstance(piece.parent(node), ast.AugAssign)
    is_repeated = not is_set and sum(each.lineno == node.lineno for each in uses) > 1
    for other in (each for each in variables if each != name):
        likeness, is_stray = _likeness(name, other), is_set and not piece.reads[name]
        odds = (1.0 if is_set else 2.0) * (3 + 20 * likeness if is_stray else 1 + likeness)
        odds *= (1 if piece.reads[other] else 3) * (2 if is_repeated else 1)
        if is_update and [*names_in([piece.tree], ast.Store)].count(other) == 1:
            odds *= 8  # The other variable has a starting value, and is never updated.
        yield replacing(kinds.VARIABLE, odds, node, altered(node, id=other))


def _other_targets(piece: EditableCode, node: ast.Name, clues: Clues) -> Iterator[Edit]:
    """Yield edits that assign to another name here: one that is read but never set."""
    if isinstance(node.ctx, ast.Store):
        for name, reads in piece.reads.items():
            if name not in clues.defined and name not in piece.binds:
                # Of two spellings, the rarer is the mistake.
                odds = 500 if reads > 1 and not piece.reads[node.id] else 20
                yield replacing(kinds.MISNAMED, odds, node, altered(node, id=name))


def _other_functions(node: ast.Name | ast.Attribute, clues: Clues) -> Iterator[Edit]:
    field, name = ("id", node.id) if isinstance(node, ast.Name) else ("attr", node.attr)
    others = {other: 4.0 for alike in ALIKE if name in alike for other in alike}
    if name in clues.functions:
        others |= dict.fromkeys(difflib.get_close_matches(name, clues.functions, 3, 0.4), 3)
    for other, odds in others.items():
        if other != name:
            yield replacing(kinds.FUNCTION, odds, node, altered(node, **{field: other}))


def _other_calls(node: ast.Call) -> Iterator[Edit]:
    match node:
        case ast.Call(ast.Name("sorted") | ast.Attribute(attr="sort"), keywords=keywords):
            if all(keyword.arg != "reverse" for keyword in keywords):
                turned = [*keywords, ast.keyword("reverse", ast.Constant(True))]
                yield replacing(kinds.DIRECTION, 6, node, altered(node, keywords=turned))
        case ast.Call(ast.Name(name), [inner], []) if name in CONVERSIONS:
            yield replacing(kinds.CONVERSION, 1.5, node, inner)


def _other_uses(piece: EditableCode, node: Any, clues: Clues) -> Iterator[Edit]:
    parent, field = piece.places[node]
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return
    is_attribute = isinstance(node, ast.Attribute) and not isinstance(parent, ast.Attribute)
    if is_attribute or getattr(node, "id", "") in (*clues.functions, "input", "list", "set"):
        yield replacing(kinds.NOT_CALLED, 6 if is_attribute else 15, node, ast.Call(node, [], []))
    if called_name(node) == "input":
        for name in ("int", "float"):
            yield replacing(kinds.CONVERSION, 8, node, call(name, node))
    if field == "iter":
        yield replacing(kinds.CONVERSION, 1, node, call("range", call("len", node)))
    elif isinstance(parent, ast.Assign) and not isinstance(node, ast.Call):
        odds: float = 30 if clues.changed_argument else 4
        yield replacing(kinds.NO_COPY, odds, node, call("list", node))
    if not isinstance(parent, ast.Attribute | ast.Expr | ast.Subscript | ast.FormattedValue):
        for name, odds in _conversions(parent, clues).items():
            if name != called_name(node):
                yield replacing(kinds.CONVERSION, odds, node, call(name, node))


def _conversions(parent: ast.AST, clues: Clues) -> dict[str, float]:
    """Return the conversions to try on a value, such as `int` or `len`, each with its odds.

    A value of the wrong type usually either raises or is returned.
    """
    if isinstance(parent, ast.Return) and not clues.raised:
        wanted = {type(each).__name__ for each in clues.expected} - {type(clues.got).__name__}
        return dict.fromkeys([*wanted, "len"], 12) if wanted else {"int": 2, "list": 2}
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
            yield Edit(kinds.PARTS, 1, node, items)
