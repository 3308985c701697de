"""The statement of a test at which it failed, and what that statement says."""

import ast
import re
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType, FrameType
from typing import Any, Literal

from gamelabs.program.source import parsed_file, spans
from gamelabs.remote import active

UNKNOWN = object()

Use = Literal["called", "read from", "other"]  # `lab.f()` counts as calling `lab`.


def suite_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """Return the frames of the suite's own files that an error passed through, outermost first."""
    frames = traceback.walk_tb(error.__traceback__)
    return [(frame, line) for frame, line in frames if active.test().is_suite(frame)]


def last_name(node: ast.AST) -> str:
    """Return the last name in an expression: `f` for both `f` and `lab.f`."""
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


@cache
def _enclosing(filename: str, line: int) -> list[ast.stmt]:
    """Return the statements around a line, outermost first."""

    def inside(node: ast.AST) -> Iterator[ast.stmt]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.ExceptHandler | ast.match_case):
                yield from inside(child)
            elif isinstance(child, ast.stmt) and spans(child, line):
                yield child
                yield from inside(child)

    return list(inside(parsed_file(filename)))


@dataclass
class AssertSite:
    frame: FrameType
    line: int

    @property
    def statements(self) -> list[ast.stmt]:
        return _enclosing(self.frame.f_code.co_filename, self.line)

    @property
    def statement(self) -> ast.stmt:
        """The simple statement at this line, or `pass` if there is not exactly one."""
        simple = [each for each in self.statements if not hasattr(each, "body")]
        return simple[0] if len(simple) == 1 else ast.Pass()

    @property
    def function(self) -> ast.AST:
        functions = [each for each in self.statements if isinstance(each, ast.FunctionDef)]
        return functions[-1] if functions else self.statement

    @property
    def operands(self) -> list[ast.expr]:
        """What the statement compares, or else the one thing that it asserts."""
        match self.statement:
            case ast.Assert(test=ast.Compare(left=left, comparators=[right])):
                return [left, right]
            case ast.Assert(test=test):
                return [test]
            case ast.Expr(value=ast.Call(func=function, args=args)):
                return args[:2] if re.match("assert[A-Z]", last_name(function)) else []
        return []

    @property
    def asks_for_equality(self) -> bool:
        match self.statement:
            case ast.Assert(test=ast.Compare(ops=[ast.Eq() | ast.Is()])):
                return True
            case ast.Expr(value=ast.Call(func=ast.Attribute(attr="assertEqual" | "assertIs"))):
                return True
        return False

    def passes_a_message(self, method: CodeType) -> bool:
        """Whether the statement calls one of unittest's methods with the argument `msg`."""
        match self.statement:
            case ast.Expr(value=ast.Call(args=args, keywords=keywords)):
                given = [*method.co_varnames[1 : len(args) + 1], *(each.arg for each in keywords)]
                return "msg" in given
        return False

    def variable(self, name: str) -> Any:
        return self.frame.f_locals.get(name, self.frame.f_globals.get(name, UNKNOWN))

    def evaluate(self, node: ast.expr) -> Any:
        """Return the value of an expression, or `UNKNOWN` if it raises or needs student code."""
        try:
            with active.running(None):  # Any use of student code then raises.
                return eval(ast.unparse(node), self.frame.f_globals | dict(self.frame.f_locals))
        except Exception:
            return UNKNOWN

    def assignment(self, name: str) -> ast.expr | None:
        """Return the expression that was last assigned to a variable above this line."""
        values = [
            node.value
            for node in ast.walk(self.function)
            if isinstance(node, ast.Assign)
            and node.lineno < self.line
            and any(isinstance(target, ast.Name) and target.id == name for target in node.targets)
        ]
        return max(values, key=lambda value: value.lineno, default=None)

    def awaited_error(self) -> str:
        """Return the name of the exception that `pytest.raises` or `assertRaises` expects here."""
        calls = [item.context_expr for s in self.statements for item in getattr(s, "items", ())]
        for call in reversed([*calls, getattr(self.statement, "value", None)]):
            name = last_name(call.func) if isinstance(call, ast.Call) else ""
            if (
                isinstance(call, ast.Call)
                and call.args
                and name.startswith(("raises", "assertRaises"))
            ):
                errors = call.args[0].elts if isinstance(call.args[0], ast.Tuple) else call.args[:1]
                return " or ".join(map(self.class_name, errors))
        return ""

    def class_name(self, node: ast.expr) -> str:
        value: Any = self.variable(node.id) if isinstance(node, ast.Name) else None
        return value.__name__ if issubclass(type(value), type) else last_name(node) or "an error"

    def mentions(self) -> Iterator[tuple[Any, Use]]:
        """Yield the value of each variable that is used up to here, and how it is used."""
        nodes = [*ast.walk(self.function)]
        uses: dict[int, Use] = {id(n.func): "called" for n in nodes if isinstance(n, ast.Call)}
        for node in nodes:
            if isinstance(node, ast.Attribute):
                uses[id(node.value)] = uses.get(id(node), "read from")
        last = getattr(self.statement, "end_lineno", None) or self.line
        for node in nodes:
            if isinstance(node, ast.Name) and node.lineno <= last:
                yield self.variable(node.id), uses.get(id(node), "other")
