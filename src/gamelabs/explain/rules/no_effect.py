"""Rules about code that cannot have the effect that it was written for."""

import ast
import re
from collections.abc import Iterator

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.evaluate import UNKNOWN, evaluate, kind_of, size_of
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.function_runs import StatementRun, TracedCall
from gamelabs.explain.evidence.functions import called_name, head, parts, same, set_by
from gamelabs.explain.phrases import code, noun
from gamelabs.explain.rules.misuse import NOT_CALLED
from gamelabs.program.names import changed_by
from gamelabs.program.source import is_unwritten, names_in
from gamelabs.results import Mistake

NO_CODE = Mistake("function has no code yet", "What should it work out and return?")
NEVER_CALLED = Mistake("function is never called", "A `def` defines a function, and runs nothing.")
NO_F = Mistake(
    "f left out before a string", "Braces are filled in only if an `f` comes before the quotes."
)
OVERWRITES = Mistake(
    "overwrites its parameter", "A parameter already has the caller's value when a function starts."
)
UNUSED_PARAMETER = Mistake("never uses a parameter", "Can the answer be right without it?")
THROWN_AWAY = Mistake("result thrown away", "A value is lost unless it is assigned or returned.")
NEVER_READ = Mistake("sets a variable that is never read", "Where should that value be used?")
NEVER_EQUAL = Mistake(
    "compares values that can never be equal", "Values of these two types are never equal."
)
NO_EFFECT = ast.BinOp | ast.Compare | ast.Name | ast.Subscript
PURE = {"sorted", "reversed", "int", "float", "str", "list", "tuple", "set", "abs", "round"}
TEXT_METHODS = {"upper", "lower", "strip", "replace", "title", "capitalize", "split"}
FAMILIES = {kind: kind for kind in ("str", "list", "tuple", "function", "type")}
FAMILIES |= dict.fromkeys(["int", "float", "bool"], "number")


# ---- What the text of the code shows ----


