"""What the variables held when student code raised, kept in case a check then fails."""

import ast
import operator
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from inspect import getattr_static
from itertools import count, islice
from types import BuiltinFunctionType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from gamelabs.wire.messages import Inspect, RunError, Value

KEPT_PROBLEMS = 12  # A batch can have ten.
KEPT_FRAMES = 6
MOST_PARTS = 300  # Of a value that is compared, copied or written out.
MOST_CHARACTERS = 3000

ATOMS = {type(None), bool, int, float, str}
COLLECTIONS = {list, tuple, set, frozenset, dict, range, deque}
ROUTINES = {FunctionType, BuiltinFunctionType, MethodType}
FUNCTIONS = (abs, float, int, len, list, max, min, range, round, set, sorted, str, sum, tuple)
METHODS = {"count", "get", "index", "join", "lower", "split", "strip", "upper"}
CHANGING_METHODS = {"add", "append", "extend", "insert", "pop", "popleft", "remove", "sort"}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Mod: operator.mod,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv,
    ast.USub: operator.neg, ast.Not: operator.not_, ast.Eq: operator.eq, ast.NotEq: operator.ne,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items, ast.NotIn: lambda item, items: item not in items,
}  # fmt: skip

Variables = dict[str, Any]


class Unknown(Exception):
    """An expression's value cannot be had without running student code."""


class PostMortem:
    def __init__(self) -> None:
        self.numbers = count(1)
        self.kept: deque[tuple[RunError, dict[int, Variables]]] = deque(maxlen=KEPT_PROBLEMS)

    def keep(self, problem: RunError, frames: list[tuple[int, FrameType]]) -> None:
        """A right program may raise too, so nothing is looked into yet."""
        by_line: dict[int, Variables] = {}
        for line, frame in frames[-KEPT_FRAMES:]:
            is_part = frame.f_code.co_name.startswith("<")  # A comprehension, or a lambda.
            by_line[line] = (by_line.get(line, {}) if is_part else {}) | _variables(frame)
        problem.number = next(self.numbers)
        self.kept.append((problem, by_line))

    def values(self, request: Inspect) -> list[Value]:
        for problem, by_line in self.kept:
            if problem == request.problem and request.line in by_line:
                is_lacking = problem.is_a("AttributeError")
                return [value_of(e, by_line[request.line], is_lacking) for e in request.expressions]
        return []


def _variables(frame: FrameType) -> Variables:
    """Without any that must be let go of at once, such as a file that is yet to be flushed."""
    outer, builtins = frame.f_globals, frame.f_builtins
    names = frame.f_code.co_names
    found = {name: builtins[name] for name in names if name in builtins}
    found |= {name: outer[name] for name in names if name in outer}
    for name in frame.f_code.co_varnames:
        found.pop(name, None)
    found.update(frame.f_locals)
    return {name: value for name, value in found.items() if not _has_finalizer(type(value))}


def _has_finalizer(kind: type) -> bool:
    return kind not in ATOMS and any("__del__" in vars(base) for base in kind.__mro__)


def value_of(expression: str, variables: Variables, with_attributes: bool = False) -> Value:
    try:
        value = evaluate(ast.parse(expression, mode="eval").body, variables)
    except (Unknown, SyntaxError):
        return Value()
    except Exception as error:
        return Value(error=f"{type(error).__name__}: {error}"[:1000])
    kind = type(value)
    text = repr(value) if _is_plain(value, ATOMS) else ""
    return Value(
        kind="function" if kind in ROUTINES else kind.__name__[:100],
        literal=text if len(text) <= MOST_CHARACTERS else "",
        size=len(value[: 10**9] if kind is range else value)
        if kind in {*COLLECTIONS, str}
        else None,
        attributes=_attributes(value) if with_attributes else [],
    )


def _attributes(value: Any) -> list[str]:
    names = type.__dir__(value if type(value) is type else type(value))
    with suppress(AttributeError):
        names = [*names, *object.__getattribute__(value, "__dict__")]
    return sorted({name for name in names if type(name) is str and name[:2] != "__"})[:500]


