"""Rules about a wrong result as a whole."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.function_runs import StatementRun, TracedCall
from gamelabs.explain.evidence.functions import Function, called_name, head, is_none, parts
from gamelabs.results import Mistake

NO_CODE = Mistake("function has no code yet", "What should it work out, and hand back?")
UNUSED_PARAMETER = Mistake(
    "never uses a parameter", "Can the answer be right without looking at that?"
)
REVERSED = Mistake(
    "right items in reverse order",
    "Which should come first? Look at what decides the order in which they are placed.",
)
WHOLE_ITEMS = Mistake(
    "orders by the wrong part of each item",
    "Two tuples or lists are compared by their first parts. Which part should decide?",
)
ORDERINGS = ast.Lt | ast.LtE | ast.Gt | ast.GtE


def no_code(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect a function whose body is only a docstring, `pass`, `...` or a `return` of None."""
    call = evidence.call
    function = Function.named(evidence.source, call.name) if call and not call.reading else None
    if function and all(map(_holds_a_place, function.node.body)):
        yield Diagnosis(NO_CODE, function.line, f"{function.name} does nothing so far.")


def _holds_a_place(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return isinstance(statement, ast.Return) and is_none(statement.value)


def unused_parameter(traced: TracedCall) -> Iterator[Diagnosis]:
    call = traced.call
    for function in (run.function for run in traced.runs[:1] if run.function.name == call.name):
        for each in function.node.args.args[: len(call.args)]:
            if each.arg not in {*function.read, "self", "cls"} and not each.arg.startswith("_"):
                fact = f"{function.name} never reads `{each.arg}`."
                yield Diagnosis(UNUSED_PARAMETER, function.line, fact)


def backwards(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a list or a tuple that is the expected one in reverse."""
    run, got, expected = traced.deciding_run, traced.call.value, traced.expected_value
    is_long = type(got) is type(expected) and type(got) in (list, tuple) and len(got) > 2
    if run and run.visits and is_long and got[::-1] == expected and [got] != traced.call.args[:1]:
        yield Diagnosis(REVERSED, run.visits[-1].line, "The result is exactly backwards.")


def by_whole_items(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect tuples or lists that were sorted whole, where a later part should decide the order."""
    got, expected = traced.call.value, traced.expected_value
    if not (type(got) is list and type(expected) is list and len(got) > 3):
        return
    if not all(type(item) in (tuple, list) and len(item) > 1 for item in [*got, *expected]):
        return
    if not all(type(part) in (int, float, str) for item in [*got, *expected] for part in item):
        return
    with suppress(TypeError):  # Parts of different types have no order.
        columns = [*zip(*expected, strict=False)]
        is_expected_by_part = any(map(_is_in_order, columns[1:])) and not _is_in_order(columns[0])
        if sorted(got) == sorted(expected) and _is_in_order(got) and is_expected_by_part:
            for _, visit in traced.reached():
                if any(_orders_items(visit, node) for node in parts(head(visit.statement))):
                    fact = f"Line {visit.line} compares whole items."
                    yield Diagnosis(WHOLE_ITEMS, visit.line, fact)


def _is_in_order(items: Sequence[Any]) -> bool:
    return [*items] in (sorted(items), sorted(items, reverse=True))


def _orders_items(visit: StatementRun, node: ast.AST) -> bool:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ORDERINGS):
        return type(visit.value(node.left)) in (tuple, list)
    is_keyed = any(each.arg == "key" for each in getattr(node, "keywords", ()))
    return called_name(node) in ("sort", "sorted", "max", "min") and not is_keyed
