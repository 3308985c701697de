"""What a student's file says, as against what it does. It is parsed here, and never run."""

import ast
import difflib
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property

from gamelabs.judge.problem import Problem

Definition = ast.FunctionDef | ast.Assign | ast.AnnAssign


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")

    @cached_property
    def tree(self) -> ast.Module:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                return ast.parse(self.text)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                return ast.Module([], [])

    @cached_property
    def definitions(self) -> dict[str, list[Definition]]:
        """The top-level statements that define each name, in order."""
        found: dict[str, list[Definition]] = {}
        for node in self.tree.body:
            match node:
                case (
                    ast.FunctionDef(name=name)
                    | ast.Assign(targets=[ast.Name(id=name)])
                    | ast.AnnAssign(target=ast.Name(id=name))
                ):
                    found.setdefault(name, []).append(node)
        return found

    def definition(self, name: str) -> Definition | None:
        return self.definitions[name][-1] if name in self.definitions else None

    def line(self, number: int) -> str:
        return self.lines[number - 1].strip() if 0 < number <= len(self.lines) else ""

    def untouched(self, name: str) -> bool:
        """Whether `name` is still as a stub has it."""
        node = self.definition(name)
        if isinstance(node, ast.FunctionDef) or node is None:
            return node is not None and is_stub(node)
        others = [n for n in self.tree.body if n is not node and not isinstance(n, ast.FunctionDef)]
        return is_stub(node) and name not in names_in(others)

    def reachable(self, name: str) -> dict[str, Definition]:
        """The definition of `name`, and all those that it mentions, directly or not."""
        found: dict[str, Definition] = {}
        waiting = [name]
        while waiting:
            name = waiting.pop()
            if name not in found and (node := self.definition(name)):
                found[name] = node
                waiting += names_in([node])
        return found

    def lookalike(self, name: str, taken: Iterable[str], likeness: float) -> Definition | None:
        """A definition of the student's own whose name is close to `name`."""
        spellings = {
            other.lower().replace("_", ""): nodes[-1]
            for other, nodes in self.definitions.items()
            if other not in taken
            and isinstance(nodes[-1], ast.FunctionDef) != name.isupper()
            and not is_given(nodes[-1])
        }
        close = difflib.get_close_matches(name.lower().replace("_", ""), spellings, 1, likeness)
        return spellings[close[0]] if close else None

    def nested(self, name: str) -> ast.FunctionDef | None:
        for node in ast.walk(self.tree):
            if isinstance(node, ast.FunctionDef) and node.name == name and node.col_offset:
                return node
        return None

    def frames(self, problem: Problem) -> list[tuple[int, str]]:
        """A problem's frames. Where a runaway was stopped is chance, so they end at its loop."""
        if not problem.runaway:
            return problem.frames
        for kind in (ast.While, ast.For):
            loops = [node for node in ast.walk(self.tree) if isinstance(node, kind)]
            for depth, (line, name) in reversed([*enumerate(problem.frames)]):
                for loop in loops:
                    if loop.lineno <= line <= (loop.end_lineno or 0):
                        return [*problem.frames[:depth], (loop.lineno, name)]
        return []


def is_stub(node: Definition) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return node.value is not None and ast.unparse(node.value) in ("[]", "{}", "None")
    code = node.body[1:] if ast.get_docstring(node) is not None else node.body
    return (
        len(code) == 1
        and isinstance(code[0], ast.Raise)
        and "NotImplementedError" in names_in(code)
    )


def builds(statement: ast.stmt, name: str) -> bool:
    """Whether a top-level statement defines `name` or adds to it."""
    for node in ast.walk(statement):
        match node:
            case (
                ast.FunctionDef(name=found)
                | ast.Name(id=found, ctx=ast.Store())
                | ast.Subscript(value=ast.Name(id=found), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id=found), attr="append" | "extend" | "insert")
            ) if found == name:
                return True
    return False


def is_given(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and (ast.get_docstring(node) or "").startswith("Given")


def names_in(nodes: Iterable[ast.AST], use: type = ast.expr_context) -> Iterator[str]:
    for node in nodes:
        yield from (
            n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)
        )
