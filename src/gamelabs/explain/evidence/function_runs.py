"""Groups the trace of a failed call into runs of the student's functions and statements."""

import ast
from collections import ChainMap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile, zip_longest
from typing import Any

from gamelabs.explain.evidence.evaluate import UNKNOWN, as_literal, evaluate, restore_all
from gamelabs.explain.evidence.functions import (
    Function,
    Loop,
    around,
    called_name,
    head,
    parts,
    set_by,
)
from gamelabs.program.source import Source, spans
from gamelabs.remote.call import Call, Expected
from gamelabs.wire.messages import TraceStep

OUTCOMES = {"True": True, "False": False}


@dataclass(eq=False)
class StatementRun:
    """One execution of a statement, also called a visit. A loop's head has one for each pass."""

    statement: ast.stmt
    run: "FunctionRun"
    variables: ChainMap[str, Any]  # Their values before the statement ran.
    results: dict[str, Any] = field(default_factory=dict)  # Of its calls, by their code.
    outcome: bool | None = None  # For an `if` or a loop: whether its body was entered.
    changed: dict[str, Any] = field(default_factory=dict)  # The variables' new values.
    printed: str = ""
    got_input: bool = False  # It got typed input, a random number or a stand-in's answer.
    error: str = ""  # What it raised, if it did.
    calls: list["FunctionRun"] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.statement.lineno

    def value(self, node: ast.expr) -> Any:
        """Return the value of an expression if it is small and plain, and otherwise `UNKNOWN`."""
        return as_literal(evaluate(node, self.variables)[0])

    def value_after(self, name: str) -> Any:
        return as_literal(self.changed.get(name, self.variables.get(name, UNKNOWN)))

    def sets(self, name: str) -> bool:
        """Whether it gave this variable a value, or changed that value in place."""
        is_over = self.error or (isinstance(self.statement, ast.For) and not self.outcome)
        return name in self.changed or (name in set_by(self.statement) and not is_over)

    def origin(self, name: str) -> "StatementRun | None":
        """Return the latest earlier visit of the same run that has set a variable."""
        return next((visit for visit in self.earlier() if visit.sets(name)), None)

    def earlier(self) -> Iterator["StatementRun"]:
        """Yield the visits of the same run before this one, the latest first."""
        return reversed([*takewhile(lambda visit: visit is not self, self.run.visits)])

    def run_of(self, node: ast.AST) -> "FunctionRun | None":
        """Return the run of the student's function that a call in this statement has led to."""
        name = called_name(node)
        written = [each for each in parts(head(self.statement)) if called_name(each) == name]
        made = [each for each in self.calls if each.function.name == name]
        return made[0] if written == [node] and len(made) == 1 else None


@dataclass(eq=False)
class FunctionRun:
    """One call of a function, or one run of a script."""

    function: Function
    arguments: dict[str, Any] = field(default_factory=dict)
    variables: dict[str, Any] = field(default_factory=dict)
    caller: StatementRun | None = None
    visits: list[StatementRun] = field(default_factory=list)  # Each statement that ran, in order.
    has_returned: bool = False  # If not, it raised or was still running when the trace ended.
    result: Any = UNKNOWN
    is_cut: bool = False  # It went on after the trace had ended.

    def of(self, statement: ast.AST) -> list[StatementRun]:
        return [visit for visit in self.visits if visit.statement is statement]

    @cached_property
    def reached(self) -> list[StatementRun]:
        """The first visit of each statement."""
        first: dict[ast.stmt, StatementRun] = {}
        for visit in self.visits:
            first.setdefault(visit.statement, visit)
        return [*first.values()]

    def guard_of(self, statement: ast.stmt) -> StatementRun | None:
        """Return the last visit of the `if` or the loop that kept a statement from running."""
        holders = around(self.function.node, statement.lineno)
        ran = [each for each in holders if each is not statement and self.of(each)]
        if self.is_cut or self.of(statement) or statement not in self.function.statements:
            return None
        if ran and isinstance(ran[-1], ast.If | ast.For | ast.While):
            visit = self.of(ran[-1])[-1]
            has_entered = any(each.outcome for each in self.of(ran[-1]))
            is_in_body = any(spans(each, statement.lineno) for each in ran[-1].body)
            is_known = all(each.outcome is not None for each in self.of(ran[-1]))
            return visit if is_known and has_entered != is_in_body else None
        return None

    @property
    def returned_by(self) -> ast.Return | None:
        """The `return` that ended it, if one did."""
        returns = [v.statement for v in self.visits if isinstance(v.statement, ast.Return)]
        return returns[-1] if returns and self.has_returned else None


