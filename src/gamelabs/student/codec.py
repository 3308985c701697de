"""Values as JSON, so that only plain data crosses between a student's code and the judge.

Containers are read through their base type and `repr` is never called, so an object cannot
pass itself off as something else. What is not plain data crosses as an `Opaque` description.
"""

import json
import numbers
from collections import deque
from collections.abc import Callable
from typing import Any

MOST_UNITS = 100_000  # Items and characters in one value.
MOST_DEPTH = 30
MOST_BITS = 2_000  # Python refuses to print much longer integers.
COLLECTIONS: dict[str, Any] = {"tuple": tuple, "deque": deque, "set": set, "frozenset": frozenset}

to_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


class Opaque:
    """A value that could not be copied. It equals nothing but itself."""

    def __init__(self, text: str, size: int | None = None) -> None:
        self.text = text
        self.size = size  # The length of a range.

    def __repr__(self) -> str:
        return f"<{self.text}>"


class Handle:
    """A callable that stays on the student's side. Calling the handle calls it there."""

    def __init__(self, number: int, invoke: Callable[..., Any]) -> None:
        self.number = number
        self.invoke = invoke
        self.name = "function"  # What messages call it.

    def __call__(self, *args: Any) -> Any:
        return self.invoke(self, *args)

    def __repr__(self) -> str:
        return "<a function>"


class _TooBig(Exception):
    pass


class Codec:
    """One side's codec. `resolve` turns a handle's number into whatever stands for it here."""

    def __init__(self, resolve: Callable[[int], Any] | None = None) -> None:
        self.callables: list[Any] = []
        self.resolve = resolve or self.callables.__getitem__
        self.decode = json.JSONDecoder(object_hook=self._rebuild).decode
        self.units = 0  # Running total of what has been encoded.
        self._most = 0

    def encode(self, value: Any) -> Any:
        """`value` in a form that `to_json` takes and `decode` rebuilds."""
        if value is None or (type(value) is int and -(2**63) < value < 2**63):
            return value
        self._most = self.units + MOST_UNITS
        try:
            return self._encode(value, 0)
        except _TooBig:
            return _opaque(f"a {type(value).__name__[:50]} that is huge or contains itself")

    def _encode(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if issubclass(kind, str):
            self._spend(str.__len__(value), depth)
            return str.__str__(value)
        if value is None or kind is bool:
            return value
        if issubclass(kind, int):
            self._spend(int.bit_length(value) // 3, depth)
            if int.bit_length(value) > MOST_BITS:
                return _opaque("a huge number")
            return int.__int__(value)
        if issubclass(kind, float):
            return float.__float__(value)
        if issubclass(kind, list):
            return self._items(list, value, depth)
        for name, base in COLLECTIONS.items():
            if issubclass(kind, base):
                return {"$": name, "items": self._items(base, value, depth)}
        if issubclass(kind, dict):
            self._spend(dict.__len__(value), depth)
            pairs = [list(pair) for pair in dict.items(value)]
            return {"$": "dict", "items": self._items(list, pairs, depth)}
        return self._other(value)

    def _items(self, base: Any, value: Any, depth: int) -> list[Any]:
        self._spend(base.__len__(value), depth)
        items = list(base.__iter__(value))
        if set(map(type, items)) == {str}:  # By far the most common case.
            self._spend(sum(map(len, items)), depth)
            return items
        return [self._encode(item, depth + 1) for item in items]

    def _other(self, value: Any) -> Any:
        kind = type(value)
        if kind is Handle:
            return {"$": "handle", "number": value.number}
        if kind is range:
            return _opaque("a range", len(value[:MOST_UNITS]))
        if issubclass(kind, BaseException):
            return _opaque(f"an exception: {kind.__name__[:50]}")
        if callable(value):
            self.callables.append(value)
            return {"$": "handle", "number": len(self.callables) - 1}
        if issubclass(kind, numbers.Number):  # Fraction and Decimal
            try:
                return float(value)
            except (ArithmeticError, TypeError, ValueError):
                pass
        return _opaque(f"{kind.__name__[:50]} object")

    def _spend(self, units: int, depth: int) -> None:
        if self.units + units > self._most or depth > MOST_DEPTH:
            raise _TooBig
        self.units += units

    def _rebuild(self, data: dict[str, Any]) -> Any:
        match data.get("$"):
            case None:
                return data
            case "handle":
                return self.resolve(int(data["number"]))
            case "opaque":
                return Opaque(str(data["text"]), data["size"])
            case "dict":
                return {_hashable(key): value for key, value in data["items"]}
            case "set" | "frozenset" as name:
                return COLLECTIONS[name](map(_hashable, data["items"]))
            case name:
                return COLLECTIONS[name](data["items"])


def _opaque(text: str, size: int | None = None) -> dict[str, Any]:
    return {"$": "opaque", "text": text, "size": size}


def _hashable(value: Any) -> Any:
    """A subclass of `list` may be hashable where its plain copy is not."""
    try:
        hash(value)
    except TypeError:
        return Opaque(f"{type(value).__name__} object")
    return value
