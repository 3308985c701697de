"""Comparing and showing the values that come back from student code."""

import ast
import re
from collections import deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any, get_args, get_origin

from gamelabs.program.source import parsed_file
from gamelabs.remote.proxies import NamedProxy, Proxy, quiet_text
from gamelabs.text import reveal, shorten
from gamelabs.wire import plain, snapshot
from gamelabs.wire.snapshot import Snapshotter

SEQUENCES = (list, tuple, deque)
WIDTH = 120  # Characters in which a message shows a value, roughly.
MOST_ITEMS = 120  # Looked at in a value that is shown. More would not fit.
ADDRESS = re.compile(r" (at 0x[0-9a-fA-F]{6,}|id='\d+')(?=>)")
NOUNS = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    list: "a list",
    dict: "a dictionary",
}
PLURALS = {int: "whole numbers", float: "numbers", str: "strings", list: "lists"}

Namer = Callable[[Any], str]  # Gives the name that a student's object goes by, if it has one.


class exactly:
    """Compares types too: `True` and `1.0` fail `assert x == exactly(1)`. See `same`."""

    def __init__(self, expected: Any) -> None:
        self.expected = expected

    def __eq__(self, other: object) -> bool:
        return same(other, self.expected)

    def __repr__(self) -> str:
        return show(self.expected)


def same(got: Any, want: Any) -> bool:
    """Whether two values are equal and of the same type. A tuple or deque will do for a list."""
    if type(got) is type(want) and type(got) in plain.ATOMS:
        return bool(got == want)
    if isinstance(want, Proxy) or plain.base_of(want) is None:  # Such as `pytest.approx`.
        return bool(want == got)
    got, want = _simplest(got, type(want)), _simplest(want, None)
    if type(want) in (list, tuple):
        return type(got) in SEQUENCES and len(got) == len(want) and all(map(same, got, want))
    if type(got) is dict and type(want) is dict:
        return got.keys() == want.keys() and all(same(got[key], want[key]) for key in want)
    return bool(got == want) and type(got) is type(want)


def _simplest(value: Any, wanted: Any) -> Any:
    if type(value) in (Fraction, Decimal) and wanted is float:
        return float(value) if abs(value) < 1e300 else value
    base = plain.base_of(value)
    return (
        plain.as_plain(value, base) if base is not type(value) or base in plain.MAPPINGS else value
    )


def conform(value: Any, shape: Any) -> Any:
    """Return `value` as a `shape` such as `int` or `list[str]`, or else raise `TypeError`."""
    if type(value) is shape or (shape is float and type(value) is int):
        return value
    if getattr(shape, "__origin__", shape) is list and type(value) in SEQUENCES:
        (inner,) = getattr(shape, "__args__", (None,))
        if inner is None or set(map(type, value)) == {inner}:
            return list(value)
        return [conform(item, inner) for item in value]
    if shape is Callable and callable(value):
        return NamedProxy(value)
    if type(value := _simplest(value, shape)) is shape:
        return value
    raise TypeError


def noun(shape: Any) -> str:
    """Return a shape in words: "a list of lists of strings" for `list[list[str]]`."""
    words = NOUNS.get(get_origin(shape) or shape, "a function")
    while get_args(shape):
        shape = get_args(shape)[0]
        words += f" of {PLURALS.get(get_origin(shape) or shape, 'values')}"
    return words


def show(value: Any, name_of: Namer = lambda value: "") -> str:
    """Write a value for a message: short, and with no character that cannot be seen."""
    taken = Snapshotter(lambda part: name_of(part) or _label(part)).take(value, MOST_ITEMS)
    return reveal(snapshot.show(taken, WIDTH))


def _label(value: Any) -> str:
    """Return the text of what only a test has: a proxy, a class, a function or another object."""
    kind = type(value)
    if issubclass(kind, Proxy):
        return _object(value)
    if issubclass(kind, type):
        return str(value.__name__)
    if issubclass(kind, PurePath):
        return f"Path({show(str(value))})"
    if kind is NamedProxy or kind in plain.ROUTINES:
        return "<a function>" if kind is NamedProxy else _function(value)
    return "" if plain.base_of(value) else tidy(repr(value))


def hidden_difference(got: Any, want: Any) -> str:
    """Return a sentence on where two values differ, if they are too long for `show` to show it."""
    path = ""
    while (
        show(got) == show(want)
        and type(got) is type(want)
        and type(got) in (str, list, tuple, dict)
    ):
        keys = [*want, *got] if type(got) is dict else range(max(len(got), len(want)))
        key = next((key for key in keys if _item(got, key) != _item(want, key)), None)
        if key is None or len(path) > 100:
            break
        if type(got) is str:
            got, want, path = got[key : key + 40], want[key : key + 40], f"{path}[{key}:]"
        elif not (_item(got, key) and _item(want, key)):
            return f" At {path}[{show(key)}], only one of the two has an item."
        else:
            got, want, path = got[key], want[key], f"{path}[{show(key)}]"
    return f" At {path}, it has {show(got)} for {show(want)}." if path else ""


def _item(items: Any, key: Any) -> list[Any]:
    """Return a list of the one item at `key`, or an empty list if there is none."""
    return [items[key]] if (key in items if type(items) is dict else key < len(items)) else []


def _object(proxy: Any) -> str:
    """Describe a student's object so that it never looks like plain data, whatever its `repr`."""
    kind = type(proxy)
    name = tidy(kind.__name__)
    if kind._oversize:
        return f"<a {name} that is huge or contains itself>"
    if kind._passes_for:
        return f"<a {name}>"
    text = tidy(quiet_text("__repr__", proxy))
    if not text or re.fullmatch(r"<[\w.<>]+ object>", text):
        return f"<{name} object>"
    return text if text.lstrip("<").startswith(name) else f"<{name} object: {text}>"


def _function(function: Any) -> str:
    """Return a function's name or, for a lambda, its code."""
    if function.__name__ == "<lambda>":
        code = function.__code__
        lambdas = [
            ast.unparse(node)
            for node in ast.walk(parsed_file(code.co_filename))
            if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno
        ]
        return shorten(lambdas[0], 80) if len(lambdas) == 1 else "<a function>"
    return str(function.__name__)


def tidy(text: str) -> str:
    """Return `text` as a short line, without the addresses that differ from run to run."""
    return reveal(shorten(ADDRESS.sub("", text[:1000]), 120))
