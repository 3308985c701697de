"""Values as JSON. Plain data is copied; any other object stays where it is, and gets a number.

A value that crosses *live* has its containers linked, so that a change to either copy reaches
the other, and a container that comes back is the one that went. Otherwise it is only copied.
"""

from collections import defaultdict, deque
from contextlib import suppress
from itertools import count
from typing import Any

from gamelabs import limits
from gamelabs.wire import plain
from gamelabs.wire.links import Link, Links
from gamelabs.wire.messages import SideEffects, Wire
from gamelabs.wire.plain import ATOMS, CONTAINERS, MAPPINGS, TYPES, VALUES

SMALL = 2**63  # Python refuses to write very long integers in decimal.
SHORT = 1000  # Most values are far smaller, and take a quicker way.


class TooBig(Exception):
    pass


def _flat_size(items: list[Any]) -> int:
    """Return the units in a list of strings or of small integers, and `SHORT` for any other."""
    kinds = set(map(type, items))
    if kinds <= {str}:
        return len(items) + sum(map(len, items))
    return len(items) if kinds == {int} and -SMALL < min(items) <= max(items) < SMALL else SHORT


class ObjectTable:
    """Objects by number, and numbers by the object's identity."""

    def __init__(self) -> None:
        self.objects: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}

    def add(self, number: int, value: Any) -> None:
        self.objects[number], self.numbers[id(value)] = value, number


