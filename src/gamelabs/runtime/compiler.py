"""A student's file as top-level statements, compiled from source to be run one at a time."""

import __future__

import ast
import builtins
import copy
import linecache
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from gamelabs.runtime.timer import Stop
from gamelabs.wire.snapshot import STUDENT_MODULE

BUILTINS = vars(builtins).copy()  # Before any test can have patched them.
CATCHES_ALL = re.compile(r"except[\s\\]*:|BaseException")

Compiled = list[tuple[ast.stmt, CodeType]]


def statements(source: str, filename: str) -> Compiled:
    """Return every top-level statement with its code. Raises what `compile` raises."""
    # Each time, since another text may have had this name, and a program may read its own source.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return _compiled_once(source, filename)


@lru_cache(maxsize=16)
def _compiled_once(source: str, filename: str) -> Compiled:
    return compiled(source, filename)


def compiled(
    source: str,
    filename: str,
    flags: int = 0,
    rewrite: Callable[[ast.Module], None] = lambda tree: None,
) -> Compiled:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(source, filename)
        if "global " in source or "__future__" in source:  # These may be wrong only after others.
            compile(tree, filename, "exec", dont_inherit=True)
        if CATCHES_ALL.search(source):
            _let_stop_through(tree)
        rewrite(tree)
        found = []
        for node in (part for statement in tree.body for part in _parts(statement)):
            code = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)
            flags |= future_flags(code)
            found.append((node, code))
    return found


def future_flags(code: CodeType) -> int:
    return code.co_flags & __future__.annotations.compiler_flag


def _parts(node: ast.stmt) -> Iterator[ast.stmt]:
    """Yield the statement or, for an import, one statement for each name in it.

    An import that fails then takes no other with it.
    """
    if isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            (part := copy.copy(node)).names = [alias]
            yield part
    else:
        yield node


def _let_stop_through(tree: ast.Module) -> None:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Try) and node.handlers:
            handler = ast.ExceptHandler(ast.Name("__stop__", ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, ast.copy_location(handler, node.handlers[0]))
            ast.fix_missing_locations(handler)


def new_module(filename: str, **functions: Callable[..., Any]) -> ModuleType:
    """Return an empty module with its own builtins, in which `functions` replace the usual ones."""
    module = sys.modules[STUDENT_MODULE] = ModuleType(STUDENT_MODULE)
    vars(module).update(__file__=filename, __builtins__=BUILTINS | EXTRA_BUILTINS | functions)
    return module


def _exit(code: Any = None) -> None:
    raise SystemExit(code)


EXTRA_BUILTINS = {"__stop__": Stop, "exit": _exit, "quit": _exit}
