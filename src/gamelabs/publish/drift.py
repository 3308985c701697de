"""Checking that a stub and its solution have the same signatures, docstrings and given code."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TypeGuard

from gamelabs.lab_spec import LabSpec
from gamelabs.program.docstrings import docstrings_in
from gamelabs.program.source import (
    Block,
    Definition,
    Source,
    is_given,
    is_unwritten,
    names_in,
    to_write,
)

WithBody = Block | ast.AsyncFunctionDef
Part = Definition | ast.AsyncFunctionDef

# The fewest characters that identify part of an exercise's solution, and a whole one. Shorter code
# turns up anywhere: a part such as `return self.x`, or a whole `return False`.
TELLING_PART, TELLING_WHOLE = 30, 12


def files_of(spec: LabSpec) -> list[LabSpec]:
    """Return the lab, and each of its further stubs as if that were a lab."""
    further = []
    for path, text in spec.module_stubs.items():
        name, stub = path.removesuffix(".py"), Source(text)
        own = tuple(stub.definitions)  # Any of it may be the student's to write.
        further.append(replace(spec, name=name, stub=stub, definitions=own, exercises=()))
    return [spec, *further]


def drift(spec: LabSpec, solution: str) -> str:
    """Return a diff of stub and solution without the students' code, or "" if they agree."""
    ours, theirs = spec.stub, Source(solution)
    if not _answer_nodes(spec, ours):  # A script, which is all the student's.
        return ""
    extras = [*map(_lines, _extras(spec, ours, theirs)), *_further_examples(ours, theirs)]
    sides = _skeleton(spec, ours, []), _skeleton(spec, theirs, extras)
    names = f"labs/{spec.name}.py", f"solutions/{spec.name}.py"
    return "\n".join(difflib.unified_diff(*sides, *names, n=1, lineterm=""))


def answers(spec: LabSpec, solution: str) -> dict[str, str]:
    """Return the solution's code for each exercise or part of one, if long enough to identify.

    A plain literal does not count as code, since a suite must be free to expect it.
    """
    source, found = Source(solution), {}
    exercises = [exercise.name for exercise in spec.exercises]
    models = dict(_answer_nodes(spec, spec.stub))
    for name, node in _answer_nodes(spec, source):
        if isinstance(node, WithBody) and _is_empty(node):  # Such as an abstract method.
            continue
        if isinstance(node, WithBody):
            code = "\n".join(source.lines[n] for n in _code_lines(node, source))
        elif node.value and not _is_written_out(node.value):
            code = ast.get_source_segment(solution, node.value) or ""
        else:
            continue
        # Written code in a stub may share much with its solution: a bug may be one line too many.
        model = models.get(name)
        is_shared = isinstance(model, WithBody) and not _is_empty(model)
        least = TELLING_WHOLE if name in exercises else TELLING_PART
        if len(squeezed(code)) >= least and not (
            is_shared and squeezed(code) in squeezed(spec.stub.text)
        ):
            found[name] = code
    return found


def _is_written_out(value: ast.expr) -> bool:
    try:
        ast.literal_eval(value)
    except (ValueError, TypeError):
        return False
    return True


def squeezed(text: str) -> str:
    return "".join(text.split())


def _answer_nodes(spec: LabSpec, source: Source) -> list[tuple[str, Part]]:
    """Return the functions, methods and constants in `source` that are the student's to change."""
    found: list[tuple[str, Part]] = []
    exercises = [exercise.name for exercise in spec.exercises if exercise.is_definition]
    models, nodes = _parts(spec.stub), _parts(source)
    for name, node in nodes.items():
        model, is_asked_for = models.get(name), name in spec.definitions or spec.stub.is_starter
        if isinstance(node, ast.ClassDef) and isinstance(model, Block) and not is_unwritten(model):
            due = [each.name for each in model.body if _is_open(each, is_asked_for)]
            methods = [each for each in node.body if isinstance(each, WithBody)]
            found += [(f"{name}.{each.name}", each) for each in methods if each.name in due]
        elif isinstance(model, WithBody):
            found += [(name, node)] if _is_open(model, is_asked_for) else []
        elif name in exercises or (name in spec.definitions and _is_placeholder(model)):
            found.append((name, node))
    return found


def _is_open(node: ast.stmt, is_asked_for: bool) -> TypeGuard[WithBody]:
    """Whether a stub's function is the student's to write, or to finish."""
    return isinstance(node, WithBody) and not is_given(node) and (is_asked_for or _is_empty(node))


def _is_placeholder(constant: Definition | None) -> bool:
    return bool(constant and (to_write(constant) or _is_blank(constant)))


def _parts(source: Source) -> dict[str, Part]:
    coroutines = {n.name: n for n in source.tree.body if isinstance(n, ast.AsyncFunctionDef)}
    return {name: nodes[-1] for name, nodes in source.definitions.items()} | coroutines


def _is_empty(function: WithBody) -> bool:
    raises = "NotImplementedError" in names_in(function.body[-1:])
    return raises or is_unwritten(ast.Module(function.body, []))


def _is_blank(constant: Definition) -> bool:
    """Whether a constant has a placeholder value, as in `PIPS = 0`."""
    value = None if isinstance(constant, Block) else constant.value
    return isinstance(value, ast.Constant) and value.value in (0, "", ...)


def _extras(spec: LabSpec, stub: Source, solution: Source) -> Iterator[ast.stmt]:
    """Yield the imports, helper functions, classes and methods that only the solution has."""
    shared = {ast.dump(node) for node in stub.tree.body}
    for node in solution.tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom) and ast.dump(node) not in shared:
            yield node
        elif isinstance(node, WithBody) and not is_given(node):
            model = _parts(stub).get(node.name)
            if model is None:
                yield node
            elif isinstance(node, ast.ClassDef) and isinstance(model, ast.ClassDef):
                known = [getattr(each, "name", "") for each in model.body]
                yield from (m for m in node.body if isinstance(m, Block) and m.name not in known)


def _further_examples(stub: Source, solution: Source) -> Iterator[range]:
    """Yield the lines of each example that the solution has after the stub's last."""
    models = docstrings_in(stub, ())
    for name, docstrings in docstrings_in(solution, ()).items():
        for example in [*chain(*docstrings)][sum(map(len, models.get(name, []))) :]:
            length = len(example.source.splitlines()) + len(example.want.splitlines())
            yield range(example.line - 1, example.line - 1 + length)


def _code_lines(block: WithBody, source: Source) -> range:
    """Return the indexes, from 0, of the lines of a definition's body after its docstring."""
    first = block.body[0]
    if ast.get_docstring(block):
        return range(first.end_lineno or 0, block.end_lineno or 0)
    start = _lines(first).start
    while source.line(start).startswith("#"):
        start -= 1
    return range(start, block.end_lineno or 0)


def _lines(node: ast.stmt) -> range:
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
    return range(first - 1, node.end_lineno or 0)


def _skeleton(spec: LabSpec, source: Source, extras: list[range]) -> list[str]:
    # A docstring of one line ends on another once it has examples.
    lines = {number: text.removesuffix('"""') for number, text in enumerate(source.lines)}
    hidden = [*extras]
    for _, node in _answer_nodes(spec, source):
        if isinstance(node, WithBody):
            hidden.append(_code_lines(node, source))
        else:
            lines[node.lineno - 1] = lines[node.lineno - 1].partition("=")[0]
            hidden.append(range(node.lineno, node.end_lineno or 0))
    code = {n: text for n, text in lines.items() if text.strip()[:1] not in ("", "#")}
    return [text for n, text in code.items() if not any(n in part for part in hidden)]
