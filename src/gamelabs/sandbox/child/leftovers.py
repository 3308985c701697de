"""Undoing the harm that leftover top-level code does to the rest of a file."""

import ast
import builtins
from collections.abc import Collection, Iterator
from types import CodeType, FunctionType
from typing import Any

Namespace = dict[str, Any]


def calls_directly(statement: ast.stmt, names: Collection[str]) -> bool:
    return isinstance(statement, ast.Expr | ast.Assert) and any(
        isinstance(node, ast.Call) and getattr(node.func, "id", "") in names
        for node in ast.walk(statement)
    )


def may_call(code: CodeType, namespace: Namespace, names: Collection[str]) -> bool:
    """Whether `code` mentions one of these functions, itself or through the file's others."""
    waiting, seen = [code], set[str]()
    while waiting:
        code = waiting.pop()
        waiting += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        for name in set(code.co_names) - seen:
            seen.add(name)
            if type(function := namespace.get(name)) is FunctionType:
                if name in names:
                    return True
                waiting.append(function.__code__)
    return False


def lost_items(before: list[Any], after: Any) -> bool:
    kept = {id(item) for item in after} if type(after) in (list, tuple) else set()
    return after is None or (bool(kept or not after) and any(id(x) not in kept for x in before))


def answer_nothing(statement: ast.stmt, namespace: Namespace, exercises: Collection[str]) -> None:
    """After `name = input()` is abandoned, a function may still greet the player by name."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        for node in ast.walk(statement):
            match node:
                case ast.Name(id=name, ctx=ast.Store()) if name not in exercises:
                    namespace.setdefault(name, "")


def restore_hidden(
    statements: list[ast.stmt],
    namespace: Namespace,
    hidden: dict[str, list[Any]],
    exercises: Collection[str],
) -> list[str]:
    """Give a name back an earlier value, where functions could only fail on its last one.

    That mends `random = random.random()`, and leaves `table = table()` as it is.
    """
    restored = []
    needs = {(name, "__call__") for name in exercises if not name.isupper()}
    for name, attribute in sorted(needs.union(_uses(statements))):
        if name in hidden and not hasattr(namespace.get(name), attribute):
            earlier = [getattr(builtins, name, None), *hidden[name]]
            for value in [each for each in earlier if hasattr(each, attribute)][-1:]:
                namespace[name] = value
                restored.append(name)
    return restored


def _uses(statements: list[ast.stmt]) -> Iterator[tuple[str, str]]:
    """Each name that a function calls or takes an attribute of, with what it needs of it."""
    for function in statements:
        for node in ast.walk(function) if isinstance(function, ast.FunctionDef) else ():
            match node:
                case ast.Call(func=ast.Name(id=name)):
                    yield name, "__call__"
                case ast.Attribute(value=ast.Name(id=name), attr=attribute):
                    yield name, attribute
