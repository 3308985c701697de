"""Putting a suite's data back as it was collected, so that no student meets another's traces."""

import copy
import io
import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import tee
from operator import is_
from types import FunctionType
from typing import Any

from gamelabs.sandbox import plain
from gamelabs.suite import Suite
from gamelabs.suite.imports import Deferred, LabModule


class Memory:
    """Covers the suite's globals, parameters, classes and functions, and whatever those hold.

    Two kinds of value are *unsettled*, and are put back as something else: what is deferred
    becomes the student's own value, and an iterator becomes a new one with the same items.
    """

    def __init__(self, suite: Suite) -> None:
        modules = [module for module in suite.modules.values() if not isinstance(module, LabModule)]
        self.module_names = {module.__name__ for module in modules}
        self.containers: list[tuple[Any, type, list[Any], bool]] = []  # The last: any is unsettled.
        self.classes: list[tuple[type, dict[str, Any]]] = []
        self.iterators: dict[int, Iterator[Any]] = {}  # By the original's id; never advanced.
        self.chances: list[tuple[random.Random, Any]] = []
        self.seen = {id(vars(module).get("__builtins__")): False for module in modules}
        for module in modules:
            self._remember(vars(module))
        for item in suite.items:
            if hasattr(item, "callspec"):
                self._remember(item.callspec.params)

    def _remember(self, value: Any) -> bool:
        """Returns whether `value` is unsettled, or is a tuple with something unsettled in it."""
        kind = type(value)
        if kind in (tuple, frozenset):
            return bool(
                [True for it in value if type(it) not in plain.ATOMS and self._remember(it)]
            )
        if kind in plain.ATOMS or id(value) in self.seen:
            return self.seen.get(id(value), False)
        is_iterator = issubclass(kind, Iterator) and not issubclass(kind, io.IOBase)
        self.seen[id(value)] = is_iterator or issubclass(kind, Deferred)
        if is_iterator:
            (self.iterators[id(value)],) = tee(map(self._remembered, value), 1)
        elif (base := plain.base_of(value)) in plain.CONTAINERS:
            items = plain.contents(value, base)
            self.containers.append((value, base, items, self._remember(tuple(items))))
        elif kind is random.Random:
            self.chances.append((value, value.getstate()))
        elif issubclass(kind, type) and value.__module__ in self.module_names:
            self.classes.append((value, dict(vars(value))))
            self._remember(tuple(vars(value).values()))
        elif kind is FunctionType and value.__module__ in self.module_names:
            self._remember(value.__defaults__)
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # It is empty.
                    self._remember(cell.cell_contents)
        elif kind.__module__ in self.module_names and hasattr(value, "__dict__"):
            self._remember(vars(value))
        return self.seen[id(value)]

    def _remembered(self, item: Any) -> Any:
        self._remember(item)
        return item

    def restore(self, worked_out: dict[int, tuple[Any, Any]]) -> None:
        """`worked_out` has the student's values for what was deferred, by its id."""
        new = {key: copy.copy(iterator) for key, iterator in self.iterators.items()}
        new |= {key: value for key, (_, value) in worked_out.items()}

        def settled(value: Any) -> Any:
            if type(value) not in (tuple, frozenset):
                return new.get(id(value), value)
            items = [*map(settled, value)]
            return value if all(map(is_, items, value)) else type(value)(items)

        for container, base, items, unsettled in self.containers:
            due = [*map(settled, items)] if unsettled else items
            now = plain.contents(container, base)
            if len(now) != len(due) or not all(map(is_, now, due)):
                plain.fill(container, base, due)
        for kind, attributes in self.classes:
            for name in vars(kind).keys() - attributes.keys():
                delattr(kind, name)
            for name, value in attributes.items():
                if vars(kind).get(name) is not (due := settled(value)):
                    setattr(kind, name, due)
        for chance, state in self.chances:
            chance.setstate(state)


memory_of = cache(Memory)
