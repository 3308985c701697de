"""The hint for an edit that has passed: a fact about its line, and then a question."""

import ast
from dataclasses import replace

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.edits.edit import Edit
from gamelabs.explain.edits.search import FoundEdit
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.evaluate import UNKNOWN
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.function_runs import StatementRun
from gamelabs.explain.phrases import code
from gamelabs.results import Mistake

ONE_OF_TWO = "a slip on one of two lines"


def with_edit(diagnosis: Diagnosis, found: FoundEdit, evidence: Evidence) -> Diagnosis:
    """Return a diagnosis with the edit's line and hint. The name of an error's kind stays."""
    edit, earlier, problem = found.edit, diagnosis.mistake, evidence.failure.problem
    name, hint = edit.slip.name, edit.slip.hint.format(at=code(edit.at), meant=edit.meant)
    if found.rival:  # Either may have passed by chance, so neither gives advice.
        name = ONE_OF_TWO
        hint = f"The mistake may be on line {edit.line}, or on line {found.rival.line}."
    if earlier and diagnosis.message and not edit.meant:
        name = earlier.name
    has_raised_there = problem and problem.kind == "error" and evidence.line == edit.line
    fact = f"Look at line {edit.line}." if has_raised_there else _fact(edit, evidence)
    return replace(diagnosis, mistake=Mistake(name, hint), line=edit.line, fact=fact)


def _fact(edit: Edit, evidence: Evidence) -> str:
    assert edit.piece
    statement, traced = edit.piece.statement(edit.at), evidence.traced_call
    visits = traced.of(statement) if traced and statement.lineno == edit.line else []
    if not visits:
        return f"Look at line {edit.line}."
    if not isinstance(statement, ast.If | ast.While):
        return facts.of_history(visits[-1])
    visit = _first_changed(edit, statement, visits) or visits[-1]
    if visit.run.is_cut and visit is visits[-1]:  # The pass that matters is beyond the trace.
        return f"Look at line {edit.line}."
    around = [edit.at, *edit.piece.around(edit.at)]
    for part in (node for node in around if isinstance(node, ast.Compare)):
        if type(outcome := visit.value(part)) is bool:
            return f"On line {visit.line}, {facts.of_test(visit, part, outcome)}."
    return facts.of_statement(visit)


def _first_changed(
    edit: Edit, statement: ast.If | ast.While, visits: list[StatementRun]
) -> StatementRun | None:
    """Return the first visit at which the edited test goes another way, if any."""
    assert edit.piece
    with edit.piece.applied(edit.changes):
        for visit in visits:
            value = visit.value(statement.test)
            if value is not UNKNOWN and bool(value) != visit.outcome:
                return visit
    return None
