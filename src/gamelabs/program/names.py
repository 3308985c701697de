"""Which of a file's global names each statement sets, changes and reads."""

import ast
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from gamelabs.program.source import Source, names_in

Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Defining = Scope | ast.Import | ast.ImportFrom
CHANGING = {"append", "extend", "insert", "add", "update", "setdefault", "sort", "reverse"}
REMOVING = {"pop", "popleft", "popitem", "remove", "discard", "clear"}


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a statement and its parts, except the insides of functions and classes."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Scope | ast.Lambda):
            waiting += ast.iter_child_nodes(node)


def bound_by(statement: ast.AST) -> set[str]:
    """Return the names that a statement gives a value."""
    bound, own = set[str](), set[str]()
    for node in run_at_once(statement):
        if isinstance(node, Scope):
            bound.add(node.name)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            bound.add(node.id)
        elif isinstance(node, ast.comprehension):
            own.update(names_in([node.target]))
    return bound - own


def changed_by(nodes: Iterable[ast.AST], methods: set[str] = CHANGING | REMOVING) -> set[str]:
    """Return the names whose objects are changed in place by any of these nodes."""
    changed = set()
    for node in nodes:
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                changed.add(root(node))
            case ast.Call(func=ast.Attribute(attr=method)) if method in methods:
                changed.add(root(node.func))
    return changed - {""}


def root(node: ast.AST) -> str:
    """Return the name that an expression starts from: `a` for `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def read_by(statement: ast.stmt) -> set[str]:
    """Return the global names that a statement reads, at once or when it is called."""
    read = set(names_in([statement], ast.Load))
    if isinstance(statement, Scope):
        local = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        read = read - {*local, *names_in([statement], ast.Store)} | _declared_global(statement)
    return read


def _declared_global(node: ast.AST) -> set[str]:
    return {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in names_in([statement.test])


def script_lines(statements: Iterable[ast.stmt]) -> frozenset[int]:
    """Return the lines of the top-level statements that do more than define or import."""
    return frozenset(node.lineno for node in statements if not isinstance(node, Defining))


class Statement:
    """A top-level statement."""

    def __init__(self, node: ast.stmt) -> None:
        self.node, self.line = node, node.lineno
        self.is_definition = isinstance(node, Defining)
        self.is_guard = is_main_guard(node)
        self.binds = bound_by(node)

    @cached_property
    def reads(self) -> set[str]:
        return read_by(self.node)

    @cached_property
    def builds(self) -> set[str]:
        return self.binds | changed_by(run_at_once(self.node))

    @cached_property
    def builds_when_called(self) -> set[str]:
        if not isinstance(self.node, Scope):
            return set()
        return _declared_global(self.node) | (changed_by(ast.walk(self.node)) & self.reads)


class Names:
    def __init__(self, source: Source) -> None:
        self.statements = [Statement(node) for node in source.tree.body]
        self.at = {statement.line: statement for statement in self.statements}

    @cached_property
    def builders(self) -> dict[str, list[Statement]]:
        """For each name, the statements that set it or add to it as the file is loaded."""
        found: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in () if statement.is_guard else statement.builds:
                found.setdefault(name, []).append(statement)
        return found

    def reach(
        self, names: Iterable[str], *, only_calls: bool = False, short_of: Collection[str] = ()
    ) -> set[str]:
        """Return these names, and all that go into their values or that their functions read."""
        reached, waiting = set[str](), [*names]
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                for statement in () if name in short_of else self.builders.get(name, ()):
                    waiting += statement.reads if statement.is_definition or not only_calls else ()
        return reached

    def used_at(self, line: int) -> set[str]:
        return self.reach(self.at[line].reads) if line in self.at else set()

    def built_by(self, statement: Statement, exercises: Collection[str]) -> set[str]:
        """Return the names that a statement sets or changes, itself or through helpers.

        Calls of the `exercises` are not followed.
        """
        reads = () if statement.is_definition else statement.reads
        called = self.reach(reads, only_calls=True, short_of=exercises).difference(exercises)
        functions = [each for name in called for each in self.builders.get(name, ())]
        return statement.builds.union(*(each.builds_when_called for each in functions))
