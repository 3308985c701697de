"""Evaluates a student's expression again, from snapshots of their variables.

This runs in the grader. So it does only Python's own operations, on small plain data, and the
expression is never compiled. Whatever would need more has the value `UNKNOWN`.
"""

import ast
import builtins
import operator
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from types import BuiltinFunctionType, FunctionType
from typing import Any

from gamelabs.wire.messages import Wire
from gamelabs.wire.plain import ATOMS
from gamelabs.wire.snapshot import Snapshot, decode_snapshot

UNKNOWN: Any = object()

MOST_PARTS = 300  # The size limit for a value that is compared, copied or shown.
MOST_CHARACTERS = 3000
MOST_BITS = 1000
LARGEST_FACTOR = 1000

LITERALS = {*ATOMS, list, tuple, set, dict}
COLLECTIONS = {list, tuple, set, frozenset, dict, range, deque}
ROUTINES = {FunctionType, BuiltinFunctionType}
SIZED = {kind.__name__: kind for kind in (str, *COLLECTIONS)}
FUNCTIONS = (abs, bool, float, int, len, list, max, min, range, set, sorted, str, sum, tuple, type)
METHODS = {
    *("count", "find", "get", "index", "join", "lower", "split", "strip", "upper"),
    *("startswith", "endswith", "isalpha", "isdigit", "islower", "isupper"),
}
CHANGING_METHODS = {"add", "append", "extend", "insert", "pop", "popleft", "remove", "sort"}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Mod: operator.mod,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Pow: operator.pow,
    ast.USub: operator.neg, ast.Not: operator.not_, ast.Eq: operator.eq, ast.NotEq: operator.ne,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items, ast.NotIn: lambda item, items: item not in items,
}  # fmt: skip

# Restored values. A name may be dotted, as "self.cards" is, or a call whose result is known.
Variables = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Opaque:
    """A value that cannot be built again here: a student's object, or a very long list."""

    snapshot: Snapshot


class CannotEvaluate(Exception):
    """The value cannot be had without running student code."""


# ---- Values ----


def restore_all(snapshots: Mapping[str, Wire]) -> dict[str, Any]:
    return {name: restore(decode_snapshot(wire)) for name, wire in snapshots.items()}


def restore(snapshot: Any) -> Any:
    """Return a copy of the value in a snapshot. Any function becomes one that does nothing."""
    if type(snapshot) is not Snapshot:
        return snapshot
    if snapshot.kind == "builtin_function_or_method":
        return print
    if snapshot.kind in ("function", "method"):
        return lambda: None
    kind, items = SIZED.get(snapshot.kind, str), [*map(restore, snapshot.items)]
    with suppress(TypeError, ValueError):  # The student's process may have sent anything.
        if kind is range:
            return range(*items)
        if kind is dict and len(items) == snapshot.size:
            return dict(zip(map(restore, snapshot.keys), items, strict=True))
        if kind is not str and len(items) == snapshot.size:
            return kind(items)
    return Opaque(snapshot)


def kind_of(value: Any) -> str:
    """Return the name of a value's type, or "" if that is not known."""
    if value is UNKNOWN:
        return ""
    if type(value) is Opaque:
        return value.snapshot.kind[:100]
    return "function" if type(value) in ROUTINES else type(value).__name__


def size_of(value: Any) -> int | None:
    """Return the length of a string or of one of Python's own collections."""
    if kind_of(value) not in SIZED:
        return None
    if type(value) is Opaque:
        return value.snapshot.size
    return len(value[: 10**9] if type(value) is range else value)


def as_literal(value: Any) -> Any:
    """Return a value if it is small and could be written out in full, and otherwise `UNKNOWN`."""
    return value if _is_made_of(value, LITERALS) else UNKNOWN


def _is_made_of(value: Any, kinds: Collection[type]) -> bool:
    parts = [*islice(_parts(value), MOST_PARTS + 1)]
    characters = sum(len(part) for part in parts if type(part) is str)
    bits = max((part.bit_length() for part in parts if type(part) is int), default=0)
    is_small = len(parts) <= MOST_PARTS and characters <= MOST_CHARACTERS and bits <= MOST_BITS
    return is_small and all(type(part) in kinds for part in parts)


def _parts(value: Any) -> Iterator[Any]:
    waiting = [value]
    while waiting:
        yield (value := waiting.pop())
        if type(value) in COLLECTIONS:
            waiting += islice(value, MOST_PARTS)
        if type(value) is dict:
            waiting += islice(value.values(), MOST_PARTS)


# ---- Expressions ----


