"""Facts about a student's function that can be read from its syntax tree."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property

from gamelabs.program.names import Scope, bound_by
from gamelabs.program.source import Source, spans

Loop = ast.For | ast.While
IN_PLACE = {"append", "extend", "insert", "remove", "reverse", "sort", "add", "update", "clear"}


def parts(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield these nodes and their descendants in source order, without entering inner scopes."""
    waiting = [*nodes][::-1]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Scope):
            waiting += [*ast.iter_child_nodes(node)][::-1]


def around(tree: ast.AST, line: int) -> list[ast.stmt]:
    """Return the statements that contain a line, outermost first."""
    for child in ast.iter_child_nodes(tree):
        if isinstance(child, ast.stmt) and spans(child, line):
            return [child, *around(child, line)]
        if isinstance(child, ast.ExceptHandler | ast.match_case) and (found := around(child, line)):
            return found
    return []


def head(statement: ast.stmt) -> list[ast.AST]:
    """Return a statement's child nodes, without the blocks below it."""
    block = ast.stmt | ast.ExceptHandler | ast.match_case
    return [child for child in ast.iter_child_nodes(statement) if not isinstance(child, block)]


def called_name(node: ast.AST | None) -> str:
    """Return "f" for both `f(x)` and `a.f(x)`, and "" for anything else."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", "") or getattr(function, "id", ""))


def looped_over(loop: ast.For) -> ast.expr:
    """Return what a loop iterates over, looking inside `enumerate()` and `reversed()`."""
    match loop.iter:
        case ast.Call(func=ast.Name(id="enumerate" | "reversed"), args=[items, *_]):
            return items
    return loop.iter


def is_none(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value is None)


def same(one: ast.AST, other: ast.AST) -> bool:
    return ast.unparse(one) == ast.unparse(other)


class Function:
    def __init__(self, node: ast.FunctionDef) -> None:
        self.node, self.name, self.line = node, node.name, node.lineno
        self.parameters = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]

    @classmethod
    def named(cls, source: Source, name: str) -> "Function | None":
        """Return the top-level function of this name, unless it is missing or decorated."""
        node = source.definition(name)
        is_plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
        return cls(node) if is_plain and isinstance(node, ast.FunctionDef) else None

    @classmethod
    def all_around(cls, source: Source, line: int) -> list["Function"]:
        """Return the functions that contain a line, innermost first."""
        found = around(source.tree, line)
        return [cls(node) for node in reversed(found) if isinstance(node, ast.FunctionDef)]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [*parts(self.node.body)]

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return [node for node in self.nodes if isinstance(node, ast.stmt)]

    @cached_property
    def read(self) -> set[str]:
        """The names that it reads, in its inner functions too."""
        nodes = [*ast.walk(self.node)]
        names = [n for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Store)]
        updated = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
        return {getattr(node, "id", "") for node in [*names, *updated]}

    @cached_property
    def variables(self) -> set[str]:
        return {*self.parameters}.union(*map(bound_by, self.node.body))

    @property
    def gives_a_value(self) -> bool:
        returns = [node for node in self.nodes if isinstance(node, ast.Return)]
        return self.is_generator or not all(is_none(each.value) for each in returns)

    @cached_property
    def is_generator(self) -> bool:
        return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in self.nodes)

    @property
    def has_a_raise(self) -> bool:
        return any(isinstance(node, ast.Raise) for node in self.nodes)

    @property
    def prints(self) -> list[ast.Call]:
        calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        return [call for call in calls if called_name(call) == "print"]

    def setters(self, name: str) -> list[ast.stmt]:
        """Return the statements that bind this variable."""
        return [
            statement
            for statement in self.statements
            if getattr(statement, "name", "") == name
            or any(name in bound_by(part) for part in head(statement))
        ]

    def loops_around(self, line: int) -> list[ast.For | ast.While]:
        """Return the loops that have this line in their body, innermost first."""
        loops = [node for node in around(self.node, line) if isinstance(node, Loop)]
        return [loop for loop in reversed(loops) if any(spans(each, line) for each in loop.body)]
