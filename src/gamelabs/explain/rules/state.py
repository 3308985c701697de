"""A rule about state that a function keeps from one call to the next."""

import ast
from collections.abc import Iterator

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.functions import Function, head, parts
from gamelabs.explain.phrases import code
from gamelabs.program.names import changed_by
from gamelabs.program.source import Source, is_given, names_in
from gamelabs.remote.values import same
from gamelabs.results import Mistake

FRESH_LOADS = 3  # Each with a seed of its own, so that chance is not taken for a cause.
AFRESH = "This call is right in a freshly loaded file, and wrong after earlier ones."
SHARED_DEFAULT = Mistake(
    "default value shared between calls",
    "A default is made once, when the `def` runs. How can each call get a new one?",
)
LEFT_OVER = Mistake(
    "depends on an earlier call",
    "A variable outside the function keeps its value between calls. Where should it start afresh?",
)


def depends_on_earlier_call(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect a mutable default or a global that makes a call fail only after earlier calls."""
    call, expected = evidence.call, evidence.failure.expected
    if not (call and expected and expected.kind == "value" and evidence.has_wrong_result):
        return
    if suspect := next(_kept(evidence.source, call.name), None):
        fresh = map(evidence.failed_call.after_fresh_load, range(FRESH_LOADS))
        if all(each and not each.problem and same(each.value, expected.what) for each in fresh):
            yield suspect


def _kept(source: Source, name: str) -> Iterator[Diagnosis]:
    """Yield a diagnosis for each line through which a call of `name` may affect later calls."""
    nodes = [node for node in source.reachable(name) if isinstance(node, ast.FunctionDef)]
    for function in (Function(node) for node in nodes if not is_given(node)):
        args = function.node.args
        for arg, default in zip(args.args[::-1], args.defaults[::-1], strict=False):
            is_mutable = isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call)
            if is_mutable and any(arg.arg in _changes(each) for each in function.statements):
                fact = f"Every call changes the one {code(default)} that is `{arg.arg}`'s default."
                yield Diagnosis(SHARED_DEFAULT, default.lineno, f"{AFRESH} {fact}")
        shared = {n for each in function.nodes if isinstance(each, ast.Global) for n in each.names}
        outer = shared | source.definitions.keys() - function.variables
        for statement in function.statements:
            assigned = shared.intersection(names_in(head(statement), ast.Store))
            for changed in sorted((_changes(statement) | assigned) & outer):
                fact = f"Line {statement.lineno} changes `{changed}`, which outlasts the call."
                yield Diagnosis(LEFT_OVER, statement.lineno, f"{AFRESH} {fact}")


def _changes(statement: ast.stmt) -> set[str]:
    updated = names_in([statement.target]) if isinstance(statement, ast.AugAssign) else ()
    return changed_by(parts(head(statement))).union(updated)
