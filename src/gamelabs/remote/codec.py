"""The grader's codec: proxies for the student's objects, and what the suite's may show."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from types import FunctionType
from typing import Any

from gamelabs import limits
from gamelabs.remote import active
from gamelabs.remote.lazy_import import Deferred, resolve
from gamelabs.remote.proxies import NamedProxy, Proxy, ProxyClass, make_proxy_class
from gamelabs.sandbox.connection import StudentCrash
from gamelabs.wire import plain
from gamelabs.wire.codec import Codec, ObjectTable, TooBig
from gamelabs.wire.links import Link
from gamelabs.wire.messages import SPECIAL_METHODS, SideEffects, Wire

FILE_METHODS = (
    *("read", "readline", "readlines", "write", "writelines", "seek", "tell", "flush", "close"),
    *("__iter__", "__next__", "__enter__", "__exit__"),
)
HARMLESS_TO_LACK = ("__repr__", "__format__", "__hash__")
ROOM = 3 * limits.VALUE_UNITS  # For a value, and the arguments that were changed beside it.
# All that decoding raises when what it is given is no value.
NONSENSE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def offered_methods(value: Any) -> list[str]:
    """Return the methods that student code may use on an object of the suite.

    It may call a function, loop over an iterator, and read or write a file.
    """
    if type(value) is not FunctionType and not isinstance(value, type):
        if "readline" in (names := dir(value)):
            return [name for name in FILE_METHODS if name in names]
        if isinstance(value, Iterator) and not callable(value):
            return ["__iter__", "__next__"]
    return ["__call__"] if callable(value) else []


def is_withheld(value: Any, name: str) -> bool:
    """Whether a right program might need this attribute, which is there but is not offered."""
    if type(value) in plain.ROUTINES:
        return False
    if name in SPECIAL_METHODS:
        method = getattr(type(value), name, None)
        return name not in HARMLESS_TO_LACK and method not in (None, getattr(object, name, None))
    if name.startswith("_"):
        return False
    missing = object()
    dynamic = hasattr(type(value), "__getattr__")
    return dynamic or inspect.getattr_static(value, name, missing) is not missing


class GraderCodec(Codec):
    def __init__(self) -> None:
        super().__init__(first=0)
        self.epoch = 0
        self.is_decoding = False  # A message is half read, so nothing may be asked.
        self.hashes: dict[int, int] = {}  # By the proxy's id.
        self._aliased = False
        self._originals: dict[int, Link] = {}  # Containers as they were before student code wrote.

    def renew(self) -> None:
        """Let go of the student's objects."""
        self.epoch, self.foreign, self.hashes = self.epoch + 1, ObjectTable(), {}
        self.links.keep_first(0)

    def undo_writes(self) -> None:
        """Undo student code's changes to the suite's containers.

        A fresh import of the suite is not enough, since a library's data outlives it.
        """
        while self._originals:
            _, link = self._originals.popitem()
            plain.fill(link.container, link.base, link.known)

    def describe(self, value: Any, depth: int, live: bool) -> Wire:
        kind = type(value)
        if kind is NamedProxy:
            return self.encode_part(value.function, depth, live)
        if issubclass(kind, Deferred):
            return self.encode_part(resolve(value), depth, live)
        if issubclass(kind, Proxy | ProxyClass):
            raise active.test().refuse("a student's object from an earlier exercise")
        if isinstance(value, BaseException):
            return self.encode_error(value, depth)
        if isinstance(value, type) and issubclass(value, BaseException):
            errors = [base for base in value.__bases__ if issubclass(base, BaseException)]
            bases = self.encode_part(errors, depth + 1, False)
            about = {"name": value.__name__, "module": value.__module__, "bases": bases}
            return {"$": "class", "n": self.number(value), **about}
        if base := plain.base_of(value):
            data = self.encode_data(value, base, depth, live)
            if base is tuple and hasattr(kind, "_fields"):
                return {"$": "object", "name": kind.__name__, "fields": value._fields, "data": data}
            return data
        methods = offered_methods(value)
        methods += [m for m in SPECIAL_METHODS if m not in methods and is_withheld(value, m)]
        name = value.__name__ if kind in plain.ROUTINES else kind.__name__
        about = {"name": name, "methods": methods, "binds": kind is FunctionType}
        return {"$": "object", "n": self.number(value), **about}

    def describe_oversize(self, value: Any) -> Wire:
        most = f"{limits.VALUE_UNITS:,} items and characters, or {limits.VALUE_DEPTH} levels"
        raise active.test().refuse(f"a {type(value).__name__} of over {most}")

    def side_effects(self) -> SideEffects | None:
        try:
            return super().side_effects()
        except TooBig:
            what = "a list or dictionary that has grown too large to copy"
            raise active.test().refuse(what) from None

    def read(self, wire: Wire, side_effects: SideEffects | None = None) -> Any:
        """Decode what the student's process sent. Raises `StudentCrash` if that is no value."""
        self.is_decoding, self._aliased = True, False
        try:
            value = self.decode(wire)
            links = (
                [self.links.by_number[number] for number, _ in side_effects.changed]
                if side_effects
                else []
            )
            changed = [link.container for link in links]
            for link in links:
                self._originals.setdefault(id(link.container), replace(link))
            self.apply(side_effects)
            # A few lists that hold each other twice over are small to send, and endless to show.
            is_huge = self._aliased and plain.weight([value, changed]) > ROOM
        except NONSENSE:
            raise StudentCrash("crash") from None
        finally:
            self.is_decoding = False
        if is_huge:
            raise StudentCrash("huge")
        return value

    def decode_tagged(self, wire: dict[str, Any]) -> Any:
        self._aliased |= wire["$"] == "linked"
        value = super().decode_tagged(wire)
        if wire["$"] == "PurePath" and not active.test().is_shared(value):
            return PurePath(value)  # It compares as a path does, but cannot read or write.
        return value

    def represent(self, wire: Wire) -> Any:
        number = wire["n"]
        if number not in self.foreign.objects:
            if wire["$"] == "class":
                self.foreign.add(number, self._proxy_class(wire))
            else:
                self._add_proxy(number, wire)
        elif "data" in wire:
            self.decode(wire["data"])  # For the sake of the links in it.
        made = self.foreign.objects[number]
        if "hash" in wire:
            self.hashes[id(made)] = int(wire["hash"])
        return made

    def _proxy_class(self, wire: Wire) -> ProxyClass:
        methods = [name for name in wire["methods"] if name in SPECIAL_METHODS]
        bases = self.decode(wire["bases"])
        if not all(isinstance(base, ProxyClass) or plain.is_shared(base) for base in bases):
            raise TypeError(bases)
        return make_proxy_class(
            wire["name"], str(wire["module"]), bases, methods, "oversize" in wire
        )

    def _add_proxy(self, number: int, wire: Wire) -> None:
        described = wire["class"]
        proxy_class = (
            self._proxy_class(described) if "oversize" in described else self.decode(described)
        )
        if not isinstance(proxy_class, ProxyClass):
            raise TypeError(proxy_class)
        create: Any = super(Proxy, proxy_class).__new__  # type: ignore[misc]
        data = wire.get("data")
        if isinstance(data, dict) and (base := plain.TYPES[data["$"]]) in plain.CONTAINERS:
            self.foreign.add(number, proxy := create(proxy_class))
            self.decode_into(proxy, base, data)
        else:
            self.foreign.add(number, create(proxy_class, *[self.decode(data)] * ("data" in wire)))
