"""Finds the part of a statement that a TypeError or an AttributeError is about."""

import ast
from collections.abc import Iterable

from gamelabs.explain.evidence.raise_site import RaiseSite


def operands_of(node: ast.AST) -> list[ast.expr]:
    """Return an operation's operands. For a call, they are the function and its positional args."""
    match node:
        case ast.Call(func=function, args=args):
            return [function, *args]
        case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.Subscript() | ast.Attribute():
            return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return []


def indexes_in(nodes: Iterable[ast.AST]) -> list[ast.expr]:
    """Return the expressions that these nodes use as an index or as a part of a slice."""
    found = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    ends = ([s.lower, s.upper, s.step] if isinstance(s, ast.Slice) else [s] for s in found)
    return [each for some in ends for each in some if each]


def _iterated(site: RaiseSite) -> list[ast.expr]:
    """Return the expressions that the statement loops over, searches with `in` or unpacks."""
    found = [site.statement.iter] if isinstance(site.statement, ast.For) else []
    match site.statement:
        case ast.Assign(targets=[ast.Tuple() | ast.List()], value=value):
            found.append(value)
        case ast.AugAssign(op=ast.Add(), value=value):
            found.append(value)
    for node in site.nodes:
        found += [each.iter for each in getattr(node, "generators", ())]
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
            found.append(node.comparators[0])
    return found


def misused(site: RaiseSite, kind: str) -> list[ast.expr]:
    """Return the expressions that may be the value of type `kind` that the error complains of."""
    if found := site.says(r"AttributeError: .* has no attribute '(\w+)'"):
        used = [n.value for n in site.nodes if isinstance(n, ast.Attribute) and n.attr == found[1]]
    elif site.says(r".* is not (subscriptable)|.* item (assignment|deletion)"):
        used = [node.value for node in site.nodes if isinstance(node, ast.Subscript)]
    elif site.says(r".* is not callable"):
        used = [node.func for node in site.nodes if isinstance(node, ast.Call)]
    else:
        failing = [node for node in site.nodes if not site.evaluate(node).kind]
        calls = [node for node in failing if isinstance(node, ast.Call)]
        used = _iterated(site) if "iterable" in site.error else []
        used += [arg for call in calls if not _is_students(site, call) for arg in call.args]
        operations = [n for n in failing if isinstance(n, ast.BinOp | ast.UnaryOp | ast.Compare)]
        if site.says(r".*(operand|not supported between|concatenate|multiply)"):
            used = [each for node in operations for each in operands_of(node)]
        elif site.says(r".* indices must be"):
            used = indexes_in(failing)
    if sure := site.of_kind(kind, used):
        return [sure.node]
    return [node for node in used if not site.evaluate(node).kind]


def _is_students(site: RaiseSite, call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and call.func.id in site.source.definitions


def names_kind(site: RaiseSite, *kinds: str) -> bool:
    """Whether the error is a TypeError or an AttributeError that names one of these types."""
    quoted = "|".join(kinds)
    return bool(site.says(rf"""(Type|Attribute)Error: .*(['"]|not |non-iterable )({quoted})\b"""))