def no_code(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect a script that only defines functions, or a function with only a placeholder in it."""
    top = evidence.load.program.names.statements
    if evidence.call and evidence.call.operation == "run" and all(s.is_definition for s in top):
        for each in (each for each in top[::-1] if isinstance(each.node, ast.FunctionDef)):
            yield Diagnosis(NEVER_CALLED, each.line, f"No line calls {min(each.binds)}.")
    if function := evidence.called_function:
        body = [each for each in function.node.body if ast.unparse(each) != "return"]
        if is_unwritten(ast.Module(body, [])):
            yield Diagnosis(NO_CODE, function.line, f"{function.name} does nothing so far.")


def forgotten_f(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect a string with `{name}` in it, which has come out with the braces still there."""
    call = evidence.call
    text = f"{call.printed} {call.value if type(call.value) is str else ''}" if call else ""
    nodes = evidence.own_nodes if "{" in text else []
    names = {getattr(node, "id", getattr(node, "arg", "")) for node in nodes}
    for node in nodes:
        if isinstance(node, ast.Constant) and type(node.value) is str:
            for found in re.finditer(r"\{(\w+)[^{}]*\}", node.value):
                if found[0] in text and found[1] in names:
                    fact = f"The {found[0]} on line {node.lineno} came out just as it is written."
                    yield Diagnosis(NO_F, node.lineno, fact)


def bare_value_in_or(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect `x == "a" or "b"` and `x == ("a" or "b")`."""
    for node in () if evidence.failure.problem else evidence.own_nodes:
        match node:
            case ast.BoolOp(
                ast.Or(), [ast.Compare(), *_, ast.Constant() | ast.List() | ast.Tuple() as bare]
            ):
                fact = f"On line {node.lineno}, {code(bare)} after `or` is compared with nothing."
                yield Diagnosis(mistakes.OR_CONSTANT, node.lineno, fact)
            case ast.Compare(comparators=[ast.BoolOp(values=[ast.Constant(), *_]) as choice]):
                fact = f"On line {node.lineno}, {code(choice)} gives just one of its values."
                yield Diagnosis(mistakes.OR_CONSTANT, node.lineno, fact)


def lost_parameter(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect an argument that is replaced unread, or an outer variable read in its place."""
    function, problem = evidence.called_function, evidence.failure.problem
    if not (function and evidence.call) or (problem and not problem.frames):
        return
    passed = function.parameters[: len(evidence.call.args)]
    for name in passed:
        statement = next((s for s in function.node.body if name in names_in([s])), None)
        own = head(statement) if isinstance(statement, ast.Assign | ast.For) else []
        if statement and name in {*names_in(own, ast.Store)} - {*names_in(own, ast.Load)}:
            fact = f"Line {statement.lineno}, {code(statement)}, replaces `{name}` unread."
            yield Diagnosis(OVERWRITES, statement.lineno, fact)
    load = evidence.load
    top = [each for each in load.program.names.statements if not each.is_definition]
    outside = {name for each in top for name in each.binds if not name.isupper()}
    outside -= {*function.variables, *load.spec.given, *load.spec.stub.definitions}
    for name in (name for name in passed if name not in function.read):
        for node in function.nodes:
            if isinstance(node, ast.Name) and node.id in outside:
                fact = f"Line {node.lineno} reads `{node.id}`, and `{name}` is never used."
                yield Diagnosis(mistakes.IGNORES_PARAMETER, node.lineno, fact)


# ---- What the trace shows ----


def dropped_value(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a statement that works out a value and drops it, or names a function uncalled."""
    for visit in traced.reached():
        in_try = any(isinstance(each, ast.Try) for each in visit.run.function.statements)
        if isinstance(visit.statement, ast.Expr) and not (visit.changed or visit.printed or in_try):
            node, line = visit.statement.value, visit.line
            if kind_of(evaluate(node, visit.variables)[0]) == "function":
                yield Diagnosis(NOT_CALLED, line, f"Line {line} only names {code(node)}.")
            if _only_computes(visit, node):
                fact = f"Line {line} works out {code(node)}, and does nothing with it."
                yield Diagnosis(THROWN_AWAY, line, fact, is_symptom=True)


def _only_computes(visit: StatementRun, node: ast.expr) -> bool:
    if inner := visit.run_of(node):
        changes_arguments = changed_by(inner.function.nodes) & inner.arguments.keys()
        is_last = visit is visit.run.visits[-1] and visit.run.result is None
        is_recursive = inner.function is visit.run.function and not changes_arguments
        return inner.function.gives_a_value and (is_last or is_recursive)
    match node:
        case ast.Call(ast.Attribute(owner, name)):
            return name in TEXT_METHODS and type(visit.value(owner)) is str
    return isinstance(node, NO_EFFECT) or called_name(node) in PURE


def never_equal(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect `==`, `!=` or `in` between values whose types can never be equal."""
    for visit in traced.reached():
        nodes = [*parts(head(visit.statement))]
        if any(isinstance(node, ast.comprehension | ast.Lambda) for node in nodes):
            continue  # The trace does not record their variables.
        tests = [node for node in visit.run.function.nodes if isinstance(node, ast.Compare)]
        for node in (node for node in tests if node in nodes):
            pairs = [_compared_kinds(each, node) for each in traced.of(visit.statement)]
            # Code may mean to allow for several types, as in `x == [] or x == ()`.
            twins = [each for each in tests if same(each.left, node.left)]
            if all(pairs) and all(_compared_kinds(visit, each) for each in twins):
                kinds = " with ".join(map(noun, pairs[0]))
                fact = f"On line {visit.line}, {code(node)} compares {kinds}"
                reason = facts.because(visit, node)
                yield Diagnosis(NEVER_EQUAL, visit.line, f"{fact}{reason}.", is_symptom=True)


def _compared_kinds(visit: StatementRun, node: ast.Compare) -> tuple[str, ...]:
    """Return the types that a comparison sets against each other, if they are never equal."""
    left, right = (evaluate(each, visit.variables)[0] for each in (node.left, node.comparators[0]))
    is_about_empty = size_of(right) == 0 and size_of(left)  # Then it is rightly False.
    others = [right] if isinstance(node.ops[0], ast.Eq | ast.NotEq) and not is_about_empty else []
    if isinstance(node.ops[0], ast.In | ast.NotIn) and type(right) in (list, tuple):
        others = [*right]
    mine, theirs = FAMILIES.get(kind_of(left)), {FAMILIES.get(kind_of(each)) for each in others}
    is_unlike = mine and theirs and theirs.isdisjoint([mine, None])
    return (kind_of(left), kind_of(others[0])) if is_unlike else ()


def never_used(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a parameter, or a value that was worked out, which cannot reach the result."""
    for function in (run.function for run in traced.runs[:1]):
        for name in function.parameters[: len(traced.call.args)]:
            if name not in {*function.read, "self"} and not name.startswith("_"):
                fact = f"{function.name} never reads `{name}`."
                yield Diagnosis(UNUSED_PARAMETER, function.line, fact)
    for visit in traced.reached():
        function, statement = visit.run.function, visit.statement
        is_shared = any(isinstance(node, ast.Global | ast.Nonlocal) for node in function.nodes)
        assigned = set_by(statement) if isinstance(statement, ast.Assign | ast.AugAssign) else set()
        if is_shared or visit.got_input or len(assigned) != 1:
            continue
        for name in assigned.intersection(names_in(head(statement), ast.Store)):
            setters = [each for each in function.setters(name) if set_by(each) == {name}]
            own = {node for each in setters for node in parts(head(each))}
            reads = [n for n in ast.walk(function.node) if getattr(n, "id", "") == name]
            is_start = statement in function.node.body and not [*names_in([statement], ast.Load)]
            if own.issuperset(reads) and not is_start and visit.value_after(name) is not UNKNOWN:
                fact = f"{facts.of_statement(visit)} No other line reads `{name}`."
                yield Diagnosis(NEVER_READ, visit.line, fact)
