"""`CallLog` names a student's objects, and tells what a test did with them as code to type."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

from gamelabs.remote.call import Call
from gamelabs.remote.lazy_import import deferred_name
from gamelabs.remote.proxies import NamedProxy, Proxy, ProxyClass

KEPT_CALLS = 200
SHOWN_CALLS = 6
CHANGING_NOTHING = ("get", "__iter__", "__len__", "__bool__", "__eq__", "__ne__")


class LogEntry(NamedTuple):
    number: int
    call: Call
    variable: str = ""  # The name that its result goes by, if the call made an object.

    def written(self) -> str:
        code = self.call.written()
        return f"{self.variable} = {code}" if self.variable else code


def is_worth_telling(call: Call) -> bool:
    """Whether a call is worth showing, unlike a function's look-up or a loop's `__next__`."""
    if not call.is_live:
        return True
    if call.operation == "get":
        return not callable(call.value)
    is_incidental = call.operation in (*CHANGING_NOTHING, "__next__", "__exit__")
    return not is_incidental and call.value is not NotImplemented


class CallLog:
    """The names of a student's objects, and the calls that made or changed them.

    It lasts as long as those objects do. An object is known by the id of its proxy.
    """

    def __init__(self) -> None:
        self.names: dict[int, str] = {}
        self.makers: dict[int, LogEntry] = {}  # The call that made each object.
        self._owners: dict[int, frozenset[int]] = {}  # What a method or a part was taken from.
        self._entries: deque[LogEntry] = deque(maxlen=KEPT_CALLS)  # Calls that may change one.
        self._numbers = count()
        self._taken: Counter[str] = Counter()
        self._lasting: Counter[str] | None = None  # The names that were taken before any test.

    def begin_test(self) -> None:
        self._lasting = self._taken if self._lasting is None else self._lasting
        self._taken = self._lasting.copy()

    def name_of(self, value: Any) -> str:
        if type(value) is NamedProxy:
            return value.name
        return self.names.get(id(value)) or deferred_name(value)

    def subjects(self, values: Iterable[Any]) -> frozenset[int]:
        """Return the student's objects that these values are, or were taken from."""
        return frozenset(each for value in values for each in self._owners.get(id(value), ()))

    def add(self, call: Call) -> None:
        """Name what a live call brought back, and keep the call if it may matter later."""
        key, is_object = id(call.value), issubclass(type(call.value), Proxy | ProxyClass)
        if is_object and call.operation == "get" and not (call.subjects and key in self.names):
            self.names[key] = call.written()
            self._owners.setdefault(key, call.subjects)
        elif is_object and key not in self.names:
            self.names[key] = self._new_name(type(call.value).__name__)
            call.subjects = self._owners[key] = call.subjects | {key}
            self.makers[key] = LogEntry(next(self._numbers), call, self.names[key])
        elif call.subjects and call.operation not in CHANGING_NOTHING:
            self._entries.append(LogEntry(next(self._numbers), call))

    def before(self, call: Call, latest: Sequence[Call]) -> list[str]:
        """Return the earlier calls that led to the objects in `call`, one of the `latest`."""
        later = latest[latest.index(call) :] if call in latest else [call]
        entries = [self.makers[each] for each in call.subjects if each in self.makers]
        entries += [entry for entry in self._entries if entry.call.subjects & call.subjects]
        lines = [entry.written() for entry in sorted(entries) if entry.call not in later]
        return [*lines[:2], "...", *lines[3 - SHOWN_CALLS :]] if lines[SHOWN_CALLS:] else lines

    def _new_name(self, kind: str) -> str:
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind[:40]).lower()
        self._taken[name] += 1
        return name if self._taken[name] == 1 else f"{name}{self._taken[name]}"
