"""How a value looks at one moment, found without running any of the student's code.

So no `__repr__`, property or `__eq__` is called, and no iterator gives up an item. A picture
holds on to nothing but numbers and text, so it keeps no object alive either.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from itertools import islice
from pathlib import Path
from types import GetSetDescriptorType, MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from gamelabs import limits
from gamelabs.runtime.codec import SuiteObject
from gamelabs.runtime.compiler import MODULE_NAME
from gamelabs.runtime.importer import PACKAGE
from gamelabs.wire import plain
from gamelabs.wire.plain import ATOMS, MAPPINGS

DEPTH = 5
MOST_BITS = 2_000  # Python refuses to print much longer integers.
MOST_PARTS = 4  # If more than these have changed in a value, the whole is shown.
ATOMS_A_UNIT = 20  # Of effort. A run of them is copied in one go.
BRACKETS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}
VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))


class Shape(NamedTuple):
    """The picture of anything but a number, a string or None, which are their own pictures."""

    opening: str  # With nothing else, this is all its text.
    closing: str = ""
    items: tuple[Any, ...] = ()
    size: int = 0  # Of a large collection, `items` has the first ones and the last.
    keys: tuple[Any, ...] = ()  # A dictionary's.
    names: tuple[str, ...] = ()  # Those of an object's attributes.
    is_set: bool = False


class Camera:
    def __init__(self) -> None:
        self.effort = 0  # Roughly, the values that it has looked at.
        self._room = 0

    def take(self, value: Any) -> Any:
        if type(value) in ATOMS:
            return value
        self._room = limits.TRACE_ITEMS
        return self._picture(value, ())

    def _picture(self, value: Any, within: tuple[int, ...]) -> Any:
        kind = type(value)
        if kind in ATOMS:
            return value
        self.effort += 3
        if id(value) in within or len(within) == DEPTH or self._room <= 0:
            return Shape("...")
        within = (*within, id(value))
        if issubclass(kind, Enum):
            return Shape(f"{kind.__name__}.{text(attributes(value).get('_name_'), bare=True)}")
        base = plain.base_of(value)
        if base in MAPPINGS:
            return self._mapping(value, base, within)
        if base in BRACKETS or base in VIEWS:
            return self._collection(value, base, within)
        if base in ATOMS:
            return plain.as_plain(value, base)
        if issubclass(kind, BaseException):
            return self._holding(f"{kind.__name__}(", ")", _arguments(value), within)
        if is_own(kind) or kind is SimpleNamespace:
            found = attributes(value)
            shape = self._holding(f"{kind.__name__}(", ")", [*found.values()], within)
            return shape._replace(names=tuple(found)) if found else Shape(f"<{kind.__name__}>")
        return Shape(_label(value))

    def _mapping(self, value: Any, base: Any, within: tuple[int, ...]) -> Shape:
        size, most = dict.__len__(value), max(1, self._room // 2)
        keys = [*islice(base.__iter__(value), most)]
        values = [*islice(base.values(value), most)]
        if size > most:
            keys[-1], values[-1] = (
                next(base.__reversed__(value)),
                next(reversed(base.values(value))),
            )
        return Shape("{", "}", self._each(values, within), size, self._each(keys, within))

    def _collection(self, value: Any, base: Any, within: tuple[int, ...]) -> Shape:
        size, is_set = base.__len__(value), base in (set, frozenset)
        if is_set and not size:
            return Shape("set()")
        items = [*islice(base.__iter__(value), self._room)]
        if size > len(items) and base in (list, tuple, deque):
            items[-1] = base.__getitem__(value, -1)
        opening, closing = tuple(BRACKETS.get(base, "[]"))
        if base not in (list, tuple, set):
            opening, closing = f"{base.__name__}({opening}", f"{closing})"
        elif base is tuple and size == 1:
            closing = ",)"
        return Shape(opening, closing, self._each(items, within), size, is_set=is_set)

    def _holding(self, opening: str, closing: str, items: Any, within: tuple[int, ...]) -> Shape:
        return Shape(opening, closing, self._each(items[: self._room], within), len(items))

    def _each(self, items: Any, within: tuple[int, ...]) -> tuple[Any, ...]:
        self._room -= len(items)
        if set(map(type, items)) <= ATOMS:
            self.effort += len(items) // ATOMS_A_UNIT
            return tuple(items)
        self.effort += len(items)
        return tuple([self._picture(item, within) for item in items])


def is_own(kind: type) -> bool:
    """Whether this class is the student's."""
    module = vars(kind).get("__module__")
    return type(module) is str and module.partition(".")[0] in (MODULE_NAME, PACKAGE, "__main__")


def is_data(value: Any) -> bool:
    """Not a function, a class or a module."""
    return not issubclass(type(value), (*plain.ROUTINES, type, ModuleType, SuiteObject))


def attributes(value: Any) -> dict[str, Any]:
    """Those that an object holds itself, read as Python stores them."""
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


