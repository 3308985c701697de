"""Checking that a stub and its solution have the same signatures, docstrings and given code."""

import ast
import difflib
from collections.abc import Iterator

from gamelabs.lab_spec import LabSpec
from gamelabs.program.source import Block, Definition, Source, is_given, is_unwritten, to_write

# The fewest characters that identify part of an exercise's solution, and a whole one. Shorter code
# turns up anywhere: a part such as `return self.x`, or a whole `return False`.
TELLING_PART, TELLING_WHOLE = 30, 12


def drift(spec: LabSpec, stub: str, solution: str) -> str:
    """Return a diff of stub and solution without the exercises' code, or "" if they agree."""
    ours, theirs = Source(stub), Source(solution)
    if not _answer_nodes(spec, ours):  # A script, which is all the student's.
        return ""
    sides = _skeleton(spec, ours, []), _skeleton(spec, theirs, [*_extras(spec, ours, theirs)])
    names = f"labs/{spec.name}.py", f"solutions/{spec.name}.py"
    return "\n".join(difflib.unified_diff(*sides, *names, n=1, lineterm=""))


def answers(spec: LabSpec, solution: str) -> dict[str, str]:
    """Return the solution's code for each exercise or part of one, if long enough to identify.

    A plain literal does not count as code, since a suite must be free to expect it.
    """
    source, found = Source(solution), {}
    exercises = [exercise.name for exercise in spec.exercises]
    for name, node in _answer_nodes(spec, source):
        if isinstance(node, Block):
            code = "\n".join(source.lines[n] for n in _code_lines(node, source))
        elif node.value and not _is_written_out(node.value):
            code = ast.get_source_segment(solution, node.value) or ""
        else:
            continue
        if len("".join(code.split())) >= (TELLING_WHOLE if name in exercises else TELLING_PART):
            found[name] = code
    return found


def _is_written_out(value: ast.expr) -> bool:
    try:
        ast.literal_eval(value)
    except (ValueError, TypeError):
        return False
    return True


def _answer_nodes(spec: LabSpec, source: Source) -> list[tuple[str, Definition]]:
    """Return the functions, methods and constants in `source` that a student is to write."""
    found: list[tuple[str, Definition]] = []
    exercises = [exercise.name for exercise in spec.exercises if exercise.is_definition]
    for name in spec.definitions:
        node, model = source.definition(name), spec.stub.definition(name)
        if isinstance(node, ast.ClassDef) and isinstance(model, Block) and not is_unwritten(model):
            due = [method.name for method in to_write(model) if isinstance(method, Block)]
            methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
            found += [(f"{name}.{each.name}", each) for each in methods if each.name in due]
        elif node and (name in exercises or (model and (to_write(model) or _is_blank(model)))):
            found.append((name, node))
    return found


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
        elif isinstance(node, Block) and not is_given(node):
            model = stub.definition(node.name)
            if model is None and node.name not in spec.definitions:
                yield node
            elif isinstance(node, ast.ClassDef) and isinstance(model, ast.ClassDef):
                known = [getattr(each, "name", "") for each in model.body]
                yield from (m for m in node.body if isinstance(m, Block) and m.name not in known)


def _code_lines(block: Block, source: Source) -> range:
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


def _skeleton(spec: LabSpec, source: Source, extras: list[ast.stmt]) -> list[str]:
    lines, hidden = dict(enumerate(source.lines)), [*map(_lines, extras)]
    for _, node in _answer_nodes(spec, source):
        if isinstance(node, Block):
            hidden.append(_code_lines(node, source))
        else:
            lines[node.lineno - 1] = lines[node.lineno - 1].partition("=")[0]
            hidden.append(range(node.lineno, node.end_lineno or 0))
    return [text for n, text in lines.items() if text.strip() and not any(n in r for r in hidden)]