def evaluate(node: ast.expr, variables: Variables) -> tuple[Any, str]:
    """Return an expression's value, or else `UNKNOWN` and any error that its last step raises."""
    try:
        return _evaluate(node, variables), ""
    except (CannotEvaluate, RecursionError):
        return UNKNOWN, ""
    except Exception as error:
        return UNKNOWN, f"{type(error).__name__}: {error}"


def _evaluate(node: ast.expr, variables: Variables) -> Any:
    def part(inner: ast.expr | None) -> Any:
        value = evaluate(inner, variables)[0] if inner else None
        if value is UNKNOWN:
            raise CannotEvaluate
        return value

    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            is_builtin = name in vars(builtins) and not name.startswith("_")
            return variables.get(name, vars(builtins)[name] if is_builtin else UNKNOWN)
        case ast.Tuple(elts=items):
            return tuple(map(part, items))
        case ast.List(elts=items):
            return list(map(part, items))
        case ast.Attribute() | ast.Call() if (written := ast.unparse(node)) in variables:
            return variables[written]
        case ast.Attribute(value=owner, attr=name):
            return _attribute(part(owner), name)
        case ast.Subscript(value=owner, slice=ast.Slice(lower=start, upper=stop, step=step)):
            return _item(part(owner), slice(*_plain(part(start), part(stop), part(step))))
        case ast.Subscript(value=owner, slice=index):
            return _item(part(owner), *_plain(part(index)))
        case ast.UnaryOp(op=op, operand=operand):
            return _operate(op, part(operand))
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return _operate(op, part(left), part(right))
        case ast.Compare(left, operators, others):
            pairs = zip(operators, [left, *others], others, strict=False)
            return all(_operate(op, part(one), part(other)) for op, one, other in pairs)
        case ast.BoolOp(op, values):
            for each in values:
                if bool(*_plain(value := part(each))) == isinstance(op, ast.Or):
                    break
            return value
        case ast.Call(func=ast.Attribute(value=owner, attr=name), args=args, keywords=[]):
            return _call_method(part(owner), name, [*map(part, args)])
        case ast.Call(func=function, args=args, keywords=[]):
            return _call(part(function), [*map(part, args)])
    raise CannotEvaluate


def _attribute(owner: Any, name: str) -> Any:
    if type(owner) is Opaque and name in owner.snapshot.names:
        return restore(owner.snapshot.items[owner.snapshot.names.index(name)])
    if type(owner) in ATOMS | COLLECTIONS and hasattr(owner, name) and not name.startswith("_"):
        return getattr(owner, name)
    raise CannotEvaluate


def _item(owner: Any, index: Any) -> Any:
    return (owner if type(owner) in (list, tuple, str) else _plain(owner)[0])[index]


def _operate(op: ast.AST, *operands: Any) -> Any:
    is_large = any(type(each) is int and each > LARGEST_FACTOR for each in operands)
    is_format = isinstance(op, ast.Mod) and type(operands[0]) is str and "%" in operands[0]
    if type(op) not in OPERATORS or is_format or (isinstance(op, ast.Mult | ast.Pow) and is_large):
        raise CannotEvaluate  # A format, a product or a power could fill the memory.
    return OPERATORS[type(op)](*_plain(*operands))


def _call(function: Any, args: list[Any]) -> Any:
    if function is type and len(args) != 1:
        raise CannotEvaluate  # It would make a class.
    if function in (list, tuple, str) and set in map(type, args):
        raise CannotEvaluate  # A set has another order in each process.
    if function is len and len(args) == 1 and (size := size_of(args[0])) is not None:
        return size
    # Calling a value that is not a function raises, just as it did for the student.
    if type(function) in ATOMS | COLLECTIONS or any(function is each for each in FUNCTIONS):
        return function(*_plain(*args))
    raise CannotEvaluate


def _call_method(owner: Any, name: str, args: list[Any]) -> Any:
    if type(owner) in ATOMS | COLLECTIONS and hasattr(owner, name):
        if name in METHODS and set not in map(type, args):
            return getattr(_plain(owner)[0], name)(*_plain(*args))
        if name in CHANGING_METHODS:  # On a copy, to see whether it raises.
            getattr(_plain(owner)[0].copy(), name)(*_plain(*args))
    raise CannotEvaluate


def _plain(*values: Any) -> tuple[Any, ...]:
    """Return the values, if operations on them are cheap, and act as they did for the student."""
    if all(_is_made_of(value, ATOMS | COLLECTIONS | ROUTINES) for value in values):
        return values
    raise CannotEvaluate
