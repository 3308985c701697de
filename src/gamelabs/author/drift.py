"""Holding a stub and its solution to the same signatures, docstrings and given code."""

import ast
import difflib

from gamelabs.judge.source import Source, is_given
from gamelabs.suite import Suite


def drift(suite: Suite, stub: str, solution: str) -> str:
    """A diff of the two files without their exercises' code. It is empty if they agree."""
    ours, theirs = Source(stub), Source(solution)
    shared = {ast.dump(node) for node in ours.tree.body}
    # A solution may have imports and helper functions of its own.
    extras: list[ast.stmt] = [
        node
        for node in theirs.tree.body
        if (isinstance(node, ast.Import | ast.ImportFrom) and ast.dump(node) not in shared)
        or (
            isinstance(node, ast.FunctionDef)
            and node.name not in ours.definitions
            and not is_given(node)
            and node.name not in (exercise.name for exercise in suite.exercises)
        )
    ]
    sides = _skeleton(suite, ours, []), _skeleton(suite, theirs, extras)
    names = f"labs/{suite.name}.py", f"solutions/{suite.name}.py"
    return "\n".join(difflib.unified_diff(*sides, *names, n=1, lineterm=""))


def answers(suite: Suite, solution: str) -> dict[str, str]:
    """The code that solves each exercise."""
    source = Source(solution)
    found = {}
    for exercise in suite.exercises:
        node = source.definition(exercise.name)
        if isinstance(node, ast.FunctionDef):
            found[exercise.name] = "\n".join(source.lines[n] for n in _code_lines(node))
        elif node and node.value:
            found[exercise.name] = ast.get_source_segment(solution, node.value) or ""
    return found


def _code_lines(function: ast.FunctionDef) -> range:
    """The positions of the lines after a function's docstring."""
    first = function.body[0]
    start = first.end_lineno if ast.get_docstring(function) else first.lineno - 1
    return range(start or 0, function.end_lineno or 0)


def _skeleton(suite: Suite, source: Source, extras: list[ast.stmt]) -> list[str]:
    lines = dict(enumerate(source.lines))
    hidden = [range(node.lineno - 1, node.end_lineno or 0) for node in extras]
    for exercise in suite.exercises:
        node = source.definition(exercise.name)
        if isinstance(node, ast.FunctionDef):
            hidden.append(_code_lines(node))
        elif node:
            lines[node.lineno - 1] = lines[node.lineno - 1].partition("=")[0]
            hidden.append(range(node.lineno, node.end_lineno or 0))
    return [text for n, text in lines.items() if text.strip() and not any(n in r for r in hidden)]