@dataclass
class TracedCall:
    """A failed call, with the runs of the exercise's own code in the order they began."""

    source: Source
    call: Call
    expected: Expected | None
    runs: list[FunctionRun]
    visits: list[StatementRun]  # Of all those runs, in the order they began.
    output: list[tuple[StatementRun, str]]  # What each visit printed, in the order of the screen.
    is_cut: bool  # The call had more steps than these.

    @cached_property
    def deciding_run(self) -> FunctionRun | None:
        """The run that produced the call's result, found by following each `return f(x)`."""
        run = self.runs[0] if self.runs and self.runs[0].has_returned else None
        while run and run.returned_by and run.returned_by.value:
            if (inner := run.visits[-1].run_of(run.returned_by.value)) not in self.runs:
                break
            run = inner
        return run if run and run.visits else None

    @property
    def expected_value(self) -> Any:
        expected = self.expected
        return as_literal(expected.example) if expected and expected.kind == "value" else UNKNOWN

    def of(self, statement: ast.AST) -> list[StatementRun]:
        return [visit for visit in self.visits if visit.statement is statement]

    def reached(self) -> Iterator[StatementRun]:
        """Yield each statement's first visit in each run. The first few runs are enough."""
        return (visit for run in self.runs[:8] for visit in run.reached)


class TraceReader:
    """Reads a trace's steps. Generators, lambdas and the definitions `others` get no runs."""

    def __init__(self, source: Source, steps: Sequence[TraceStep], others: Collection[str]) -> None:
        self.runs, self.visits = list[FunctionRun](), list[StatementRun]()
        self.output = list[tuple[StatementRun, str]]()
        skipped = [*filter(None, map(source.definition, others))]
        own = (top for top in source.tree.body if top not in skipped)
        nodes = (node for top in own for node in ast.walk(top) if isinstance(node, ast.FunctionDef))
        self._functions = [*map(Function, nodes)]
        self._globals = dict.fromkeys(source.definitions, UNKNOWN)  # These shadow built-in names.
        self._stack = list[FunctionRun | None]()
        if steps and steps[0].function == "<module>" and not steps[0].file:
            self.runs.append(FunctionRun(Function(source.tree)))
            self._stack += self.runs
            self._globals["__name__"] = "__main__"
        for step in steps:
            self._read(step)
        for run in self.runs:
            _complete(run)
        kept = {visit for run in self.runs for visit in run.visits}
        self.visits = [visit for visit in self.visits if visit in kept]

    def _read(self, step: TraceStep) -> None:
        run, values = self._stack[-1] if self._stack else None, restore_all(step.snapshots)
        if step.kind in ("call", "resume"):
            self._stack.append(self._begin(step, values, run))
        elif step.kind in ("return", "yield", "abandon"):
            if self._stack and self._stack.pop() and run and step.kind == "return":
                run.has_returned, run.result = True, values.get("return", UNKNOWN)
        elif run and not step.file:
            self._note(step, values, run)
        self._globals |= {name: values[name] for name in step.globals if name in values}

    def _begin(
        self, step: TraceStep, values: dict[str, Any], outer: FunctionRun | None
    ) -> FunctionRun | None:
        for function in () if step.file or step.kind != "call" else reversed(self._functions):
            is_it = function.name == step.function and spans(function.node, step.line)
            if is_it and not function.is_generator:
                arguments = {name: values.get(name, UNKNOWN) for name in step.changed}
                local = {name: values[name] for name in values if name not in step.globals}
                self.runs.append(run := FunctionRun(function, arguments, local))
                if outer and outer.visits:
                    # In `if f(x): y = 1`, the line's last statement is not the one that calls.
                    on_line = [v for v in outer.visits[-2:] if v.line == outer.visits[-1].line]
                    has_call = function.name in map(called_name, parts(head(on_line[0].statement)))
                    is_first = has_call and on_line[0].statement is not on_line[-1].statement
                    run.caller = on_line[0 if is_first else -1]
                    run.caller.calls.append(run)
                return run
        return None

    def _note(self, step: TraceStep, values: dict[str, Any], run: FunctionRun) -> None:
        """Record a step's statements, and what they have changed, printed and been given."""
        if step.kind == "line":
            before = ChainMap(run.variables.copy(), self._globals.copy())
            visits = [StatementRun(each, run, before) for each in _on_line(run.function, step.line)]
            run.visits += visits
            self.visits += visits
        run.variables |= {name: values[name] for name in values if name not in step.globals}
        for visit in run.visits[-1:]:
            visit.changed |= {name: values.get(name, UNKNOWN) for name in step.changed}
            visit.printed += step.printed
            visit.got_input |= bool(step.given)
            if step.kind == "raise":
                visit.error = step.value.partition(":")[0]
            visit.outcome = OUTCOMES.get(step.value, visit.outcome)
            if step.printed:
                self.output.append((visit, step.printed))
        # A global that a function changes is also changed by each line that has led to the call.
        while run.caller:
            shared = {*step.globals} & step.changed.keys() - run.caller.run.variables.keys()
            run.caller.changed |= {name: values.get(name, UNKNOWN) for name in shared}
            run = run.caller.run