class Codec:
    """The encoding and decoding that both sides share.

    Each side's subclass describes its own objects, and represents those of the other side.
    """

    def __init__(self, first: int) -> None:
        self.links = Links(first)
        self.own = ObjectTable()
        self.foreign = ObjectTable()  # What stands here for the other side's objects.
        self.units = 0  # Running total of the items and characters that have been encoded.
        self.in_keys = False  # What is being encoded is a key, or a member of a set.
        self._unused = count()
        self._most = 0

    def describe(self, value: Any, depth: int, live: bool) -> Wire:
        """Encode an object of this side that is not exactly plain data."""
        raise NotImplementedError

    def describe_oversize(self, value: Any) -> Wire:
        raise NotImplementedError

    def represent(self, wire: Wire) -> Any:
        """Make what stands here for an object of the other side, and add it to `foreign`."""
        raise NotImplementedError

    def number(self, value: Any) -> int:
        if id(value) not in self.own.numbers:
            self.own.add(next(self._unused), value)
        return self.own.numbers[id(value)]

    # ---- Encoding ----

    def encode(self, value: Any, live: bool = False) -> Wire:
        if value is None or (type(value) is int and -SMALL < value < SMALL):
            return value
        kind = type(value)
        if kind is bool or (kind is str and len(value) < SHORT):
            self.units += kind is str and len(value)
            return value
        if kind is list and not live and len(value) < SHORT and (size := _flat_size(value)) < SHORT:
            self.units += size
            return value.copy()
        linked = len(self.links.by_number)
        self._most, self.in_keys = self.units + limits.VALUE_UNITS, False
        try:
            return self.encode_part(value, 0, live)
        except BaseException as error:
            self.links.keep_first(linked)  # The other side will never hear of the rest.
            if not isinstance(error, TooBig):
                raise
        return self.describe_oversize(value)

    def encode_part(self, value: Any, depth: int, live: bool) -> Wire:
        kind = type(value)
        if kind in ATOMS or kind is list:
            return self.encode_data(value, kind, depth, live)
        if id(value) in self.foreign.numbers:
            return {"$": "yours", "n": self.foreign.numbers[id(value)]}
        base = plain.base_of(value)
        # A subclass of a container may be a key, which a plain copy of it could not be.
        stays_itself = base in plain.EXTENSIBLE and (live or (self.in_keys and base in CONTAINERS))
        if base and (kind is base or not stays_itself):
            return self.encode_data(value, base, depth, live)
        if issubclass(kind, type) and plain.is_shared(value):
            return {"$": "type", "name": value.__name__}
        self._spend(1, depth)
        return self.describe(value, depth, live)

    def encode_data(self, value: Any, base: Any, depth: int, live: bool) -> Wire:
        """Encode `value` as the plain type `base`, without what its own class adds."""
        if base is str:
            self._spend(str.__len__(value), depth)
            return str.__str__(value)
        if base is int:
            number = int.__int__(value)
            self._spend(number.bit_length() // 4, depth)
            return number if -SMALL < number < SMALL else {"$": "int", "hex": hex(number)}
        if base in ATOMS:
            return float.__float__(value) if base is float else value
        if base in VALUES:
            if base is range and value[limits.VALUE_UNITS :]:
                return self.describe_oversize(value)
            parts = [*VALUES[base][0](value)]
            return {"$": base.__name__, "v": self._items(parts, base, depth, live)}
        if live and id(value) in self.links.numbers:
            return {"$": "linked", "n": self.links.numbers[id(value)]}
        self._spend(base.__len__(value), depth)
        items = plain.contents(value, base)
        if not live:
            inner = self._items(items, base, depth, live)
            name = "dict" if base in MAPPINGS else base.__name__
            return inner if base is list else {"$": name, "v": inner}
        wire = {"$": base.__name__, "n": self.links.add(Link(value, base, items))}
        if type(value) in (deque, defaultdict):
            setting = value.maxlen if base is deque else value.default_factory
            wire["setting"] = self.encode_part(setting, depth + 1, live)
        return wire | {"v": self._items(items, base, depth, live)}

    def _items(self, items: list[Any], base: Any, depth: int, live: bool) -> list[Wire]:
        if set(map(type, items)) <= {str}:  # By far the most common case.
            self._spend(sum(map(len, items)), depth)
            return items
        self._spend(len(items) * (base in VALUES), depth)
        keys = len(items) // 2 if base in MAPPINGS else len(items) * (base in (set, frozenset))
        outside, encoded = self.in_keys, []
        for position, item in enumerate(items):
            self.in_keys = outside or position < keys
            encoded.append(self.encode_part(item, depth + 1, live))
        self.in_keys = outside
        return encoded

    def _spend(self, units: int, depth: int) -> None:
        if self.units + units > self._most or depth > limits.VALUE_DEPTH:
            raise TooBig
        self.units += units

    def encode_error(self, error: BaseException, depth: int) -> Wire:
        """Encode an exception, so that the other side can make a real one of it."""
        kind = type(error)
        args = error.__reduce__()[1] if plain.is_shared(kind) else error.args
        parts = self.encode_part([kind, args, error.__cause__], depth + 1, False)
        return {"$": "error", "n": self.number(error), "v": parts}

    def side_effects(self) -> SideEffects | None:
        """Return the changes to the linked containers. Raises `TooBig` if one is too large."""
        if not self.links.by_number:
            return None
        self._most, self.in_keys = self.units + limits.VALUE_UNITS, False
        changed = [
            (number, self._changed_items(link)) for number, link in self.links.take_changed()
        ]
        forgotten = self.links.take_unheld()
        return SideEffects(changed, forgotten) if changed or forgotten else None

    def _changed_items(self, link: Link) -> list[Wire]:
        self._spend(len(link.known), 0)
        return self._items(link.known, link.base, 0, True)

    # ---- Decoding ----

    def decode(self, wire: Wire) -> Any:
        if type(wire) is list:
            if set(map(type, wire)) <= ATOMS:
                return wire
            return [self.decode(item) for item in wire]
        return self.decode_tagged(wire) if type(wire) is dict else wire

    def decode_tagged(self, wire: dict[str, Any]) -> Any:
        match wire["$"]:
            case "int":
                return int(wire["hex"], 16)
            case "type":
                return TYPES[wire["name"]]
            case "yours":
                return self.own.objects[wire["n"]]
            case "linked":
                return self.links.by_number[wire["n"]].container
            case "error":
                return self._error(wire["n"], *self.decode(wire["v"]))
            case "object" | "class":
                return self.represent(wire)
        base = TYPES[wire["$"]]
        if base not in CONTAINERS:
            return VALUES[base][1](*self.decode(wire["v"]))
        setting = self.decode(wire.get("setting"))
        if base is deque:
            return self.decode_into(deque(maxlen=setting), base, wire)
        return self.decode_into(defaultdict(setting) if base is defaultdict else base(), base, wire)

    def decode_into(self, container: Any, base: Any, wire: Wire) -> Any:
        link = Link(container, base, [])
        if "n" in wire:  # First, since it may contain itself.
            self.links.add(link, int(wire["n"]))
        self._refill(link, wire["v"])
        return container

    def _refill(self, link: Link, items: list[Wire]) -> None:
        plain.fill(link.container, link.base, list.copy(self.decode(items)))
        link.known = plain.contents(link.container, link.base)

    def _error(self, number: int, kind: Any, args: tuple[Any, ...], cause: Any) -> BaseException:
        if number in self.foreign.objects:
            return self.foreign.objects[number]  # type: ignore[no-any-return]
        if not issubclass(kind, BaseException):
            raise TypeError(kind)
        error: BaseException = kind.__new__(kind, *args)
        error.args = args
        if plain.is_shared(kind):
            with suppress(TypeError):  # Its arguments may have been changed since it was made.
                error = kind(*args)
        error.__cause__ = cause
        self.foreign.add(number, error)
        return error

    def apply(self, side_effects: SideEffects | None) -> None:
        if side_effects is None:
            return
        for number, items in side_effects.changed:
            self._refill(self.links.by_number[number], items)
        for number in side_effects.forgotten:
            self.links.drop(number)
