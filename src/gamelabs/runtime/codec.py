"""The codec in a student's process: it describes their objects, and stands in for the suite's."""

from collections import namedtuple
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import MethodType
from typing import Any

from gamelabs.wire import plain
from gamelabs.wire.codec import Codec, ObjectTable
from gamelabs.wire.messages import SPECIAL_METHODS, Wire

# Takes an object's number, the name of a method, its arguments and its keywords.
Use = Callable[[int, str, Any, dict[str, Any]], Any]


class StudentCodec(Codec):
    def __init__(self, use: Use) -> None:
        super().__init__(first=1)
        self.use = use
        self.epoch = 0
        self._classes: dict[int, Wire] = {}

    def enter(self, epoch: int) -> None:
        if epoch != self.epoch:
            self.epoch, self.own, self._classes = epoch, ObjectTable(), {}
            self.links.keep_first(0)

    def describe(self, value: Any, depth: int, live: bool) -> Wire:
        kind = type(value)
        if issubclass(kind, type):
            return self._class(value)
        if issubclass(kind, BaseException) and plain.is_shared(kind):
            return self.encode_error(value, depth)
        wire = {"$": "object", "n": self.number(value), "class": self._class(kind)}
        if self.in_keys:  # The grader needs this while it is still reading, and cannot ask.
            with suppress(TypeError):  # It is only part of a key that has a hash of its own.
                wire["hash"] = hash(value)
        if base := plain.base_of(value):
            wire["data"] = self.encode_data(value, base, depth + 1, live=True)
        return wire

    def describe_oversize(self, value: Any) -> Wire:
        kind = plain.base_of(value) or BaseException
        described = {**self._class(kind), "bases": [], "oversize": True}
        return {"$": "object", "n": self.number(value), "class": described}

    def _class(self, kind: type) -> Wire:
        if id(kind) not in self._classes:
            self._classes[id(kind)] = {
                "$": "class",
                "n": self.number(kind),
                "name": kind.__name__,
                "module": str(kind.__module__),
                "bases": [self._base(base) for base in kind.__bases__ if base is not object],
                "methods": [name for name in vars(kind) if name in SPECIAL_METHODS],
            }
        return self._classes[id(kind)]

    def _base(self, kind: type) -> Wire:
        if kind in plain.EXTENSIBLE or kind in plain.ERRORS.values():
            return {"$": "type", "name": kind.__name__}
        return self._class(kind)

    def represent(self, wire: Wire) -> Any:
        if "fields" in wire:
            return _record(wire["name"], tuple(wire["fields"]))(*self.decode(wire["data"]))
        number = wire["n"]
        if number not in self.foreign.objects:
            if wire["$"] == "class":
                bases = tuple(self.decode(wire["bases"]))
                made = plain.library_error(wire["module"], wire["name"])
                self.foreign.add(number, made or type(wire["name"], bases, {}))
            else:
                self.foreign.add(number, self._suite_object(wire))
        return self.foreign.objects[number]

    def _suite_object(self, wire: Wire) -> Any:
        made = _class_with(tuple(wire["methods"]), wire["binds"])()
        made._use = lambda *use: self.use(wire["n"], *use)
        made.__name__ = made.__qualname__ = wire["name"]
        return made


class SuiteObject:
    """Stands for an object of the suite. It holds nothing of it but a number and a name."""

    _use: Callable[[str, Any, dict[str, Any]], Any]

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            self._use(name, (), {})  # The grader refuses, but learns that this was needed.
        raise AttributeError(f"what the test passed in has no attribute {name!r} to show")

    def __repr__(self) -> str:
        return f"<{self.__name__}>"


def label_suite_object(value: Any) -> str:
    """Return the text of one of the suite's objects in a snapshot, and nothing for any other."""
    return repr(value) if issubclass(type(value), SuiteObject) else ""


@cache
def _class_with(methods: tuple[str, ...], binds: bool) -> Any:
    def forward(name: str) -> Callable[..., Any]:
        def method(self: SuiteObject, /, *args: Any, **keywords: Any) -> Any:
            result = self._use(name, args, keywords)
            if result is NotImplemented and name in (
                "__bool__",
                "__str__",
            ):  # Any object has these.
                return name == "__bool__" or repr(self)
            return result

        return method

    namespace = {name: forward(name) for name in methods}
    kind = "iterator" if "__next__" in methods else "object"
    namespace["__hash__"] = object.__hash__
    if binds:  # A function that is put into a class becomes a method.
        namespace["__get__"] = lambda self, owner, _=None: (
            self if owner is None else MethodType(self, owner)
        )
    return type("function" if "__call__" in methods else kind, (SuiteObject,), namespace)


@cache
def _record(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields, rename=True)
