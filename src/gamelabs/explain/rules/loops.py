"""Rules about loops that came to their end, which read the trace of the failed call."""

import ast
from collections.abc import Iterator

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.evaluate import evaluate, size_of
from gamelabs.explain.evidence.function_runs import StatementRun, TracedCall
from gamelabs.explain.evidence.functions import Loop, head, parts
from gamelabs.explain.phrases import code
from gamelabs.program.names import REMOVING, changed_by
from gamelabs.program.source import names_in, spans
from gamelabs.remote.values import show
from gamelabs.results import Mistake

FIRST_PASS = Mistake(
    "loop always ends on its first pass", "Can the answer be known after only the first item?"
)
AFTER_LOOP = Mistake(
    "uses the loop variable after the loop", "After a loop, its variable is always the last item."
)
CHANGED_IN_LOOP = Mistake(
    "changes a collection while looping over it",
    "A `for` loop skips or repeats items when its list shrinks or grows.",
)
EXITS = ast.Return | ast.Break | ast.Raise


def _always_leaves(block: list[ast.stmt]) -> bool:
    for statement in block:
        if isinstance(statement, EXITS):
            return True
        if any(isinstance(node, ast.Continue) for node in parts([statement])):
            return False
        branches = [statement.body, statement.orelse] if isinstance(statement, ast.If) else []
        if branches and all(map(_always_leaves, branches)):
            return True
    return False


def first_pass_only(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a loop that every path leaves during its first pass."""
    for visit in traced.reached():
        loop = visit.statement
        if isinstance(loop, Loop) and _always_leaves(loop.body) and _has_more(visit, loop):
            inside = [each for each in visit.run.visits if spans(loop, each.line)]
            last = inside[-1]
            fact = f"The loop on line {loop.lineno} always ends on its first pass"
            said = f"{fact}, here at {code(last.statement)} on line {last.line}."
            # An inner loop may do all the work, and then the mistake is elsewhere.
            has_inner = any(isinstance(node, Loop) for node in parts(loop.body))
            yield Diagnosis(FIRST_PASS, last.line, said, is_symptom=has_inner)


def _has_more(visit: StatementRun, loop: ast.For | ast.While) -> bool:
    """Whether a loop had more passes to run. `while True` does not count: it may be meant so."""
    if isinstance(loop, ast.For):
        match items := loop.iter:
            case ast.Call(ast.Name("enumerate" | "reversed"), [inner, *_]):
                items = inner
        return (size_of(evaluate(items, visit.variables)[0]) or 0) > 1
    return bool(visit.outcome and loop.body[1:]) and not isinstance(loop.test, ast.Constant)


def changed_in_loop(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a collection that grows or shrinks while a `for` loop iterates over it."""
    for first in traced.reached():
        match loop := first.statement:
            case ast.For(iter=ast.Name(name) | ast.Call(ast.Name("enumerate"), [ast.Name(name)])):
                visits = first.run.visits[: first.run.visits.index(first.run.of(loop)[-1])]
            case _:
                continue
        if any(spans(loop, each.lineno) for each in first.run.function.setters(name)):
            continue  # The name may then be that of another list.
        for visit in visits:
            is_changed = spans(loop, visit.line) and name in visit.changed
            if is_changed and _resizes(visit.statement, name):
                fact = f"Line {visit.line} changes `{name}` inside the loop over it."
                yield Diagnosis(CHANGED_IN_LOOP, visit.line, fact)


def _resizes(statement: ast.stmt, name: str) -> bool:
    calls = [node for node in parts(head(statement)) if isinstance(node, ast.Call)]
    removed = changed_by(statement.targets) if isinstance(statement, ast.Delete) else set()
    return name in removed | changed_by(calls, {*REMOVING, "insert", "append"})


def variable_after_loop(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a loop variable that is read after a loop which has no way to end early."""
    for visit in traced.reached():
        for name in names_in(head(visit.statement), ast.Load):
            origin = visit.origin(name)
            loop = origin.statement if origin else None
            is_local = name in names_in(head(visit.statement), ast.Store)
            if isinstance(loop, ast.For) and not spans(loop, visit.line) and not is_local:
                has_exit = any(isinstance(node, EXITS) for node in parts(loop.body))
                if not has_exit and name in names_in([loop.target]):
                    value = show(visit.value(ast.Name(name)))
                    fact = f"Line {visit.line} uses `{name}` after its loop, when it is {value}."
                    yield Diagnosis(AFTER_LOOP, visit.line, fact)
