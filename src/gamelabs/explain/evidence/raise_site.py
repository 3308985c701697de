"""The statement at which student code raised, with the values that its parts had."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.evaluate import (
    UNKNOWN,
    as_literal,
    evaluate,
    kind_of,
    restore_all,
    size_of,
)
from gamelabs.explain.evidence.function_runs import StatementRun
from gamelabs.explain.evidence.functions import Function, around, called_name, head
from gamelabs.explain.phrases import code, noun
from gamelabs.grading.records import FailureRecord
from gamelabs.program.source import names_in, spans
from gamelabs.remote.run_errors import headline
from gamelabs.remote.values import show
from gamelabs.results import Mistake
from gamelabs.text import counted

MOST_EXPRESSIONS = 100  # The most that are evaluated for one statement.
RESULT_KINDS = {"input": "str", "split": "list", "map": "map"}  # Where the value is not known.


@dataclass(frozen=True)
class Operand:
    """An expression, and what is known of its value at the time of the error."""

    node: ast.expr
    kind: str  # The name of its value's type, or "" if that is not known.
    size: int | None
    value: Any  # `UNKNOWN`, unless it could be written out in full.
    error: str  # What it raises by itself, if anything.

    @property
    def code(self) -> str:
        return code(self.node)

    @property
    def shown(self) -> str:
        if (value := self.value) is not UNKNOWN:
            return show(value)
        return noun(self.kind) + (f" of {counted(self.size, 'item')}" if self.size else "")

    def __str__(self) -> str:
        """Return a clause such as "`x` is a number, 3"."""
        if self.value is UNKNOWN or self.kind in ("NoneType", "bool"):
            return f"{self.code} is {self.shown}"
        if self.code.strip("`") == repr(self.value):
            return f"{self.shown} is {noun(self.kind)}"
        return f"{self.code} is {noun(self.kind)}, {self.shown}"


class RaiseSite:
    """One line of an exception's traceback. `nodes` are the expressions that it evaluated."""

    def __init__(self, failure: FailureRecord, line: int, visit: StatementRun | None) -> None:
        self.visit = visit  # The line's last run, if the call has been traced that far.
        problem = failure.problem
        assert problem
        self.load, self.source, self.line = failure.load, failure.load.source, line
        self.problem, self.expected = problem, failure.expected
        self.error = headline(problem)
        self.attributes = failure.post_mortem.attributes  # Of a value that lacked one.
        holders = around(self.source.tree, line) or [ast.Pass()]
        statements = [each for each in holders[:-1] if each.lineno == line] + holders[-1:]
        is_head = isinstance(statements[0], ast.For) and re.search("itera|unpack", self.error)
        self.statement = statements[0 if is_head else -1]  # A block may share its head's line.
        self.functions = Function.all_around(self.source, line)
        self.function = self.functions[0]
        roots = [root for statement in statements for root in _operations(statement)]
        lost = [name for root in roots for name in _lost_variables(root, line)]
        kept = restore_all(dict(failure.post_mortem.variables).get(line, {}))
        # Even where its value is not known, a name of the student's is not Python's own.
        own = [*self.source.definitions, *self.function.variables]
        self._variables = dict.fromkeys(own, UNKNOWN) | kept | dict.fromkeys(lost, UNKNOWN)
        self._variables |= visit.results if visit else {}
        self._operands: dict[ast.expr, Operand] = {}
        self.nodes = [node for root in roots for node in self._reached(root)]

    def evaluate(self, node: ast.expr) -> Operand:
        """Evaluate an expression with the values that the variables had at the error."""
        if node not in self._operands:
            has_room = len(self._operands) < MOST_EXPRESSIONS
            value, error = evaluate(node, self._variables) if has_room else (UNKNOWN, "")
            kind = kind_of(value) or RESULT_KINDS.get(called_name(node), "")
            operand = Operand(node, kind, size_of(value), as_literal(value), error)
            self._operands[node] = operand
        return self._operands[node]

    def _reached(self, node: ast.AST) -> Iterator[ast.expr]:
        """Yield expressions in evaluation order, except those that a condition is known to skip."""
        children = [*ast.iter_child_nodes(node)]
        if isinstance(node, ast.IfExp) and (test := self.evaluate(node.test).value) is not UNKNOWN:
            children = [node.test, node.body if test else node.orelse]
        elif isinstance(node, ast.BoolOp):
            children = [*node.values]
        for child in children:
            yield from self._reached(child)
            if isinstance(node, ast.BoolOp) and isinstance(child, ast.expr):
                value = self.evaluate(child).value
                if value is not UNKNOWN and bool(value) == isinstance(node.op, ast.Or):
                    break
        if isinstance(node, ast.expr) and spans(node, self.line):
            yield node

    def says(self, pattern: str) -> re.Match[str] | None:
        """Match a pattern against the start of the error, which reads like "KeyError: 'x'"."""
        return re.match(pattern, self.error)

    def culprit(self, form: Any) -> Any:
        """Return the expression of node type `form` that raised the error, or None if unclear.

        That is the first to raise the same error again, or else the only one with an unknown value.
        """
        found = [self.evaluate(node) for node in self.nodes if isinstance(node, form)]
        sure = [each.node for each in found if self.raises_again(each.node)]
        possible = [each.node for each in found if not each.kind]
        return sure[0] if sure else possible[0] if len(possible) == 1 else None

    def raises_again(self, node: ast.expr) -> bool:
        return _gist(self.evaluate(node).error) == _gist(self.error)

    def diagnosis(self, mistake: Mistake, clause: str) -> Diagnosis:
        """Say "On line N, `clause`." of a mistake that leaves no doubt."""
        return Diagnosis(mistake, self.line, message=f"On line {self.line}, {clause}.")

    def symptom(self, mistake: Mistake, clause: str, *suspects: Operand) -> Diagnosis:
        """Say the same of what may be another line's doing, and where the values came from."""
        visit = self.visit
        origins = [facts.of_origin(visit, each.node) for each in suspects] if visit else []
        fact = " ".join(filter(None, dict.fromkeys(origins)))
        return replace(self.diagnosis(mistake, clause), fact=fact, is_symptom=True)


def _operations(statement: ast.stmt) -> list[ast.AST]:
    """Return what a statement evaluates, in order. `a += b` is treated as `a + b`."""
    if isinstance(statement, ast.AugAssign):
        operation = ast.BinOp(statement.target, statement.op, statement.value)
        return [ast.copy_location(operation, statement)]
    if isinstance(statement, ast.Assign):
        return [statement.value, *statement.targets]
    return head(statement)


def _lost_variables(root: ast.AST, line: int) -> Iterator[str]:
    """Yield the comprehension variables whose recorded values cannot be trusted.

    From Python 3.12 on, an error in a comprehension gives its variables their outer values.
    """
    for node in ast.walk(root) if sys.version_info >= (3, 12) else ():
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp) and spans(node, line):
            yield from names_in(each.target for each in node.generators)


def _gist(error: str) -> str:
    """Normalise an error's text, so that `a += b` matches `a + b` and `a[i] = b` matches `a[i]`."""
    return error.replace("=:", ":").replace("assignment index", "index")
