"""Sentences about what a line of the student's did in a traced call, and with which values."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from gamelabs.explain.evidence.evaluate import UNKNOWN, as_literal
from gamelabs.explain.evidence.function_runs import StatementRun
from gamelabs.explain.evidence.functions import around, called_name, head, parts, read_by, set_by
from gamelabs.explain.phrases import code, listed
from gamelabs.program.names import REMOVING, changed_by
from gamelabs.program.source import names_in
from gamelabs.remote.values import show
from gamelabs.text import counted

MOST_OPERANDS = 3
MOST_VALUES = 5  # In a series.
LONGEST_SERIES = 100  # In characters. A longer one keeps only its ends.
CONVERSIONS = ("str", "int", "float", "round", "abs")


def series(values: Sequence[Any], *, goes_on: bool = False) -> str:
    """Return values as in "0, 1, 2, ..., 9", or only the first of a series that `goes_on`."""
    texts = [show(value) for value in values]
    if goes_on:
        return f"{', '.join(texts[:MOST_VALUES])} and so on"
    most = MOST_VALUES if len(", ".join(texts[:MOST_VALUES])) < LONGEST_SERIES else 2
    return ", ".join([*texts[: most - 1], "...", texts[-1]] if texts[most:] else texts)


def operands(visit: StatementRun, node: ast.AST) -> list[ast.expr]:
    """Return the largest parts of an expression whose values are known and not written in it."""
    found = {ast.unparse(each): each for each in _known_parts(visit, node)}
    return [*found.values()][:MOST_OPERANDS]


def _known_parts(visit: StatementRun, node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        return  # The trace does not record their variables.
    calls = [each for each in parts(head(visit.statement)) if isinstance(each, ast.Call)]
    for part in ast.iter_child_nodes(node):
        is_telling = isinstance(part, ast.expr) and _is_telling(part, node)
        # The values are those from before the line, which may take items out as it goes.
        is_telling &= isinstance(part, ast.Name) or not changed_by(calls, REMOVING)
        if isinstance(part, ast.expr) and is_telling and visit.value(part) is not UNKNOWN:
            yield part
        else:
            yield from _known_parts(visit, part)


def _is_telling(part: ast.expr, whole: ast.AST) -> bool:
    """Whether a part's value says more than the values inside it would."""
    if isinstance(getattr(part, "ctx", None), ast.Store) or called_name(part) in CONVERSIONS:
        return False
    if isinstance(whole, ast.stmt):  # Its value is the statement's own.
        return isinstance(part, ast.Name)
    is_side = isinstance(whole, ast.Compare) and isinstance(part, ast.BinOp)
    return is_side or isinstance(part, ast.Name | ast.Attribute | ast.Subscript | ast.Call)


def value_of(visit: StatementRun, node: ast.expr) -> str:
    """Return a clause such as "`steps` was 4 (line 16)"."""
    origin = visit.origin(node.id) if isinstance(node, ast.Name) else None
    place = f" (line {origin.line})" if origin and origin.line != visit.line else ""
    return f"{code(node)} was {show(visit.value(node))}{place}"


def because(visit: StatementRun, node: ast.AST) -> str:
    clauses = [value_of(visit, each) for each in operands(visit, node)]
    return f", because {listed(clauses)}" if clauses else ""


