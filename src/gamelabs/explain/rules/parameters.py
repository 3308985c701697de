"""A rule about a function that never reads one of its arguments."""

import ast
from collections.abc import Iterator

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.functions import Function, head
from gamelabs.explain.phrases import code
from gamelabs.program.names import bound_by
from gamelabs.program.source import names_in
from gamelabs.results import Mistake
from gamelabs.sandbox.student_process import LoadReport

OVERWRITES = Mistake(
    "overwrites its parameter",
    "A parameter already holds the caller's value when the function starts. What is this line for?",
)


def thrown_away(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect an argument that is replaced unread, or an outer variable read in its place."""
    call, problem, load = evidence.call, evidence.failure.problem, evidence.load
    if (
        call is None
        or call.reading
        or (problem and not (problem.kind == "error" and problem.frames))
    ):
        return
    if (function := Function.named(load.source, call.name)) is None:
        return
    passed = [each.arg for each in function.node.args.args[: len(call.args)]]
    for name in passed:
        statement = next((s for s in function.node.body if name in names_in([s])), None)
        own = head(statement) if isinstance(statement, ast.Assign | ast.For) else []
        is_assigned = any(name in bound_by(part) for part in own)
        if statement and is_assigned and name not in names_in(own, ast.Load):
            fact = (
                f"Line {statement.lineno}, {code(statement)}, replaces `{name}` before it is read."
            )
            yield Diagnosis(OVERWRITES, statement.lineno, fact)
    if unused := [name for name in passed if name not in function.read]:
        top = [each for each in load.program.names.statements if not each.is_definition]
        outside = {name for each in top for name in each.binds} - function.variables
        outside -= {*load.spec.given, *load.spec.definitions, *load.spec.stub.definitions}
        for node in function.nodes:
            if isinstance(node, ast.Name) and node.id in outside and _may_replace(load, node.id):
                fact = f"Line {node.lineno} reads `{node.id}`, and `{unused[0]}` is never used."
                yield Diagnosis(mistakes.IGNORES_PARAMETER, node.lineno, fact)


def _may_replace(load: LoadReport, name: str) -> bool:
    """Whether a global may be used in place of an argument. A table named in capitals is not."""
    value = getattr(load.source.definition(name), "value", None)
    return not (name.isupper() and isinstance(value, ast.List | ast.Tuple | ast.Dict | ast.Set))
