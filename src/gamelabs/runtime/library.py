"""Isolating student code's changes to Python's own modules, and seeding its random numbers."""

import os
import random
from collections.abc import Collection
from operator import is_
from random import Random as Usual
from types import ModuleType
from typing import Any

MISSING: Any = object()
# All the state of these modules is in their names, or in the seed of `random`.
PLAIN = {
    *("__future__", "abc", "bisect", "collections", "copy", "dataclasses", "enum", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "random", "re", "secrets"),
    *("statistics", "string", "textwrap", "time", "types", "typing"),
}

Key = tuple[int, str]  # The id of a namespace, and a name in it.
Change = tuple[dict[str, Any], str, Any]  # A namespace, a name in it, and a value.


def put(namespace: dict[str, Any], name: str, value: Any) -> None:
    if value is MISSING:
        namespace.pop(name, None)
    else:
        namespace[name] = value


class ModuleChanges:
    """The modules that one load of a file has imported, and its changes to them.

    A mistake such as `math.floor = 3` holds for that file, and for nothing else in the process.
    """

    def __init__(self) -> None:
        self.needs_restart = False  # The file may have changed more than names: a file, a setting.
        self.is_applied = False
        self._changes: list[Change] = []
        self._namespaces: dict[int, dict[str, Any]] = {}
        self._before: dict[int, dict[str, Any]] = {}  # Copies, while student code has its turn.

    def watch(self, module: ModuleType) -> None:
        if id(namespace := vars(module)) not in self._namespaces:
            self._namespaces[id(namespace)] = namespace
            self._before[id(namespace)] = namespace.copy()
            if module is os:
                self.watch(os.path)

    def apply(self) -> None:
        self.is_applied = True
        self._before = {key: namespace.copy() for key, namespace in self._namespaces.items()}
        for change in self._changes:
            put(*change)

    def withdraw(self, ours: Collection[Key]) -> None:
        """Undo student code's changes until its next turn. `ours` are the grader's, and stay."""
        self.is_applied, self._changes = False, []
        for key, before in self._before.items():
            now = self._namespaces[key]
            if len(now) == len(before) and all(map(is_, now.values(), before.values())):
                continue
            for name in now.keys() | before.keys():
                old, new = before.get(name, MISSING), now.get(name, MISSING)
                is_submodule = old is MISSING and type(new) is ModuleType
                if new is not old and not is_submodule and (key, name) not in ours:
                    self._changes.append((now, name, new))
                    put(now, name, old)
        self._before = {}


class SeededRandom:
    """Makes `random` follow from the seed, even where a program asks the system for randomness."""

    def __init__(self) -> None:
        shared, draw = vars(random)["_inst"], self._draw
        self._set_seed, self._set_state = shared.seed, shared.setstate
        self._seed = ""
        self._source: Usual | None = None

        class Random(Usual):
            def seed(self, a: Any = None, version: int = 2) -> None:
                super().seed(draw(16) if a is None else a, version)

        def seed(a: Any = None, version: int = 2) -> None:
            self._set_seed(draw(16) if a is None else a, version)

        Random.__module__, Random.__qualname__ = "random", "Random"
        self.changes: list[Change] = [
            (vars(random), name, new)
            for name, new in {"Random": Random, "seed": seed, "_urandom": draw}.items()
        ]

    def start(self, seed: Any) -> None:
        """Seed `random` with a text, or give it a whole state."""
        if type(seed) is str:
            self._set_seed(seed)
            self._seed, self._source = seed, None
        else:
            self._set_state(seed)

    def _draw(self, size: int) -> bytes:
        self._source = self._source or Usual(f"{self._seed} from the system")
        return self._source.randbytes(size)