def deciding_part(visit: StatementRun, test: ast.expr, outcome: bool) -> tuple[ast.expr, bool]:
    """Return the part of a condition that was enough for its outcome, with that part's own."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return deciding_part(visit, operand, not outcome)
        case ast.BoolOp(operator, values) if isinstance(operator, ast.Or) == outcome:
            for part in values:
                if (value := visit.value(part)) is UNKNOWN:
                    break
                if bool(value) == outcome:
                    return deciding_part(visit, part, outcome)
    return test, outcome


def of_test(visit: StatementRun, test: ast.expr, outcome: bool) -> str:
    """Return a clause such as "`steps < 3` was False, because `steps` was 4 (line 16)"."""
    value = visit.value(test)
    if value is not UNKNOWN and type(value) is not bool:
        return f"{value_of(visit, test)}, which counts as {outcome}"
    return f"{code(test)} was {outcome}{because(visit, test)}"


def of_decision(visit: StatementRun) -> str:
    """Return a clause on why an `if` or a loop did or did not enter its body."""
    if isinstance(visit.statement, ast.If | ast.While):
        return of_test(visit, *deciding_part(visit, visit.statement.test, bool(visit.outcome)))
    assert isinstance(visit.statement, ast.For)
    return f"{code(visit.statement.iter)} had no items{because(visit, visit.statement.iter)}"


def of_guard(visit: StatementRun) -> str:
    """Return a sentence on a test that went the same way each time, or a loop that never ran."""
    visits, statement = visit.run.of(visit.statement), visit.statement
    is_always_so = {each.outcome for each in visits} in ({True}, {False})
    if len(visits) == 1 or visit.run.is_cut or not (is_always_so and isinstance(statement, ast.If)):
        return of_statement(visit)
    clauses = []
    for node in operands(visit, statement.test):
        values = [each.value(node) for each in visits]
        if UNKNOWN not in values:
            is_fixed = values.count(values[0]) == len(values)
            clauses.append(f"{code(node)} was {series(values[:1] if is_fixed else values)}")
    how = "always" if visit.outcome else "never"
    said = f"The condition on line {visit.line}, {code(statement.test)}, was {how} true"
    return f"{said}: {'; '.join(clauses)}." if clauses else f"{said}."


def of_control(visit: StatementRun) -> str:
    """Return a sentence on the nearest `if` or loop that has led to a visit, or else ""."""
    holders = around(visit.run.function.node, visit.line)
    for earlier in visit.earlier():
        is_block = isinstance(earlier.statement, ast.If | ast.For | ast.While)
        if is_block and earlier.statement in holders and earlier.statement is not visit.statement:
            return of_statement(earlier)
    return ""


def of_statement(visit: StatementRun) -> str:
    """Return a sentence on what a statement did at one visit."""
    statement, reason = visit.statement, because(visit, visit.statement)
    start = f"Line {visit.line}, {code(statement)},"
    match statement:
        case _ if visit.error:
            return f"{start} raised {visit.error}."
        case ast.If() | ast.While() | ast.For() if visit.outcome is None:
            return f"{start} ran{reason.replace('because', 'when', 1)}."
        case ast.If() | ast.While():
            return f"On line {visit.line}, {of_decision(visit)}."
        case ast.For():
            return _of_loop(visit.run.of(statement), statement)
        case ast.Return(ast.Name() as held) if visit.value(held) is not UNKNOWN:
            return f"At the `return` on line {visit.line}, {value_of(visit, held)}."
        case ast.Return() if reason and as_literal(visit.run.result) is not UNKNOWN:
            return f"{start} gave {show(visit.run.result)}{reason}."
        case ast.Expr(value) if called_name(value) == "print":
            text = show(visit.printed.removesuffix("\n"))
            return f"Line {visit.line} printed {text}{reason}."
    name = min(set_by(statement), default="")
    if (new := visit.value_after(name)) is not UNKNOWN:
        start = start if read_by(statement) else f"Line {visit.line}"
        return f"{start} made `{name}` {show(new)}{reason}."
    ran = f"{start} ran{reason.replace('because', 'when', 1)}."
    return ran if reason else f"{of_control(visit)} {ran}".lstrip()


def of_history(visit: StatementRun) -> str:
    """Return a sentence on the values that a statement gave its variable, on every pass."""
    statement, name = visit.statement, min(set_by(visit.statement), default="")
    values = [each.value_after(name) for each in visit.run.of(statement) if not each.error]
    if UNKNOWN in values or len(set(map(repr, values))) < 2 or isinstance(statement, ast.For):
        return of_statement(visit)
    listing = series(values, goes_on=visit.run.is_cut and len(values) > MOST_VALUES)
    return f"Line {visit.line}, {code(statement)}, gave `{name}` the values {listing}."


def _of_loop(visits: Sequence[StatementRun], loop: ast.For) -> str:
    name = min(set_by(loop), default="")
    values = [visit.value_after(name) for visit in visits if visit.outcome]
    if not values:
        return f"The loop on line {loop.lineno} never ran: {of_decision(visits[0])}."
    goes_on = visits[0].run.is_cut and bool(visits[-1].outcome)
    if UNKNOWN in values or not isinstance(loop.target, ast.Name):
        times = f"{'at least ' if goes_on else ''}{counted(len(values), 'time')}"
        return f"The loop on line {loop.lineno} went round {times}."
    only = "" if visits[0].run.visits[-1].error else "only "
    what = "the values" if values[1:] or goes_on else f"{only}the value"
    return (
        f"Line {loop.lineno}, {code(loop)}, gave `{name}` {what} {series(values, goes_on=goes_on)}."
    )


def of_origin(visit: StatementRun, node: ast.expr) -> str:
    """Return a sentence on where an expression got the value that it had at a visit, or ""."""
    if (inner := visit.run_of(node)) and inner.visits:
        last = inner.visits[-1]
        how = "" if inner.returned_by else ", with no `return`"
        return f"{code(node)} ended on line {last.line}, {code(last.statement)}{how}."
    for name in names_in([node]):
        if origin := visit.origin(name):
            value = getattr(origin.statement, "value", None)
            deeper = of_origin(origin, value) if value and origin.run_of(value) else ""
            return f"{of_statement(origin)} {deeper}".rstrip()
        caller = visit.run.caller if name in visit.run.arguments else None
        for call in ast.walk(caller.statement) if caller else ():
            if caller and caller.run_of(call) is visit.run:
                return f"`{name}` came from the call {code(call)} on line {caller.line}."
        tests = [each for each in visit.earlier() if isinstance(each.statement, ast.If)]
        tests = [t for t in tests if t.line < visit.line and name in read_by(t.statement)]
        if tests:  # The first one in the code is most often the one that was meant to guard.
            return of_statement(min(tests, key=lambda test: test.line))
    return ""