def evaluate(node: ast.expr | None, variables: Variables) -> Any:
    """Only Python's own operations on plain data are done, and none that changes it."""

    def part(inner: ast.expr | None) -> Any:
        try:
            return evaluate(inner, variables)
        except Exception:
            raise Unknown from None  # The error is that part's own.

    match node:
        case None:
            return None
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name) if name in variables:
            return variables[name]
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return (tuple if isinstance(node, ast.Tuple) else list)(map(part, items))
        case ast.Attribute(value=owner, attr=name):
            return _attribute(part(owner), name)
        case ast.Subscript(value=owner, slice=ast.Slice(lower=start, upper=stop, step=step)):
            return _item(part(owner), slice(*_inert(part(start), part(stop), part(step))))
        case ast.Subscript(value=owner, slice=index):
            return _item(part(owner), *_inert(part(index)))
        case ast.UnaryOp(op=op, operand=operand):
            return _operate(op, part(operand))
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return _operate(op, part(left), part(right))
        case ast.Call(func=ast.Attribute(value=owner, attr=name), args=args, keywords=[]):
            return _call_method(part(owner), name, [*map(part, args)])
        case ast.Call(func=function, args=args, keywords=[]):
            return _call(part(function), [*map(part, args)])
    raise Unknown


def _attribute(owner: Any, name: str) -> Any:
    if type(owner) in ATOMS | COLLECTIONS and hasattr(owner, name):
        return getattr(owner, name)
    value = getattr_static(owner, name, Unknown)
    is_computed = getattr_static(type(value), "__get__", None) and type(value) not in ROUTINES
    if value is Unknown or is_computed:
        raise Unknown
    return value


def _item(owner: Any, index: Any) -> Any:
    return (owner if type(owner) in (list, tuple, str) else _inert(owner)[0])[index]


def _operate(op: ast.AST, *operands: Any) -> Any:
    is_huge = isinstance(op, ast.Mult) and any(type(n) is int and n > 1000 for n in operands)
    if type(op) not in OPERATORS or is_huge:
        raise Unknown
    return OPERATORS[type(op)](*_inert(*operands))


def _call(function: Any, args: list[Any]) -> Any:
    if function is len and len(args) == 1 and type(args[0]) in COLLECTIONS:
        return len(args[0])
    if type(function) in ATOMS | COLLECTIONS or any(function is each for each in FUNCTIONS):
        return function(*_inert(*args))
    raise Unknown


def _call_method(owner: Any, name: str, args: list[Any]) -> Any:
    if type(owner) not in ATOMS | COLLECTIONS or not hasattr(owner, name):
        raise Unknown
    if name in METHODS:
        return getattr(_inert(owner)[0], name)(*_inert(*args))
    if name in CHANGING_METHODS:  # On a copy, to see whether it raises.
        getattr(_inert(owner)[0].copy(), name)(*_inert(*args))
    raise Unknown


def _inert(*values: Any) -> tuple[Any, ...]:
    """These values, if no operation on them can reach student code."""
    if all(_is_plain(value, {*ATOMS, *ROUTINES - {MethodType}, ModuleType}) for value in values):
        return values
    raise Unknown


def _is_plain(value: Any, leaves: set[type]) -> bool:
    parts = [*islice(_parts(value), MOST_PARTS + 1)]
    return len(parts) <= MOST_PARTS and all(
        type(each) in COLLECTIONS
        or (type(each) in leaves and not (type(each) is int and each.bit_length() > 1000))
        for each in parts
    )


def _parts(value: Any) -> Iterator[Any]:
    waiting = [value]
    while waiting:
        yield (value := waiting.pop())
        if type(value) in COLLECTIONS:
            waiting += islice(value, MOST_PARTS)
        if type(value) is dict:
            waiting += islice(value.values(), MOST_PARTS)
