"""Noticing that a test has changed something around it which student code would not see."""

import ast
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from inspect import getattr_static
from operator import is_
from types import ModuleType
from typing import Any

from gamelabs.program.source import parsed_file, text_of

MISSING = object()
DOTTED = re.compile(r"[A-Za-z_]\w*(\.\w+)+")
MAY_PATCH = re.compile(r"patch|[sd]e[tl]attr|\bdel |(?<!\bself)\.\w+(, [\w.]+)* *=(?!=)")
SETTERS = ("patch", "object", "multiple", "setattr", "delattr")  # As in `patch.object`.
CROSSING = ("builtins", "random", "time")  # Their functions do: see `patches.py`.
# These cross too, or else they are changed by pytest and the grader.
HARMLESS = re.compile(r"sys\.(std\w+|last_\w+|path)|tempfile\..*|.*PYTEST_CURRENT_TEST.*")
FAKES = ("unittest.mock", "types")  # The homes of `Mock` and `SimpleNamespace`.
ENVIRONMENT, MODULES = "the environment variable ", "a fake of the module "

Namespaces = dict[str, Mapping[Any, Any]]  # Each by the words that go before one of its keys.


def patched_by(suite: Iterable[ModuleType], packages: Collection[str]) -> Namespaces:
    """Return the modules and classes of the library that a suite's files look set to patch."""
    found: Namespaces = {}
    for file in suite:
        for name in _targets(getattr(file, "__file__", None) or ""):
            for owner in _owners(name, vars(file), packages):
                found[f"a patch of {owner.__name__}."] = vars(owner)
    return found


@cache
def _targets(filename: str) -> set[str]:
    """Return the dotted names that a file passes to `patch` or `setattr`, or assigns to."""
    names = set()  # Most files need not be parsed.
    for node in ast.walk(parsed_file(filename)) if MAY_PATCH.search(text_of(filename)) else ():
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [first, *_]) if (
                name in SETTERS
            ):
                names.add(ast.unparse(first).strip("'"))
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                names.add(ast.unparse(node))
            case ast.Constant(str(text)) if (
                DOTTED.fullmatch(text) and text.split(".")[0] in sys.modules
            ):
                names.add(text)  # It may get to `patch` by way of a variable.
    return names


def _owners(dotted: str, known: Mapping[str, Any], packages: Collection[str]) -> Iterator[Any]:
    """Yield the library's modules and classes that a dotted name leads through."""

    def is_library(module: object) -> bool:
        top = str(module).partition(".")[0]
        return top in sys.stdlib_module_names or top in packages

    first, *rest = dotted.split(".")
    with suppress(ImportError, AttributeError):
        owner = (
            import_module(first) if first not in known and is_library(first) else known.get(first)
        )
        for name in [*rest, ""]:
            home = owner.__module__ if issubclass(type(owner), type) else ""
            if not is_library(vars(owner)["__name__"] if type(owner) is ModuleType else home):
                return
            yield owner
            owner = getattr_static(owner, name)


class Surroundings:
    """What one test could change in vain: the environment, the arguments, and the library."""

    def __init__(self, patched: Namespaces) -> None:
        environment = vars(os.environ)["_data"]  # Far quicker to compare.
        self._namespaces = {ENVIRONMENT: environment, MODULES: sys.modules, **patched}
        self.accept()

    def accept(self) -> None:
        """Take everything as it is now. In the browser, student code may have changed it."""
        self._arguments = [*sys.argv]
        self._copies = {words: dict(now) for words, now in self._namespaces.items()}

    def lost_change(self) -> str:
        """Describe a change that does not reach student code, if the test has made one."""
        if sys.argv != self._arguments:
            return "a changed sys.argv, instead of `lab.run(args=[...])`"
        for words, now in self._namespaces.items():
            before = self._copies[words]
            if len(now) != len(before) or not all(map(is_, now.values(), before.values())):
                for key in {**before, **now}:
                    old, new = before.get(key, MISSING), now.get(key, MISSING)
                    if old is not new and _is_lost(words, key, old, new):
                        return words + os.fsdecode(key)
                self._copies[words] = dict(now)
        return ""


def _is_lost(words: str, key: Any, old: Any, new: Any) -> bool:
    name = words.removeprefix("a patch of ") + os.fsdecode(key)
    if HARMLESS.fullmatch(name):
        return False
    if words == ENVIRONMENT:
        return bool(old != new)
    if words == MODULES:  # Any test may import a real one.
        return new is None or type(new).__module__ in FAKES
    crosses = name.partition(".")[0] in CROSSING and callable(new)
    return not (crosses or key.startswith("_") or (old is MISSING and type(new) is ModuleType))
