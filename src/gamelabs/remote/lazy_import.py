"""What a test file gets when it imports its lab.

No student's code runs while the file is imported, where one missing name would cost every test.
So each name that it takes from the lab is at first `Deferred`, and is looked up afterwards.
"""

import dis
import inspect
import operator
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from types import ModuleType
from typing import Any

from gamelabs.program.source import Source
from gamelabs.remote import active
from gamelabs.wire import plain

# A test's patches to these reach student code, so `lab.random` may as well be the test's own.
SHARED_MODULES = ("random", "time")


class Deferred:
    """A value to be worked out from the student's file. It can be used before that is done."""

    def __init__(self, made: list["Deferred"], action: Any, *args: Any, **keywords: Any) -> None:
        vars(self).update(_made=made, _action=action, _args=args, _keywords=keywords)

    def __getattribute__(self, name: str) -> Any:
        if name == "__doc__" and active.current():
            return resolve(self).__doc__
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and not active.current():
            raise AttributeError(name)
        return self._then(getattr, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._then(setattr, name, value)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self._then(_call, *args, **keywords)

    def __eq__(self, other: object) -> Any:
        return resolve(self) == other if active.current() else self is other

    def __hash__(self) -> int:
        return hash(resolve(self)) if active.current() else id(self)

    def __repr__(self) -> str:
        if active.current() and active.test().is_suite(sys._getframe(1)):
            return repr(resolve(self))
        return "<a value from the lab>"

    def __mro_entries__(self, bases: Any) -> Any:
        raise active.test().refuse("a class that extends a student's class")

    def _then(self, action: Any, /, *args: Any, **keywords: Any) -> Any:
        if active.current():
            return action(resolve(self), *args, **keywords)
        self._made.append(later := Deferred(self._made, action, self, *args, **keywords))
        return later


class Placeholder(Deferred):
    """Stands for a name in a suite whose tests are only listed here, and run somewhere else."""

    def __mro_entries__(self, bases: Any) -> Any:
        return ()


def _call(function: Any, /, *args: Any, **keywords: Any) -> Any:
    return function(*args, **keywords)


def _later(action: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args: self._then(action, *args)


def _now(action: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args: action(resolve(self), *args)


def _reflected(action: Callable[..., Any]) -> Callable[..., Any]:
    return _later(lambda value, other: action(other, value))


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or"):
    setattr(Deferred, f"__{_name}__", _later(getattr(operator, f"__{_name}__")))
    setattr(Deferred, f"__r{_name}__", _reflected(getattr(operator, f"__{_name}__")))
for _name in ("getitem", "setitem", "neg"):
    setattr(Deferred, f"__{_name}__", _later(getattr(operator, _name)))
_NEEDING_A_VALUE: list[Callable[..., Any]] = [len, iter, bool, str, int, float, format]
_NEEDING_A_VALUE += [
    operator.index,
    operator.contains,
    operator.lt,
    operator.le,
    operator.gt,
    operator.ge,
]
for _action in _NEEDING_A_VALUE:
    setattr(Deferred, f"__{_action.__name__}__", _now(_action))


def resolve(value: Any) -> Any:
    """Return `value` with the student's own values in place of whatever is deferred in it."""
    if type(value) in (tuple, frozenset):
        return type(value)(map(resolve, value))
    if not issubclass(type(value), Deferred):
        return value
    known = active.test().resolved
    if id(value) not in known:
        keywords = {name: resolve(arg) for name, arg in value._keywords.items()}
        known[id(value)] = value, value._action(*resolve(value._args), **keywords)
    return known[id(value)][1]


def put_in_place(
    resolved: Mapping[int, tuple[Any, Any]], roots: Iterable[Any], modules: Collection[str]
) -> None:
    """Replace what is deferred by the student's own values, as `isinstance` and `except` need.

    It looks in the `roots`, their containers, and the classes and instances of these `modules`.
    """
    seen = {id(__builtins__)}

    def replaced(value: Any) -> Any:
        kind = type(value)
        if id(value) in resolved:
            return resolved[id(value)][1]
        if kind in (tuple, frozenset):
            items = [*map(replaced, value)]
            return value if all(map(operator.is_, items, value)) else kind(items)
        if kind in plain.ATOMS or id(value) in seen:
            return value
        seen.add(id(value))
        if (base := plain.base_of(value)) in plain.CONTAINERS:
            contents = tuple(plain.contents(value, base))
            if (new := replaced(contents)) is not contents:
                plain.fill(value, base, [*new])
        elif issubclass(kind, type) and value.__module__ in modules:
            for name, old in [*vars(value).items()]:
                if (new := replaced(old)) is not old:
                    setattr(value, name, new)
        elif kind.__module__ in modules:
            replaced(getattr(value, "__dict__", None))
        return value

    for root in roots:
        replaced(root)


def require_names(test: Callable[..., Any]) -> None:
    """End the running test if it uses an imported name that the student's file lacks.

    Otherwise `assert f is not None` would pass on an empty file.
    """
    function = inspect.unwrap(test)
    code, names = function.__code__, function.__globals__
    if missing := {name for name in code.co_names if deferred_name(names.get(name))}:
        used = {each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"}
        for name in sorted(missing & used):
            with suppress(Exception):
                resolve(names[name])


def _owner(module: str) -> Any:
    """Return the target of an operation on one of the lab's further modules, or on its file."""
    return active.test().own_module(module) if module else None


def read_name(name: str, module: str = "") -> Any:
    value = active.test().operate("get", _owner(module), name)
    return sys.modules[name] if name in SHARED_MODULES and _is_module(value) else value


def _is_module(value: Any) -> bool:
    return (type(value).__module__, type(value).__name__) == ("builtins", "module")


class LabModule(ModuleType):
    """The student's file. Whatever a test reads from it or sets in it is read or set there.

    With `further`, it is the lab's further module of that name.
    """

    def __init__(
        self,
        name: str,
        read_stub: Callable[[], Source],
        kind: type[Deferred] = Deferred,
        further: str = "",
    ) -> None:
        super().__init__(name)
        own = {"__stub__": read_stub, "__deferred__": [], "__kind__": kind, "__further__": further}
        super().__getattribute__("__dict__").update(own)

    def __getattribute__(self, name: str) -> Any:
        if name == "__all__":
            return [each for each in self.__stub__().definitions if not each.startswith("_")]
        if active.current() and name == "__dict__":
            if sys._getframe(1).f_globals.get("__name__") == "doctest":  # It would find nothing.
                raise active.test().refuse("doctest to find the student's examples")
            return active.test().operate("vars", _owner(self.__further__), logged=False)
        if name.startswith("__") and not (active.current() and name == "__doc__"):
            return super().__getattribute__(name)
        if active.current():
            return read_name(name, self.__further__)
        later = self.__kind__(self.__deferred__, read_name, name, self.__further__)
        self.__deferred__.append(later)
        return later

    def __setattr__(self, name: str, value: Any) -> None:
        if active.current():
            active.test().operate("set", _owner(self.__further__), name, value, logged=False)
        else:
            self.__deferred__.append(Deferred(self.__deferred__, setattr, self, name, value))

    def __delattr__(self, name: str) -> None:
        active.test().operate("delete", _owner(self.__further__), name, logged=False)

    def __dir__(self) -> Any:
        return active.test().operate("dir", _owner(self.__further__), logged=False)


def deferred_values(lab: ModuleType | None) -> list[Deferred]:
    """Return all that a suite did with its lab while it was being imported, in order."""
    return lab.__deferred__ if isinstance(lab, LabModule) else []


def imported_names(lab: ModuleType | None) -> list[str]:
    return [*filter(None, map(deferred_name, deferred_values(lab)))]


def deferred_name(value: Any) -> str:
    """Return the name in the student's file that `value` stands for, or "" if it is no name."""
    is_name = issubclass(type(value), Deferred) and value._action is read_name
    return value._args[0] if is_name else ""
