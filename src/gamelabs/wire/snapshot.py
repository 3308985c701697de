"""Snapshots of values, and `show`, which is the one way to write a value for a student.

A snapshot is a bounded copy that is made without running student code: no `__repr__`, property or
`__eq__` is called, and no iterator gives up an item. It holds only numbers and text, so it keeps no
object alive. A number, a string or None is its own snapshot. Anything else becomes a `Snapshot`.
"""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum
from itertools import islice
from pathlib import Path
from types import GetSetDescriptorType, MemberDescriptorType, SimpleNamespace
from typing import Any, NamedTuple

from gamelabs.wire import plain
from gamelabs.wire.messages import Wire
from gamelabs.wire.plain import ATOMS, MAPPINGS

MOST_ITEMS = 1_000  # In one snapshot, unless another size is asked for.
MOST_DEPTH = 5
MOST_BITS = 2_000  # Python refuses to print much longer integers.
MOST_CHARACTERS = 3_000  # Of a string in a snapshot that is sent.
ATOMS_A_UNIT = 20  # Of effort. A run of them is copied in one go.
WIDTH = 80  # Characters in which a value is shown, roughly, unless another width is asked for.
LEADING_ITEMS = 4  # Shown of a collection that does not fit, together with its last item.
BRACKETS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}
VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
# The names that the student's file and their other modules have in `sys.modules`.
STUDENT_MODULE, STUDENT_PACKAGE = "lab", "__own__"
STUDENT_MARK = "__is_students__"  # Under plain pytest they keep their own names, and have this.


class Snapshot(NamedTuple):
    kind: str  # The name of the value's type. Empty for a part that was left out.
    opening: str  # Without `closing`, this is its whole text.
    closing: str = ""
    size: int = 0  # The value's length. Of a large one, `items` has the first ones and the last.
    items: tuple[Any, ...] = ()
    keys: tuple[Any, ...] = ()  # A dictionary's, one for each item.
    names: tuple[str, ...] = ()  # Those of an object's attributes, one for each item.
    is_set: bool = False


LEFT_OUT = Snapshot("", "...")