def _arguments(error: BaseException) -> Any:
    return vars(BaseException)["args"].__get__(error)


def _label(value: Any) -> str:
    kind = type(value)
    if kind in plain.ROUTINES and kind.__name__ != "method":
        return f"<function {value.__name__}>"
    if issubclass(kind, type):
        return f"<class {value.__name__}>"
    if issubclass(kind, SuiteObject):
        return repr(value)
    if kind is type(Path()):
        return f"Path({text(str(value))})"
    if kind in plain.VALUES and kind is not slice and not (kind is bytes and value[1000:]):
        with suppress(ValueError):  # It has a huge number in it.
            return repr(value)
    return f"<{kind.__name__}>"


def headline(error: BaseException) -> str:
    """As the last line of a traceback has it, where that takes none of the student's code."""
    kind, args = type(error), _arguments(error)
    wording = next(each for each in kind.__mro__ if "__str__" in vars(each))
    if not is_own(wording) and set(map(type, args)) <= ATOMS:
        with suppress(Exception):
            return f"{kind.__name__}: {str(error)[:300]}".removesuffix(": ")
    return kind.__name__


# ---- From pictures to text ----


def differ(old: Any, new: Any) -> bool:
    return old is not new and (type(old) is not type(new) or old != new)


def text(picture: Any, width: int = limits.TRACE_WIDTH, *, bare: bool = False) -> str:
    """Much as `repr` has it, with about `width` characters at most."""
    if type(picture) is str:
        half = max(width // 2, 10)
        short = picture if len(picture) <= 2 * half else f"{picture[:half]}...{picture[-half:]}"
        escaped = short.replace("\\", "\\\\").replace('"', '\\"')
        return short if bare else f'"{escaped}"'
    if type(picture) is int and picture.bit_length() > MOST_BITS:
        return "<a huge number>"
    if type(picture) is not Shape or not picture.closing:
        whole = picture.opening if type(picture) is Shape else repr(picture)
        return whole if len(whole) <= max(width, 30) else f"{whole[:20]}...{whole[-10:]}"
    if picture.is_set:
        picture = picture._replace(items=tuple(sorted(picture.items, key=_order)))
    return f"{picture.opening}{', '.join(_listed(picture, width))}{picture.closing}"


def _order(picture: Any) -> tuple[float, str]:
    is_small = type(picture) is int and picture.bit_length() < 64
    return (picture, "") if is_small else (float("inf"), text(picture))


def _listed(shape: Shape, width: int) -> list[str]:
    """All the items if they fit. Else the first ones and the last, since those change most."""
    count, shown = len(shape.items), list[str]()
    if width < 10 or not count:
        return ["..."] * bool(shape.size)
    room = width if count == shape.size and 3 * count <= width else -1
    while room >= 0 and len(shown) < count:
        shown.append(_item(shape, len(shown), width - 2))
        room -= len(shown[-1]) + 2
    if room >= 0:
        return shown
    share = width // min(count, 3)
    if shape.size == count <= 3:
        return [_item(shape, position, share) for position in range(count)]
    shown, last = [_item(shape, 0, share)], _item(shape, count - 1, share)
    room = width - len(shown[0]) - len(last) - 30
    while room > 0 and len(shown) < count - 2:
        shown.append(_item(shape, len(shown), share))
        room -= len(shown[-1]) + 2
    return [*shown, f"... {shape.size - len(shown) - 1:,} more", last]


def _item(shape: Shape, position: int, width: int) -> str:
    shown = text(shape.items[position], width)
    if shape.keys:
        return f"{text(shape.keys[position], width)}: {shown}"
    return f"{shape.names[position]}={shown}" if shape.names else shown


def changed_parts(name: str, old: Any, new: Any) -> dict[str, str]:
    """Such as `{"game.misses": "2"}`. Empty unless only a few parts of a value have changed."""
    parts = [*islice(_differences(name, old, new), MOST_PARTS + 1)]
    if len(parts) > MOST_PARTS or [path for path, _ in parts] == [name]:
        return {}
    return {path: text(part) for path, part in parts}


def _differences(path: str, old: Any, new: Any) -> Iterator[tuple[str, Any]]:
    if not _has_the_same_places(old, new):
        yield path, new
        return
    for position, item in enumerate(new.items):
        if position >= old.size:
            yield path + _place(new, position), item
        elif differ(old.items[position], item):
            yield from _differences(path + _place(new, position), old.items[position], item)


def _has_the_same_places(old: Any, new: Any) -> bool:
    """An object or a dictionary may have further ones."""
    if not (type(old) is type(new) is Shape and old.opening == new.opening and new.items):
        return False
    if new.is_set or len(old.items) < old.size or len(new.items) < new.size:
        return False
    labels = new.names or new.keys
    return bool(labels[: old.size] == (old.names or old.keys) if labels else old.size == new.size)


def _place(shape: Shape, position: int) -> str:
    if shape.names:
        return f".{shape.names[position]}"
    return f"[{text(shape.keys[position]) if shape.keys else position}]"
