"""A student's file as top-level statements, compiled from source to be run one at a time."""

import __future__

import ast
import builtins
import linecache
import re
import sys
import warnings
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from gamelabs.sandbox.child.alarm import Stop

MODULE_NAME = "lab"
BUILTINS = vars(builtins).copy()  # Before any test can have patched them.
CATCHES_ALL = re.compile(r"except[\s\\]*:|BaseException")


@lru_cache(maxsize=1)
def statements(source: str, filename: str) -> list[tuple[ast.stmt, CodeType]]:
    """Every top-level statement with its code. Raises what `compile` raises."""
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(source, filename)
        if CATCHES_ALL.search(source):
            _let_stop_through(tree)
        compiled, flags = [], 0
        for node in tree.body:
            code = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            compiled.append((node, code))
    return compiled


def _let_stop_through(tree: ast.Module) -> None:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Try) and node.handlers:
            handler = ast.ExceptHandler(ast.Name("__stop__", ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, ast.copy_location(handler, node.handlers[0]))
            ast.fix_missing_locations(handler)


def new_module(filename: str) -> ModuleType:
    module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
    extras = {"__import__": _import, "__stop__": Stop, "exit": _exit, "quit": _exit}
    vars(module).update(__file__=filename, __builtins__=BUILTINS | extras)
    return module


def _import(name: str, *args: Any, **kwargs: Any) -> ModuleType:
    """Only the standard library, so that a score does not depend on what is installed."""
    if name.partition(".")[0] not in sys.stdlib_module_names:
        raise ModuleNotFoundError(f"{name!r} is not in Python's standard library")
    return builtins.__import__(name, *args, **kwargs)


def _exit(code: Any = None) -> None:
    raise SystemExit(code)
