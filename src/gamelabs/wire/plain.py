"""What counts as plain data, and how each kind is taken apart and put together.

Everything is read through its base type, so an object cannot pass itself off as something else.
"""

import builtins
import datetime
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from pathlib import Path, PurePath
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from gamelabs.limits import VALUE_UNITS

ATOMS: frozenset[type] = frozenset({str, int, float, bool, type(None)})
MAPPINGS = (dict, Counter, OrderedDict, defaultdict)
CONTAINERS = (list, set, deque, bytearray, *MAPPINGS)  # They can change.
ROUTINES = (FunctionType, MethodType, BuiltinFunctionType)  # A mock only claims to be one.
EXTENSIBLE = (str, int, float, bytes, tuple, frozenset, *CONTAINERS)  # Students subclass these.


def _range(*parts: int) -> range:
    if range(*parts)[VALUE_UNITS:]:
        raise ValueError("too long")
    return range(*parts)


def _decimal(text: str) -> Decimal:
    if abs(Decimal(text).adjusted()) > VALUE_UNITS:
        raise ValueError("too long")
    return Decimal(text)


def _fraction(top: int, bottom: int) -> Fraction:
    if min(top.bit_length(), bottom.bit_length()) > VALUE_UNITS:  # Reducing it would take minutes.
        raise ValueError("too long")
    return Fraction(top, bottom)


def _by_text(kind: Any) -> tuple[Callable[[Any], Any], Callable[..., Any]]:
    return lambda value: [kind.isoformat(value)], kind.fromisoformat


# For each kind that cannot change: a function that gives its parts, and one that takes them.
VALUES: dict[type, tuple[Callable[[Any], Any], Callable[..., Any]]] = {
    tuple: (tuple.__iter__, lambda *items: items),
    frozenset: (frozenset.__iter__, lambda *items: frozenset(items)),
    bytes: (lambda data: [bytes.hex(data)], bytes.fromhex),
    complex: (lambda number: [number.real, number.imag], complex),
    range: (lambda span: [span.start, span.stop, span.step], _range),
    slice: (lambda span: [span.start, span.stop, span.step], slice),
    Fraction: (Fraction.as_integer_ratio, _fraction),
    Decimal: (lambda number: [Decimal.__str__(number)], _decimal),
    datetime.datetime: _by_text(datetime.datetime),
    datetime.date: _by_text(datetime.date),
    datetime.time: _by_text(datetime.time),
    datetime.timedelta: (lambda t: [t.days, t.seconds, t.microseconds], datetime.timedelta),
    PurePath: (lambda path: [PurePath.__str__(path)], Path),
    type({}.keys()): (iter, lambda *keys: dict.fromkeys(keys).keys()),
    type({}.values()): (iter, lambda *values: dict(enumerate(values)).values()),
    type({}.items()): (iter, lambda *items: dict(items).items()),
    type(NotImplemented): (lambda _: [], lambda: NotImplemented),
    type(...): (lambda _: [], lambda: ...),
}

ERRORS = {
    name: kind
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, BaseException) and "Group" not in name
}
# The classes that both sides have, and that are harmless to call.
_PLAIN: list[Any] = [*ATOMS, *CONTAINERS, *VALUES]
TYPES: dict[str, Any] = {kind.__name__: kind for kind in _PLAIN} | ERRORS


@lru_cache(maxsize=256)
def _base_among(bases: tuple[type, ...]) -> Any:
    return next((b for b in bases if b in ATOMS or b in CONTAINERS or b in VALUES), None)


def base_of(value: Any) -> Any:
    """Return the plain type that `value` has or is derived from, or None if there is none."""
    return _base_among(type(value).__mro__)


def is_shared(kind: Any) -> bool:
    return TYPES.get(kind.__name__) is kind


def library_error(module: str, name: str) -> type[Exception] | None:
    """Return the standard library's exception class of this name, if this side has imported it."""
    package = module.partition(".")[0]
    if package not in sys.stdlib_module_names or package in ("unittest", "bdb"):
        return None  # pytest acts on the exceptions of those two, as by skipping a test.
    kind = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    return kind if isinstance(kind, type) and issubclass(kind, Exception) else None


def contents(container: Any, base: Any) -> list[Any]:
    """Return a container's items. For a mapping, return its keys and then its values."""
    if base is OrderedDict:
        keys = [*OrderedDict.__iter__(container)]
        return keys + [dict.__getitem__(container, key) for key in keys]
    if base in MAPPINGS:
        return [*dict.keys(container), *dict.values(container)]
    return [*base.__iter__(container)]


def fill(container: Any, base: Any, items: list[Any]) -> None:
    """Give a container these `contents`, in place of those that it has."""
    base.clear(container)
    if base in MAPPINGS:
        half = len(items) // 2
        for key, value in zip(items[:half], items[half:], strict=True):
            base.__setitem__(container, key, value)
    else:
        (set.update if base is set else base.extend)(container, items)


def deep_copy(value: Any, copies: dict[int, Any] | None = None) -> Any:
    """Return a deep copy of the plain data in `value`. Any other object in it stays itself."""
    kind = type(value)
    if kind in ATOMS:
        return value
    if kind is list and set(map(type, value)) <= ATOMS and copies is None:
        return value.copy()
    copies = {} if copies is None else copies
    if kind is tuple:
        return tuple([deep_copy(item, copies) for item in value])
    if kind not in CONTAINERS:
        return value
    if id(value) not in copies:
        copy = copies[id(value)] = value.copy()
        if not set(map(type, items := contents(value, kind))) <= ATOMS:
            fill(copy, kind, [deep_copy(item, copies) for item in items])
    return copies[id(value)]


def as_plain(value: Any, base: Any) -> Any:
    """Return `value` without what its own class adds to `base`. Any mapping becomes a `dict`."""
    if base in CONTAINERS:
        kind = dict if base in MAPPINGS else base
        copy: Any = kind()
        fill(copy, kind, contents(value, base))
        return copy
    if base in (tuple, frozenset):
        return base(base.__iter__(value))
    exact = {str: str.__str__, int: int.__int__, float: float.__float__, bytes: _bytes}
    return exact[base](value) if base in exact else value  # type: ignore[operator]


def _bytes(value: bytes) -> bytes:
    return bytes.fromhex(bytes.hex(value))


def weight(value: Any, known: dict[int, int] | None = None) -> int:
    """Return how many items and characters it would take to write `value` out."""
    base = base_of(value)
    if base not in (*CONTAINERS, tuple, frozenset):
        return str.__len__(value) if base is str else 0
    known = {} if known is None else known
    if id(value) not in known:
        known[id(value)] = 0  # For where it contains itself.
        items = contents(value, base)
        inner = [weight(item, known) for item in items if type(item) not in (int, float)]
        known[id(value)] = len(items) + sum(inner)
    return known[id(value)]
