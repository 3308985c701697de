"""Wording a comparison that failed, by tracing each side back to the call that gave it."""

import ast
from dataclasses import dataclass
from typing import Any

from gamelabs.grading.assert_site import UNKNOWN, AssertSite, last_name
from gamelabs.program.source import spans
from gamelabs.remote.call import Call, Expected, Failure
from gamelabs.remote.caller import Caller
from gamelabs.remote.lazy_import import Deferred, LabModule
from gamelabs.remote.proxies import NamedProxy, Proxy, ProxyClass
from gamelabs.remote.values import exactly, hidden_difference, show
from gamelabs.suite import Lab
from gamelabs.wire.messages import OPERATIONS
from gamelabs.wire.plain import ATOMS

STUDENTS = (Proxy, ProxyClass, NamedProxy, Deferred, LabModule, Lab, Call)


@dataclass(frozen=True)
class Comparison:
    operator: str
    left: Any
    right: Any

    @property
    def asks_for_a_value(self) -> bool:
        single = any(type(side) in ATOMS or type(type(side)) is ProxyClass for side in self.sides)
        return self.operator == "==" or (self.operator == "is" and single)

    @property
    def sides(self) -> list[Any]:
        return [
            side.expected if type(side) is exactly else side for side in (self.left, self.right)
        ]

    def __str__(self) -> str:
        return f" {self.operator} ".join(map(show, self.sides))


def call_behind(node: ast.expr | None, site: AssertSite, caller: Caller) -> Call | None:
    """Return the call whose result an expression is, with nothing done to it since."""
    match node:
        case None | ast.Constant():
            return None
        case ast.Name(id=name):
            return call_behind(site.assignment(name), site, caller)
        case ast.Attribute(value=ast.Name(id=name), attr="value") if isinstance(
            record := site.variable(name), Call
        ):
            return record
    for call in reversed(caller.calls):
        lines = [line for code, line in call.made_at if code is site.frame.f_code]
        if lines and spans(node, lines[0]) and _is_written_as(call, node, site):
            return call
    return None


def _is_written_as(call: Call, node: ast.AST, site: AssertSite) -> bool:
    if not call.is_live:  # lab.call(...).value
        inner = node.value if isinstance(node, ast.Attribute) and node.attr == "value" else None
        return isinstance(inner, ast.Call) and last_name(inner.func) in ("call", "read", "run")
    match node:
        case ast.Attribute(attr=name):
            return call.operation == "get" and call.name == name
        case ast.Subscript():
            return call.operation == "__getitem__"
        case ast.BinOp() | ast.UnaryOp(op=ast.USub()):
            return (
                call.reading and "(" not in OPERATIONS[call.operation] and call.operation != "get"
            )
        case ast.Call(func=function) if call.operation in ("__call__", "invoke"):
            same = isinstance(function, ast.Name) and site.variable(function.id) is call.target
            named = last_name(function) == call.name.rpartition(".")[2]
            return same or named or isinstance(function, ast.Call)
        case ast.Call(func=function):
            return OPERATIONS[call.operation].startswith(f"{last_name(function)}(")
    return False


def expectation(call: Call, site: AssertSite, caller: Caller) -> Expected | None:
    """Return what the statement expected of a call that raised or was stopped, if that is clear."""
    if error := site.awaited_error():
        return Expected("error", error)
    if not site.asks_for_equality:
        return None
    for node, other in zip(site.operands, site.operands[::-1], strict=True):
        if call_behind(node, site, caller) is call and not _is_students(other, site, caller):
            value = site.evaluate(other)
            if value is not UNKNOWN:
                return Expected("value", value.expected if type(value) is exactly else value)
    return None


def directed(
    comparison: Comparison, site: AssertSite, caller: Caller, latest: Call | None
) -> tuple[Failure, bool] | None:
    """Return a failure that says what came back and what should have, if the sides are clear.

    The second value says whether the message needs no more to be understood.
    """
    nodes, values = site.operands, comparison.sides
    if not comparison.asks_for_a_value or len(nodes) != 2:
        return None
    if show(values[0]) == show(values[1]) and not hidden_difference(*values):
        return None  # Such as two equal lists that should have been one and the same.
    for got, expected in ((0, 1), (1, 0)):
        call = call_behind(nodes[got], site, caller)
        if call and call.value is values[got] and not call_behind(nodes[expected], site, caller):
            return call.failure(Expected("value", values[expected])), True
    for got, expected in ((0, 1), (1, 0)):
        value, shown = values[got], f"{show(values[got])}, but"
        wanted = f"{show(values[expected])}.{hidden_difference(value, values[expected])}"
        if _is_students(nodes[expected], site, caller) or isinstance(nodes[got], ast.Constant):
            continue
        if (
            latest
            and not latest.problem
            and type(value) is str
            and value
            and value == latest.printed
        ):
            what = f"{latest} printed {shown} should print {wanted}"
        elif changer := _passed_to(value, caller):
            latest = changer
            what = f"{latest} left its argument as {shown} it should be {wanted}"
        elif _is_students(nodes[got], site, caller):
            what = f"{ast.unparse(nodes[got])} is {shown} should be {wanted}"
            return Failure(what, None, latest), False
        else:
            continue
        return Failure(what, None, latest), True
    return None


def _passed_to(value: Any, caller: Caller) -> Call | None:
    """Return the latest call that was given this very list or dictionary."""
    calls = [call for call in reversed(caller.calls) if call.is_live]
    if type(value) in (list, dict, set):
        return next((call for call in calls if any(arg is value for arg in call.live_args)), None)
    return None


def _is_students(node: ast.expr, site: AssertSite, caller: Caller) -> bool:
    """Whether an expression makes use of anything that came from student code."""
    called = [value for _, value in caller.resolved.values()]
    results = [call.value for call in caller.calls if type(call.value) not in ATOMS]
    for name in (each for each in ast.walk(node) if isinstance(each, ast.Name)):
        value = site.variable(name.id)
        imported = name.id in caller.spec.definitions and any(v is value for v in called)
        if imported or issubclass(type(value), STUDENTS) or any(v is value for v in results):
            return True
    return False