def _on_line(function: Function, line: int) -> list[ast.stmt]:
    """Return the statements that start on a line, or else the innermost one that contains it.

    A constant on a line of its own is left out, since only some Pythons count it as a step.
    """
    holders = around(function.node, line)
    match holders:
        case [*_, ast.Expr(value=ast.Constant())]:
            return []
    return [each for each in holders if each.lineno == line] or holders[-1:]


def _complete(run: FunctionRun) -> None:
    """Work out what the steps do not say: the results of calls, and which bodies were entered."""
    cases = [node for node in run.function.nodes if isinstance(node, ast.match_case)]
    after_case = [case.body[0] for case in cases if case.body[0].lineno == case.pattern.lineno]
    skipped = set()
    for visit, after in zip_longest(run.visits, run.visits[1:]):
        for node in parts(head(visit.statement)) if visit.calls else ():
            if (inner := visit.run_of(node)) and inner.result is not UNKNOWN:
                visit.results[ast.unparse(node)] = inner.result
        visit.variables = visit.variables.new_child(visit.results)
        statement = visit.statement
        if isinstance(statement, ast.For):
            visit.outcome = bool(after and any(spans(each, after.line) for each in statement.body))
        is_inline = after and after.line == visit.line and after.statement is not statement
        if is_inline and isinstance(statement, ast.If | Loop):
            test = False if isinstance(statement, ast.For) else visit.value(statement.test)
            visit.outcome = _has_run(after, test)
            if visit.outcome:
                visit.changed = {name: after.value_after(name) for name in set_by(statement)}
                after.variables = after.variables.new_child(visit.changed)
            else:
                skipped.add(after)
        # A `case` and its body on one line make one step, whether or not it matches.
        if statement in after_case and not _has_run(visit, UNKNOWN):
            skipped.add(visit)
    run.visits = [visit for visit in run.visits if visit not in skipped]


def _has_run(body: StatementRun, test: Any) -> bool | None:
    """Whether the body in a line such as `if test: return 1` has run. None means unknown."""
    if body.changed or body.printed:
        return True
    is_last = body is body.run.visits[-1]
    if isinstance(body.statement, ast.Return) and (not is_last or body.run.result is not None):
        return is_last and body.run.has_returned
    return None if test is UNKNOWN else bool(test)
