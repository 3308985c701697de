"""What stands in a test for a student's object, and for its class.

A proxy holds nothing. Whatever is done to it is done to the object, by the running test's `Caller`.
"""

import sys
import types
from collections.abc import Callable
from numbers import Number
from typing import Any

from gamelabs import limits
from gamelabs.errors import GraderFault
from gamelabs.remote import active
from gamelabs.wire import plain

# What Python and pytest keep on an exception for their own use.
RAISING = {"__traceback__", "__context__", "__suppress_context__", "__notes__", "with_traceback"}
OWN_ATTRIBUTES = {"__class__", "__copy__", "__deepcopy__", *RAISING}
OWN_CLASS_ATTRIBUTES = {
    *("__class__", "__name__", "__qualname__", "__module__", "__mro__", "mro", "__bases__"),
    *("__base__", "__subclasses__", "__new__", "__init_subclass__", "__subclasshook__"),
    *("__copy__", "__deepcopy__", "__eq__", "__ne__", "_passes_for", "_oversize"),
}
# `inspect` and `isinstance` take a proxy of one of these for the real thing.
PASSES_FOR = {
    kind.__name__: kind
    for kind in (types.FunctionType, types.GeneratorType, types.MethodType, map, filter, zip)
}
ALWAYS_HERE = ("__eq__", "__ne__", "__hash__", "__repr__", "__str__")
MEASURING = ("__lt__", "__le__", "__gt__", "__ge__", "__sub__", "__rsub__")


def _special(name: str) -> Callable[..., Any]:
    def method(self: Any, /, *args: Any, **keywords: Any) -> Any:
        return active.test().operate(name, self, *args, keywords=keywords)

    return method


def _measuring(name: str) -> Callable[..., Any]:
    """Return a proxy's method for an operator that may measure a result against a plain number.

    One that agreed with everything would pass, so only a class that the lab asks for is trusted.
    """

    def method(self: Any, other: Any) -> Any:
        test, base = active.test(), plain.base_of(self)
        if isinstance(other, Number) and not isinstance(other, Proxy):
            is_trusted = test.is_class_of_the_lab(type(self))
            # To a library, such as `pytest.approx`, a number is always its value.
            if base in (int, float) and not (is_trusted and test.is_suite(sys._getframe(1))):
                return getattr(base, name)(self, other)
            if not is_trusted:
                return NotImplemented
        return test.operate(name, self, other)

    return method


def _attribute(owner: Any, name: str) -> Any:
    if (test := active.current()) is None:
        raise AttributeError(name)
    # Libraries look for all sorts of private names, which is no call of the test's.
    logged = not name.startswith("_") or test.is_suite(sys._getframe(2))
    return test.operate("get", owner, name, logged=logged)


def _is_known(proxy: Any) -> bool:
    test = active.current()
    return test is not None and test.knows(proxy)


class ProxyClass(type):
    """The type of a student's class. Each has the bases and special methods of its original."""

    _oversize: bool  # It stands for plain data that is too large to copy.
    _passes_for: type | None

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> "ProxyClass":
        if "_oversize" not in namespace:
            raise active.test().refuse(f"the class {name}, which extends a student's class")
        return super().__new__(cls, name, bases, namespace)

    def __getattribute__(cls, name: str) -> Any:
        if name in OWN_CLASS_ATTRIBUTES or not _is_known(cls):
            return type.__getattribute__(cls, name)
        return _attribute(cls, name)

    def __bool__(cls) -> bool:
        return True

    def __dir__(cls) -> Any:
        return active.test().operate("dir", cls)

    __setattr__, __delattr__, __call__ = _special("set"), _special("delete"), _special("__call__")
    # An enum is a collection as well as a class.
    __iter__, __len__ = _special("__iter__"), _special("__len__")
    __getitem__, __contains__ = _special("__getitem__"), _special("__contains__")


