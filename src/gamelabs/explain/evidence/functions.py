"""Facts about a student's function that can be read from its syntax tree."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property

from gamelabs.program.names import Scope, bound_by, changed_by
from gamelabs.program.source import Source, names_in, spans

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


def set_by(statement: ast.stmt) -> set[str]:
    """Return the variables that a statement assigns or changes in place, without its block."""
    return changed_by(parts(head(statement))).union(*map(bound_by, head(statement)))


def read_by(statement: ast.stmt) -> list[str]:
    """Return the names that a statement reads, without its block."""
    updated = [statement.target] if isinstance(statement, ast.AugAssign) else []
    return [*dict.fromkeys([*names_in(updated), *names_in(head(statement), ast.Load)])]


def called_name(node: ast.AST | None) -> str:
    """Return "f" for both `f(x)` and `a.f(x)`, and "" for anything else."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", "") or getattr(function, "id", ""))


def comments_in(node: ast.AST) -> list[ast.stmt]:
    """Return a definition's docstring, and any other text of several lines that stands alone."""
    found = list[ast.stmt]()
    for number, statement in enumerate(node.body if isinstance(node, Scope) else ()):
        match statement:
            case ast.Expr(ast.Constant(str(text))) if number == 0 or "\n" in text:
                found.append(statement)
    return found


def is_none(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value is None)


def same(one: ast.AST, other: ast.AST) -> bool:
    return ast.unparse(one) == ast.unparse(other)


class Function:
    """A function, or the top-level code of a script."""

    def __init__(self, node: ast.FunctionDef | ast.Module) -> None:
        self.node, self.name, self.line = node, "the program", 1
        self.parameters = list[str]()
        if isinstance(node, ast.FunctionDef):
            self.name, self.line = node.name, node.lineno
            self.parameters = [n.arg for n in ast.walk(node.args) if isinstance(n, ast.arg)]

    @classmethod
    def named(cls, source: Source, name: str) -> "Function | None":
        """Return the top-level function of this name, unless it is missing or decorated."""
        node = source.definition(name)
        is_plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
        return cls(node) if is_plain and isinstance(node, ast.FunctionDef) else None

    @classmethod
    def all_around(cls, source: Source, line: int) -> list["Function"]:
        """Return the functions that contain a line, innermost first, and then the file itself."""
        found = [node for node in around(source.tree, line) if isinstance(node, ast.FunctionDef)]
        return [*map(cls, reversed(found)), cls(source.tree)]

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