class Snapshotter:
    """Takes snapshots. `label` may give the whole text for a value that is no atom."""

    def __init__(self, label: Callable[[Any], str] = lambda value: "") -> None:
        self.effort = 0  # Roughly, the values that it has looked at.
        self._label, self._room = label, 0

    def take(self, value: Any, most_items: int = MOST_ITEMS) -> Any:
        if type(value) in ATOMS:
            return value
        self._room = most_items
        return self._take(value, ())

    def _take(self, value: Any, within: tuple[int, ...]) -> Any:
        kind = type(value)
        if kind in ATOMS or kind is Snapshot:
            return value
        self.effort += 3
        if id(value) in within or len(within) == MOST_DEPTH or self._room <= 0:
            return LEFT_OUT
        within, name = (*within, id(value)), kind.__name__
        if text := self._label(value):
            return Snapshot(name, text)
        if issubclass(kind, Enum):
            member = attributes(value).get("_name_")
            return Snapshot(name, f"{name}.{member if type(member) is str else '?'}")
        base = plain.base_of(value)
        if base in MAPPINGS:
            return self._mapping(value, base, within)
        if base in BRACKETS or base in VIEWS:
            return self._collection(value, base, within)
        if base in ATOMS:
            return plain.as_plain(value, base)
        if issubclass(kind, BaseException):
            return self._object(name, exception_args(value), within)
        if is_students(kind) or kind is SimpleNamespace:
            if not (found := attributes(value)):
                return Snapshot(name, f"<{name}>")
            snapshot = self._object(name, [*found.values()], within)
            return snapshot._replace(names=tuple(found)[: len(snapshot.items)])
        ends = (value.start, value.stop, value.step) if kind is range else ()
        return Snapshot(name, _text_of_other(value), items=ends)

    def _mapping(self, value: Any, base: Any, within: tuple[int, ...]) -> Snapshot:
        size, most = dict.__len__(value), max(1, self._room // 2)
        keys = [*islice(base.__iter__(value), most)]
        values = [*islice(base.values(value), most)]
        if size > most:
            keys[-1] = next(base.__reversed__(value))
            values[-1] = next(reversed(base.values(value)))
        name = type(value).__name__
        return Snapshot(name, "{", "}", size, self._each(values, within), self._each(keys, within))

    def _collection(self, value: Any, base: Any, within: tuple[int, ...]) -> Snapshot:
        name, size, is_set = type(value).__name__, base.__len__(value), base in (set, frozenset)
        if is_set and not size:
            return Snapshot(name, "set()")
        items = [*islice(base.__iter__(value), self._room)]
        if size > len(items) and base in (list, tuple, deque):
            items[-1] = base.__getitem__(value, -1)
        opening, closing = tuple(BRACKETS.get(base, "[]"))
        if base not in (list, tuple, set):
            opening, closing = f"{base.__name__}({opening}", f"{closing})"
        elif base is tuple and size == 1:
            closing = ",)"
        return Snapshot(name, opening, closing, size, self._each(items, within), is_set=is_set)

    def _object(self, name: str, parts: Sequence[Any], within: tuple[int, ...]) -> Snapshot:
        return Snapshot(name, f"{name}(", ")", len(parts), self._each(parts[: self._room], within))

    def _each(self, items: Sequence[Any], within: tuple[int, ...]) -> tuple[Any, ...]:
        self._room -= len(items)
        if set(map(type, items)) <= ATOMS:
            self.effort += len(items) // ATOMS_A_UNIT
            return tuple(items)
        self.effort += len(items)
        return tuple([self._take(item, within) for item in items])


def is_students(kind: type) -> bool:
    """Whether the student has defined this class."""
    module = vars(kind).get("__module__")
    return (type(module) is str and module == "__main__") or is_student_module(module)


def is_student_module(name: object) -> bool:
    if type(name) is not str:
        return False
    is_marked = STUDENT_MARK in getattr(sys.modules.get(name), "__dict__", ())
    return is_marked or name.partition(".")[0] in (STUDENT_MODULE, STUDENT_PACKAGE)


def attributes(value: Any) -> dict[str, Any]:
    """Return the attributes that an object holds itself, read as Python stores them."""
    found: dict[str, Any] = {}
    for kind in reversed(type(value).__mro__[:-1]):
        for name, slot in vars(kind).items():
            if type(slot) is MemberDescriptorType or type(slot) is GetSetDescriptorType:
                with suppress(AttributeError, TypeError):  # A slot may be empty.
                    if name == "__dict__":
                        found.update(dict.items(slot.__get__(value)))
                    elif not name.startswith("__"):
                        found[name] = slot.__get__(value)
    return {name: each for name, each in found.items() if type(name) is str}


def exception_args(error: BaseException) -> Any:
    return vars(BaseException)["args"].__get__(error)


def _text_of_other(value: Any) -> str:
    kind = type(value)
    if kind in plain.ROUTINES and kind.__name__ != "method":
        return f"<function {value.__name__}>"
    if issubclass(kind, type):
        return f"<class {value.__name__}>"
    if kind is type(Path()):
        return f"Path({show(str(value))})"
    if kind in plain.VALUES and kind is not slice and not (kind is bytes and value[1000:]):
        with suppress(ValueError):  # It has a huge number in it.
            return repr(value)
    return f"<{kind.__name__}>"


# ---- As text ----


def show(snapshot: Any, width: int = WIDTH) -> str:
    """Write a snapshot much as `repr` would, in about `width` characters at most."""
    if type(snapshot) is str:
        half = max(width // 2, 10)
        # A cut through an emoji would leave its invisible parts to be shown as escapes.
        start, end = snapshot[:half].rstrip("\u200d"), snapshot[-half:].lstrip("\ufe0f\u200d")
        text = snapshot if len(snapshot) <= 2 * half else f"{start}...{end}"
        escaped = text.replace("\\", "\\\\").replace('"', '\\"')
        return f'"{escaped}"'
    if type(snapshot) is int and snapshot.bit_length() > MOST_BITS:
        return "<a huge number>"
    if type(snapshot) is not Snapshot or not snapshot.closing:
        whole = snapshot.opening if type(snapshot) is Snapshot else repr(snapshot)
        return whole if len(whole) <= max(width, 30) else f"{whole[:20]}...{whole[-10:]}"
    if snapshot.is_set:
        snapshot = snapshot._replace(items=tuple(sorted(snapshot.items, key=_place_in_set)))
    return f"{snapshot.opening}{', '.join(_show_items(snapshot, width))}{snapshot.closing}"


def _place_in_set(snapshot: Any) -> tuple[float, str]:
    is_small = type(snapshot) is int and snapshot.bit_length() < 64
    return (snapshot, "") if is_small else (float("inf"), show(snapshot))


def _show_items(snapshot: Snapshot, width: int) -> list[str]:
    """Write all the items if they fit, or else the first few and the last."""
    count, shown = len(snapshot.items), list[str]()
    if width < 10 or not count:
        return ["..."] * bool(snapshot.size)
    room = width if count == snapshot.size and 3 * count <= width else -1
    while room >= 0 and len(shown) < count:
        shown.append(_show_item(snapshot, len(shown), width - 2))
        room -= len(shown[-1]) + 2
    if room >= 0:
        return shown
    share = width // min(count, 3)
    if snapshot.size == count <= 3:
        return [_show_item(snapshot, position, share) for position in range(count)]
    shown, last = [_show_item(snapshot, 0, share)], _show_item(snapshot, count - 1, share)
    room = width - len(shown[0]) - len(last) - 30
    while room > 0 and len(shown) < min(LEADING_ITEMS, count - 2):
        shown.append(_show_item(snapshot, len(shown), share))
        room -= len(shown[-1]) + 2
    if (left_out := snapshot.size - len(shown) - 1) == 1 and snapshot.size == count:
        return [*shown, _show_item(snapshot, count - 2, share), last]
    return [*shown, f"... {left_out:,} more", last]


def _show_item(snapshot: Snapshot, position: int, width: int) -> str:
    shown = show(snapshot.items[position], width)
    if snapshot.keys:
        return f"{show(snapshot.keys[position], width)}: {shown}"
    return f"{snapshot.names[position]}={shown}" if snapshot.names else shown


# ---- In a message ----


def encode_snapshot(snapshot: Any) -> Wire:
    if type(snapshot) is str and len(snapshot) > MOST_CHARACTERS:
        snapshot = Snapshot("str", show(snapshot), size=len(snapshot))
    elif type(snapshot) is int and snapshot.bit_length() > MOST_BITS:
        snapshot = Snapshot("int", show(snapshot))
    if type(snapshot) is not Snapshot:
        return snapshot
    items, keys = ([*map(encode_snapshot, each)] for each in (snapshot.items, snapshot.keys))
    return [*snapshot[:4], items, keys, snapshot.names, snapshot.is_set]


def decode_snapshot(wire: Wire, depth: int = 0) -> Any:
    """Return the snapshot that a student's process has sent, or `LEFT_OUT` if it is none."""
    match wire:
        case [
            str(kind),
            str(opening),
            str(closing),
            int(size),
            [*items],
            [*keys],
            [*names],
            is_set,
        ]:
            is_labelled = len(keys) in (0, len(items)) and len(names) in (0, len(items))
            if is_labelled and depth <= MOST_DEPTH and len(items) <= MOST_ITEMS:
                parts = [tuple(decode_snapshot(w, depth + 1) for w in ws) for ws in (items, keys)]
                labels = tuple(map(str, names))
                return Snapshot(kind, opening, closing, size, parts[0], parts[1], labels, is_set)
    return wire if type(wire) in ATOMS else LEFT_OUT
