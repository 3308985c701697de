"""Groups the trace of a failed call into runs of the student's functions."""

import ast
from collections import ChainMap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gamelabs.explain.evidence.evaluate import (
    UNKNOWN,
    Variables,
    as_literal,
    evaluate,
    restore_all,
    size_of,
)
from gamelabs.explain.evidence.functions import Function, around, called_name, is_none
from gamelabs.program.source import Source, spans
from gamelabs.remote.call import Call, Expected
from gamelabs.wire.messages import TraceStep

NEVER_NONE = ast.BinOp | ast.Compare | ast.JoinedStr | ast.Tuple | ast.List | ast.Constant


@dataclass
class StatementRun:
    """One execution of a statement, also called a visit."""

    statement: ast.stmt
    variables: Variables  # Their values before the statement ran.
    is_sure: bool  # False for the body of a block on one line, which may have been skipped.
    changed: set[str] = field(default_factory=set)
    printed: str = ""
    got_input: bool = False  # It got typed input, a random number or a stand-in's answer.
    calls: list["FunctionRun"] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.statement.lineno

    def value(self, node: ast.expr) -> Any:
        """Return the value of an expression if it is small and plain, and otherwise `UNKNOWN`."""
        return as_literal(evaluate(node, self.variables)[0])

    def passes(self, items: ast.expr) -> int | None:
        """Return how many passes a loop over these items has, if that is known."""
        match items:
            case ast.Call(func=ast.Name(id="enumerate" | "reversed" | "sorted"), args=[inner, *_]):
                return self.passes(inner)
        return size_of(evaluate(items, self.variables)[0])


@dataclass
class FunctionRun:
    """One call of a function."""

    function: Function
    arguments: dict[str, Any]
    variables: dict[str, Any]
    visits: list[StatementRun] = field(default_factory=list)  # Each statement that ran, in order.
    has_returned: bool = False  # If not, it raised or was still running when the trace ended.
    result: Any = UNKNOWN

    @property
    def gave_none(self) -> bool:
        return self.result is None

    def of(self, statement: ast.AST) -> list[StatementRun]:
        """Return the visits to a statement, leaving out those in which it may not have run."""
        return [visit for visit in self.visits if visit.statement is statement and visit.is_sure]

    @cached_property
    def reached(self) -> list[StatementRun]:
        """The first visit of each statement."""
        first: dict[ast.stmt, StatementRun] = {}
        for visit in self.visits:
            if visit.is_sure:
                first.setdefault(visit.statement, visit)
        return [*first.values()]

    @cached_property
    def returned_by(self) -> ast.Return | None:
        """The `return` that ended it, if one is known to have."""
        visits = [v for v in self.visits if isinstance(v.statement, ast.Return)]
        if not (visits and self.has_returned):
            return None
        last = visits[-1]
        assert isinstance(last.statement, ast.Return)
        is_last = last is self.visits[-1] and (last.is_sure or is_none(last.statement.value))
        return last.statement if is_last or not self.gave_none else None

    @property
    def fell_off(self) -> bool:
        """Whether the call is known to have reached the function's end without a `return`."""
        if not self.gave_none or self.returned_by or not self.visits:
            return False
        last = self.visits[-1]
        if isinstance(last.statement, ast.Return) and (value := last.statement.value):
            return isinstance(value, NEVER_NONE) or last.value(value) not in (None, UNKNOWN)
        returns = [visit for visit in self.visits if isinstance(visit.statement, ast.Return)]
        return not any(visit.is_sure for visit in returns)

    def handed_on(self) -> "FunctionRun | None":
        """Return the inner run whose result this one returned unchanged, as in `return f(x)`."""
        statement = self.returned_by
        calls = self.visits[-1].calls if statement else []
        is_same = statement and calls and called_name(statement.value) == calls[-1].function.name
        return calls[-1] if is_same else None


@dataclass
class TracedCall:
    """A failed call, with the runs of the exercise's own functions in the order they began."""

    source: Source
    call: Call
    expected: Expected | None
    runs: list[FunctionRun]

    @cached_property
    def deciding_run(self) -> FunctionRun | None:
        """The run that produced the call's result, found by following each `return f(x)`."""
        run = self.runs[0] if self.runs and self.runs[0].has_returned else None
        while run and (inner := run.handed_on()) and any(inner is each for each in self.runs):
            run = inner
        return run

    @property
    def expected_value(self) -> Any:
        return self.expected.example if self.expected and self.expected.kind == "value" else UNKNOWN

    def reached(self) -> Iterator[tuple[FunctionRun, StatementRun]]:
        """Yield each statement's first visit, with its run. The first few runs are enough."""
        return ((run, visit) for run in self.runs[:8] for visit in run.reached)


def runs_of(
    source: Source, steps: Sequence[TraceStep], others: Collection[str]
) -> list[FunctionRun]:
    """Return the runs of this file's functions, except for `others`, generators and lambdas."""
    runs, stack = list[FunctionRun](), list[FunctionRun | None]()
    nodes = [node for node in ast.walk(source.tree) if isinstance(node, ast.FunctionDef)]
    functions = [*map(Function, nodes)]
    holders: dict[int, list[ast.stmt]] = {}
    own_names = dict.fromkeys(source.definitions, UNKNOWN)  # These shadow the built-in names.
    for step in steps:
        run = stack[-1] if stack else None
        if step.kind in ("call", "resume"):
            stack.append(inner := _begun(step, functions))
            if inner and run and run.visits:
                run.visits[-1].calls.append(inner)
            if inner and _is_own(source, inner, others):
                runs.append(inner)
        elif step.kind in ("return", "yield", "abandon"):
            if stack and stack.pop() and run and step.kind == "return":
                run.has_returned = True
                run.result = restore_all(step.snapshots).get("return", UNKNOWN)
        elif run:
            if step.kind == "line":
                if step.line not in holders:
                    holders[step.line] = _on_line(run.function, step.line)
                before = ChainMap(run.variables.copy(), own_names)
                run.visits += [
                    StatementRun(s, before, not n) for n, s in enumerate(holders[step.line])
                ]
            _note(step, run)
    return runs


def _begun(step: TraceStep, functions: list[Function]) -> FunctionRun | None:
    """Return the run that a step starts, if it calls one of `functions` that is no generator."""
    for function in () if step.file or step.kind != "call" else reversed(functions):
        is_it = function.name == step.function and spans(function.node, step.line)
        if is_it and not function.is_generator:
            variables = restore_all(step.snapshots)
            arguments = {name: variables.get(name, UNKNOWN) for name in step.changed}
            return FunctionRun(function, arguments, variables)
    return None


def _is_own(source: Source, run: FunctionRun, others: Collection[str]) -> bool:
    tops = filter(None, map(source.definition, others))
    return not any(spans(top, run.function.line) for top in tops)


def _on_line(function: Function, line: int) -> list[ast.stmt]:
    """Return the statements that start on a line, or else the innermost one that contains it.

    A constant on a line of its own is left out, since only some Pythons count it as a step.
    """
    holders = around(function.node, line)
    match holders:
        case [*_, ast.Expr(value=ast.Constant())]:
            return []
    return [each for each in holders if each.lineno == line] or holders[-1:]


def _note(step: TraceStep, run: FunctionRun) -> None:
    """Record a step's changed variables, output and input on the run and its latest visit."""
    run.variables |= restore_all(step.snapshots)
    for visit in run.visits[-1:]:
        visit.changed |= step.changed.keys()
        visit.printed += step.printed
        visit.got_input |= bool(step.given)