class Proxy:
    """The first base of each `ProxyClass`. Any plain type that it extends comes after it."""

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return type(self)._passes_for or type(self)  # type: ignore[attr-defined]
        return super().__getattribute__(name) if name in OWN_ATTRIBUTES else _attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in RAISING:
            super().__setattr__(name, value)
        else:
            active.test().operate("set", self, name, value)

    __delattr__, __dir__, __copy__ = _special("delete"), _special("dir"), _special("copy")

    def __deepcopy__(self, memo: Any) -> Any:
        return active.test().operate("deepcopy", self)

    def __eq__(self, other: object) -> Any:
        return self is other if _busy() else _compare("__eq__", self, other)

    def __ne__(self, other: object) -> Any:
        return _compare("__ne__", self, other)

    def __hash__(self) -> int:
        if (base := plain.base_of(self)) and base not in plain.CONTAINERS:
            return hash(plain.as_plain(self, base))
        if _is_known(self):
            if (known := active.test().known_hash(self)) is not None:
                return known
            if not _busy():
                return int(active.test().operate("__hash__", self, logged=False))
        return object.__hash__(self)

    def __repr__(self) -> str:
        return _text("__repr__", self)

    def __str__(self) -> str:
        return _text("__str__", self)


def _busy() -> bool:
    """Whether the student's side cannot be asked anything just now."""
    return active.current() is None or active.test().is_decoding


def _compare(name: str, proxy: Any, other: Any) -> Any:
    """Compare a proxy with `other`. The student's method runs only if `other` is a proxy too."""
    if type(proxy)._oversize:
        if plain.weight(other) > limits.VALUE_UNITS:
            raise active.test().refuse("an expected value that is too large to copy")
        return NotImplemented
    if isinstance(other, Proxy):
        return active.test().operate(name, proxy, other)
    base = plain.base_of(proxy)
    return getattr(plain.as_plain(proxy, base), name)(other) if base else NotImplemented


def _text(name: str, proxy: Any) -> str:
    """Return the `repr` or `str` of a proxy.

    If the suite asks, this is a call like any other. If a library asks, it must never fail.
    """
    if active.current() and active.test().is_suite(sys._getframe(2)):
        return str.__str__(active.test().operate(name, proxy))
    return quiet_text(name, proxy) or f"<{type(proxy).__name__} object>"


def quiet_text(name: str, proxy: Any) -> str:
    if _busy() or type(proxy)._oversize or not active.test().knows(proxy):
        return ""
    try:
        return str.__str__(active.test().operate(name, proxy, logged=False))
    except GraderFault:
        raise
    except (Exception, SystemExit):
        return ""


def make_proxy_class(
    name: str, module: str, bases: list[type], methods: list[str], oversize: bool
) -> ProxyClass:
    proxy_classes: list[type] = [base for base in bases if isinstance(base, ProxyClass)]
    real = [base for base in bases if not isinstance(base, ProxyClass)]
    if error := plain.library_error(module, name):  # So that `except JSONDecodeError` works.
        real = [error]
    namespace: dict[str, Any] = {
        method: _measuring(method) if method in MEASURING else _special(method)
        for method in methods
        if method not in ALWAYS_HERE
    }
    if (module, name) == ("builtins", "function"):  # In a class of the test's, it is a method.
        namespace["__get__"] = lambda self, owner, _=None: (
            self if owner is None else types.MethodType(self, owner)
        )
    kinds = plain.TYPES if oversize else PASSES_FOR if module == "builtins" else {}
    namespace |= {"__module__": module, "_oversize": oversize, "_passes_for": kinds.get(name)}
    return ProxyClass(name, (*(proxy_classes or [Proxy]), *real), namespace)


class NamedProxy:
    """A student's function, under a name that the suite chooses for messages."""

    def __init__(self, function: Any) -> None:
        self.function = function
        self.name = "function"

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return active.test().operate("__call__", self, *args, keywords=keywords)
