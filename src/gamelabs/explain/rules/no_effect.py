"""Rules about lines that ran, but could not have the effect that they were written for."""

import ast
from collections.abc import Iterator
from typing import Any

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.evaluate import UNKNOWN
from gamelabs.explain.evidence.function_runs import FunctionRun, StatementRun, TracedCall
from gamelabs.explain.evidence.functions import called_name, head, parts, same
from gamelabs.explain.phrases import code, noun
from gamelabs.explain.rules.bad_values import ONE_EMPTY
from gamelabs.explain.rules.calls import NOT_CALLED
from gamelabs.remote.values import show
from gamelabs.results import Mistake

THROWN_AWAY = Mistake(
    "result thrown away", "That changes nothing by itself. Where should its value go?"
)
NEVER_READ = Mistake("sets a variable that is never read", "Which variable did you mean to change?")
NEVER_EQUAL = Mistake(
    "compares values that can never be equal",
    "Values of such different types are never equal. Which two things did you mean to compare?",
)
ADDS_PARTS = Mistake(
    "adds an item's parts in place of the item",
    "`+=` and extend() add each part of what they are given. How do you add one item, whole?",
)
PURE_FUNCTIONS = {"sorted", "reversed", "int", "str", "list", "tuple", "set", "abs", "round"}
TEXT_METHODS = {"upper", "lower", "strip", "replace", "title", "capitalize", "split"}
FAMILIES = {
    int: "number",
    float: "number",
    bool: "number",
    str: "text",
    list: "list",
    tuple: "tuple",
}


