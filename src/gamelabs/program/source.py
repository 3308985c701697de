"""Reading the definitions in a lab's file. It is parsed here, and never run."""

import ast
import difflib
import linecache
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from types import EllipsisType

Block = ast.FunctionDef | ast.ClassDef
Definition = Block | ast.Assign | ast.AnnAssign

GIVEN = re.compile(r"Given(?!\s*\w)")  # As in "Given: roll a die", and not "Given a list, ...".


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
                    | ast.ClassDef(name=name)
                    | ast.Assign(targets=[ast.Name(id=name)])
                    | ast.AnnAssign(target=ast.Name(id=name))
                ):
                    found.setdefault(name, []).append(node)
        return found

    def definition(self, name: str) -> Definition | None:
        return self.definitions[name][-1] if name in self.definitions else None

    @cached_property
    def is_starter(self) -> bool:
        """Whether a stub has code to mend or extend, and no function that is left empty."""
        blocks = [n for n in self.tree.body if isinstance(n, Block) and not is_given(n)]
        return bool(blocks) and not any(map(to_write, blocks))

    def line(self, number: int) -> str:
        return self.lines[number - 1].strip() if 0 < number <= len(self.lines) else ""

    def untouched(self, name: str) -> bool:
        """Whether `name` is still as a stub has it."""
        node = self.definition(name)
        if isinstance(node, Block) or node is None:
            return node is not None and is_stub(node)
        others = [n for n in self.tree.body if n is not node and not isinstance(n, Block)]
        return is_stub(node) and name not in names_in(others) and not self._is_filled(name)

    def _is_filled(self, name: str) -> bool:
        """Whether a function sets this variable, or adds to it."""
        for node in ast.walk(self.tree):
            match node:
                case ast.Global(names=names) if name in names:
                    return True
                case (
                    ast.Attribute(value=ast.Name(id=found), attr="append" | "extend" | "insert")
                    | ast.Subscript(value=ast.Name(id=found), ctx=ast.Store())
                ) if found == name:
                    return True
        return False

    def reachable(self, *names: str) -> list[ast.AST]:
        """Return every node of the definitions of `names`, and of all that they mention in turn."""
        found: dict[str, list[ast.AST]] = {}
        waiting = [*names]
        while waiting:
            name = waiting.pop()
            if name not in found and (top := self.definition(name)):
                found[name] = [*ast.walk(top)]
                waiting += [node.id for node in found[name] if isinstance(node, ast.Name)]
        return [node for nodes in found.values() for node in nodes]

    def lookalike(self, name: str, taken: Iterable[str], likeness: float) -> Definition | None:
        """Return a definition of the student's own whose name is close to `name`."""
        spellings = {
            other.lower().replace("_", ""): nodes[-1]
            for other, nodes in self.definitions.items()
            if other not in taken
            and isinstance(nodes[-1], Block) != name.isupper()
            and not is_given(nodes[-1])
        }
        close = difflib.get_close_matches(name.lower().replace("_", ""), spellings, 1, likeness)
        return spellings[close[0]] if close else None

    def nested(self, name: str) -> Block | None:
        for node in ast.walk(self.tree):
            if isinstance(node, Block) and node.name == name and node.col_offset:
                return node
        return None

    def is_like(self, name: str, other: "Source") -> bool:
        """Whether a definition, or with no name the whole file, is as `other` has it."""
        nodes = [each.definition(name) if name else each.tree for each in (self, other)]
        return len({node and ast.dump(node) for node in nodes}) == 1

    def is_unwritten(self, name: str, stub: "Source") -> bool:
        """Whether a definition is an empty one, or is just as `stub` has left it to be written."""
        node = stub.definition(name)
        is_as_in_stub = isinstance(node, Block) and to_write(node) and self.is_like(name, stub)
        return self.untouched(name) or bool(is_as_in_stub)


def is_stub(node: Definition) -> bool:
    if isinstance(node, ast.ClassDef):
        methods = [m for m in node.body if isinstance(m, ast.FunctionDef) and not is_given(m)]
        return all(map(is_unwritten, methods)) if methods else is_unwritten(node)
    if not isinstance(node, ast.FunctionDef):
        match node.value:
            case ast.List(elts=[]) | ast.Dict(keys=[]) | ast.Constant(value=None):
                return True
        return False
    code = _code(node)
    return (
        len(code) == 1
        and isinstance(code[0], ast.Raise)
        and "NotImplementedError" in names_in(code)
    )


def is_placeholder(node: ast.stmt) -> bool:
    """Whether a statement assigns an empty value, as a stub does."""
    return isinstance(node, ast.Assign | ast.AnnAssign) and is_stub(node)


def is_unwritten(node: Block | ast.Module) -> bool:
    """Whether a function or class has only a placeholder for a body, such as `pass`."""
    if isinstance(node, ast.FunctionDef) and is_stub(node):
        return True
    return all(map(_is_filler, _code(node)))


def _is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant(value=EllipsisType() | str())):
            return True
    return False


def to_write(node: Definition) -> list[Definition]:
    """Return the parts of a stub's definition left to the student: itself, or some methods."""
    if isinstance(node, ast.ClassDef) and not is_unwritten(node):
        methods = [method for method in node.body if isinstance(method, ast.FunctionDef)]
        return [method for method in methods if is_unwritten(method) and not is_given(method)]
    unwritten = is_unwritten(node) if isinstance(node, Block) else is_stub(node)
    return [node] if unwritten and not is_given(node) else []


def _code(node: Block | ast.Module) -> list[ast.stmt]:
    return node.body[1:] if ast.get_docstring(node) is not None else node.body


@cache
def parsed_file(filename: str) -> ast.Module:
    """Return the syntax tree of one of a suite's files."""
    return Source(text_of(filename)).tree


def text_of(filename: str) -> str:
    linecache.checkcache(filename)
    return "".join(linecache.getlines(filename))


def is_given(node: ast.AST) -> bool:
    if not isinstance(node, Block | ast.AsyncFunctionDef):
        return False
    return bool(GIVEN.match(ast.get_docstring(node) or ""))


def names_in(nodes: Iterable[ast.AST], use: type = ast.expr_context) -> Iterator[str]:
    for node in nodes:
        yield from (
            n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)
        )


def imports_in(tree: ast.AST) -> Iterator[str]:
    """Yield the top-level name of each module that is imported anywhere in a tree."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def spans(node: ast.AST, line: int) -> bool:
    return getattr(node, "lineno", 0) <= line <= getattr(node, "end_lineno", -1)