def no_effect(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a statement that drops its value, or names a function without calling it."""
    for run, visit in traced.reached():
        if not isinstance(visit.statement, ast.Expr) or visit.calls or visit.changed:
            continue
        node, line = visit.statement.value, visit.line
        if _is_a_trial(run, line):
            continue
        is_own = isinstance(traced.source.definition(getattr(node, "id", "")), ast.FunctionDef)
        is_method = isinstance(node, ast.Attribute) and hasattr(
            type(visit.value(node.value)), node.attr
        )
        if is_own or (is_method and visit.value(getattr(node, "value", node)) is not UNKNOWN):
            yield Diagnosis(
                NOT_CALLED, line, f"Line {line} names {code(node)}, and does not call it."
            )
        if _only_computes(visit, node):
            yield Diagnosis(THROWN_AWAY, line, f"Line {line} works out {code(node)}, and drops it.")


def idle_branch(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect an `if` whose whole body sets a variable that nothing reads.

    An unread variable elsewhere is often harmless, so it is not reported.
    """
    for run, visit in traced.reached():
        match visit.statement:
            case ast.If(body=[ast.Assign(targets=[ast.Name(id=name)]) as only], orelse=[]):
                nodes = run.function.nodes
                is_shared = any(isinstance(node, ast.Global | ast.Nonlocal) for node in nodes)
                has_calls = any(isinstance(node, ast.Call) for node in parts([only]))
                if run.of(only) and name not in run.function.read and not (is_shared or has_calls):
                    fact = f"Line {only.lineno} sets `{name}`, and nothing reads it."
                    yield Diagnosis(NEVER_READ, only.lineno, fact)


def _is_a_trial(run: FunctionRun, line: int) -> bool:
    """Whether a line is in a `try`, where an expression may only be testing for an error."""
    tries = [each for each in run.function.statements if isinstance(each, ast.Try)]
    return any(each.lineno <= line <= (each.end_lineno or 0) for each in tries)


def _only_computes(visit: StatementRun, node: ast.expr) -> bool:
    inner = [called_name(each) for each in parts([node]) if isinstance(each, ast.Call)]
    match node:
        case ast.BinOp() | ast.Compare():
            return {*inner} <= {*PURE_FUNCTIONS, "len"}
        case ast.Call(func=ast.Name(id=name)):
            return name in PURE_FUNCTIONS and inner == [name]
        case ast.Call(func=ast.Attribute(value=owner, attr=name)):
            return name in TEXT_METHODS and type(visit.value(owner)) is str
    return False


def _equalities(statement: ast.stmt) -> Iterator[tuple[ast.Compare, ast.expr, ast.expr]]:
    for node in parts(head(statement)):
        if isinstance(node, ast.Lambda | ast.comprehension):
            return  # The trace does not record their variables.
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            yield node, node.left, node.comparators[0]


def never_equal(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect `==` or `!=` between types that are never equal, or with an uncalled function."""
    for run, visit in traced.reached():
        if any(isinstance(node, ast.comprehension) for node in parts(head(visit.statement))):
            continue
        for node, left, right in _equalities(visit.statement):
            for side, other in ((left, right), (right, left)):
                name = getattr(side, "id", "")
                is_function = isinstance(traced.source.definition(name), ast.FunctionDef)
                is_local = name in run.function.variables or name in run.variables
                if is_function and not is_local and visit.value(other) is not UNKNOWN:
                    fact = f"Line {visit.line} compares the function `{name}` itself."
                    yield Diagnosis(NOT_CALLED, visit.line, fact)
            pairs = [(v.value(left), v.value(right)) for v in run.of(visit.statement)]
            if all(_are_unlike(*pair) for pair in pairs) and not _has_twin(run, node, visit):
                yield from _of_unlike(visit, node, *pairs[0])


def never_among(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect `if x in items` where no item has a type that could equal `x`."""
    for run, visit in traced.reached():
        match visit.statement:
            case ast.If(
                test=ast.Compare(left=left, ops=[ast.In() | ast.NotIn()], comparators=[right])
            ):
                pairs = [(v.value(left), v.value(right)) for v in run.of(visit.statement)]
                if all(
                    type(items) in (list, tuple)
                    and items
                    and all(_are_unlike(item, each) for each in items)
                    for item, items in pairs
                ):
                    item, items = pairs[0]
                    fact = (
                        f"Line {visit.line} compares {show(item)} with items like {show(items[0])}."
                    )
                    yield Diagnosis(NEVER_EQUAL, visit.line, fact)


def _are_unlike(one: Any, other: Any) -> bool:
    families = FAMILIES.get(type(one)), FAMILIES.get(type(other))
    return None not in families and families[0] != families[1]


def _has_twin(run: FunctionRun, node: ast.Compare, visit: StatementRun) -> bool:
    """Whether the function also compares one of the two with something of its own type."""
    for statement in run.function.statements:
        for _, left, right in _equalities(statement):
            sides = (node.left, node.comparators[0])
            is_about_it = any(
                same(a, b) for a in (left, right) for b in sides if type(b) is ast.Name
            )
            values = visit.value(left), visit.value(right)
            if is_about_it and UNKNOWN not in values and not _are_unlike(*values):
                return True
    return False


def _of_unlike(visit: StatementRun, node: ast.Compare, one: Any, other: Any) -> Iterator[Diagnosis]:
    said = f"On line {visit.line}, {code(node)} compares {show(one)} with {show(other)}"
    sides = node.left, node.comparators[0]
    if any(ast.unparse(side) in ("()", "[]", "''") for side in sides):
        if not one and not other and 0 not in (one, other):
            yield Diagnosis(ONE_EMPTY, visit.line, f"{said}.")
    elif {type(one), type(other)} != {list, tuple} or [*one] == [*other]:
        kinds = f"{noun(type(one).__name__)} with {noun(type(other).__name__)}"
        yield Diagnosis(NEVER_EQUAL, visit.line, f"{said}: {kinds}.")


def adds_parts(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect `+=` or `extend` where the expected result needs the item added whole."""
    got, expected = traced.call.value, traced.expected_value
    if not (type(got) in (list, tuple) and type(expected) in (list, tuple)):
        return
    for _, visit in traced.reached():
        match visit.statement:
            case (
                ast.AugAssign(op=ast.Add(), value=added)
                | ast.Expr(value=ast.Call(func=ast.Attribute(attr="extend"), args=[added]))
            ):
                item = visit.value(added)
                is_item = type(item) in (list, tuple, str) and item and item in expected
                if is_item and item not in got and all(part in got for part in item):
                    fact = f"Line {visit.line} adds the parts of {show(item)}, one by one."
                    yield Diagnosis(ADDS_PARTS, visit.line, fact)
