"""Rules about loops and recursion, which read the trace of the failed call."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.evaluate import UNKNOWN, as_literal
from gamelabs.explain.evidence.function_runs import FunctionRun, StatementRun, TracedCall
from gamelabs.explain.evidence.functions import Loop, called_name, head, looped_over, parts
from gamelabs.explain.phrases import code, listed
from gamelabs.explain.rules.bad_values import CHANGED_IN_LOOP
from gamelabs.program.names import REMOVING, changed_by
from gamelabs.program.source import names_in, spans
from gamelabs.remote.values import show
from gamelabs.results import Mistake

FIRST_PASS = Mistake(
    "loop always ends on its first pass",
    "Which answer can be given only after the loop has seen every item?",
)
LAST_PASS = Mistake(
    "only the last pass counts", "How can what one pass has found last through the later ones?"
)
AFTER_LOOP = Mistake(
    "uses the loop variable after the loop",
    "By then it is always the last item, whatever the loop has found. Which item do you want?",
)
SETS_LOOP_VARIABLE = Mistake(
    "assigns to the loop variable in vain",
    "The next pass replaces it, and the collection is not changed. What did you mean to change?",
)
STANDS_STILL = Mistake(
    "loop's condition never changes", "What has to change for the loop to end, on every pass?"
)
SAME_CALL = Mistake(
    "calls itself with the same arguments",
    "Each call must get nearer to a case that returns without calling again.",
)
EXITS = ast.Return | ast.Break | ast.Raise


def _for_loops(traced: TracedCall) -> Iterator[tuple[FunctionRun, StatementRun, ast.For]]:
    for run, visit in traced.reached():
        if isinstance(visit.statement, ast.For):
            yield run, visit, visit.statement


def _always_leaves(block: list[ast.stmt]) -> bool:
    for statement in block:
        if isinstance(statement, EXITS):
            return True
        if any(isinstance(node, ast.Continue) for node in parts([statement])):
            return False
        if isinstance(statement, ast.If) and all(
            map(_always_leaves, (statement.body, statement.orelse))
        ):
            return True
    return False


def _exits(loop: ast.For | ast.While) -> list[ast.stmt]:
    """Return the statements that leave a loop. A `break` of an inner loop is not one."""
    nodes = [*parts(loop.body)]
    inner = {node for each in nodes if isinstance(each, Loop) for node in parts(each.body)}
    exits = [node for node in nodes if isinstance(node, EXITS)]
    return [each for each in exits if not (isinstance(each, ast.Break) and each in inner)]


def first_pass_only(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a loop that every path leaves during its first pass."""
    for run, visit in traced.reached():
        loop = visit.statement
        if isinstance(loop, Loop) and _always_leaves(loop.body) and _has_more(run, visit, loop):
            exits = _exits(loop)
            line = next((each for each in exits if run.of(each)), exits[-1]).lineno
            fact = f"Every way through the loop on line {loop.lineno} leaves it"
            yield Diagnosis(FIRST_PASS, line, f"{fact}, here at line {line}.")


def _has_more(run: FunctionRun, visit: StatementRun, loop: ast.For | ast.While) -> bool:
    """Whether a loop had more passes to run. `while True` does not count: it may be meant so."""
    if isinstance(loop, ast.For):
        return (visit.passes(loop.iter) or 0) > 1
    return bool(run.of(loop.body[0]) and loop.body[1:]) and not isinstance(loop.test, ast.Constant)


def changed_in_loop(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a collection that grows or shrinks while a `for` loop iterates over it."""
    for run, _, loop in _for_loops(traced):
        items = looped_over(loop)
        if not isinstance(items, ast.Name) or called_name(loop.iter) == "reversed":
            continue
        if any(spans(loop, each.lineno) for each in run.function.setters(items.id)):
            continue  # The name may then be that of another list.
        for at, visit in enumerate(run.visits):
            is_inside = any(spans(each, visit.line) for each in loop.body)
            if is_inside and items.id in visit.changed and _resizes(visit.statement, items.id):
                later = [
                    v
                    for v in run.visits[at:]
                    if v.statement is loop or isinstance(v.statement, EXITS)
                ]
                if later and later[0].statement is loop:
                    fact = f"Line {visit.line} changes `{items.id}` inside the loop over it."
                    yield Diagnosis(CHANGED_IN_LOOP, visit.line, fact)


def _resizes(statement: ast.stmt, name: str) -> bool:
    calls = [node for node in parts(head(statement)) if isinstance(node, ast.Call)]
    removed = changed_by(statement.targets) if isinstance(statement, ast.Delete) else set()
    return name in removed | changed_by(calls, {*REMOVING, "insert", "append"})


def _reads_after(run: FunctionRun, loop: ast.For, name: str) -> StatementRun | None:
    """Return the first visit after the loop that mentions `name`, if it only reads it."""
    inside = [at for at, visit in enumerate(run.visits) if spans(loop, visit.line)]
    over = next((at for at, after in pairwise([*inside, -1]) if after != at + 1), len(run.visits))
    for visit in run.visits[over + 1 :]:
        if name in names_in(head(visit.statement)):
            is_set = name in names_in(head(visit.statement), ast.Store)
            return visit if visit.is_sure and not is_set else None
    return None


def _runs_through(visit: StatementRun, loop: ast.For) -> bool:
    """Whether a loop has several passes, and no statement that leaves it early."""
    has_exit = any(isinstance(node, EXITS) for node in parts(loop.body))
    return not has_exit and (visit.passes(loop.iter) or 0) > 1


def _always_sets(block: list[ast.stmt]) -> set[str]:
    names = set[str]()
    for statement in block:
        if any(isinstance(node, ast.Continue) for node in parts([statement])):
            break
        if isinstance(statement, ast.Assign):
            names.update(each.id for each in statement.targets if isinstance(each, ast.Name))
        elif isinstance(statement, ast.If):
            names |= _always_sets(statement.body) & _always_sets(statement.orelse)
    return names


def last_pass_only(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a loop in which each pass overwrites the result of the one before."""
    for run, visit, loop in _for_loops(traced):
        if not _runs_through(visit, loop) or changed_by(parts(loop.body)):
            continue
        updated = [node.target for node in parts(loop.body) if isinstance(node, ast.AugAssign)]
        is_all_lost = not updated and set(names_in(loop.body, ast.Store)) == _always_sets(loop.body)
        for name in sorted(_always_sets(loop.body) - set(names_in(loop.body, ast.Load))):
            if is_all_lost and _reads_after(run, loop, name):
                line = [s for s in run.function.setters(name) if spans(loop, s.lineno)][-1].lineno
                fact = f"Each pass of the loop on line {loop.lineno} replaces `{name}` unread."
                yield Diagnosis(LAST_PASS, line, fact)


def loop_variable(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a loop variable that is read after its loop, or assigned to with no effect."""
    for run, visit, loop in _for_loops(traced):
        if not isinstance(loop.target, ast.Name):
            continue
        name = loop.target.id
        setters = [each for each in run.function.setters(name) if each in parts(loop.body)]
        after = _reads_after(run, loop, name)
        if after and not setters and _runs_through(visit, loop):
            fact = f"Line {after.line} uses `{name}` after the loop on line {loop.lineno} is over."
            yield Diagnosis(AFTER_LOOP, after.line, fact)
        for setter in (each for each in setters if isinstance(each, ast.Assign) and run.of(each)):
            reads = [n for n in run.function.nodes if isinstance(n, ast.Name) and n.id == name]
            is_plain = len(setter.targets) == 1 and isinstance(setter.targets[0], ast.Name)
            is_innermost = run.function.loops_around(setter.lineno)[:1] == [loop]
            if is_plain and is_innermost and all(n.lineno <= setter.lineno for n in reads):
                fact = f"Nothing reads the `{name}` that line {setter.lineno} sets."
                yield Diagnosis(SETS_LOOP_VARIABLE, setter.lineno, fact)


def stands_still(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a `while` loop whose condition nothing changes."""
    for run in (run for run in traced.runs if not run.has_returned and run.visits):
        line = run.visits[-1].line
        loops = [v.statement for v in run.reached if spans(v.statement, line)]
        for loop in (each for each in reversed(loops) if isinstance(each, ast.While)):
            heads = [at for at, visit in enumerate(run.visits) if visit.statement is loop]
            passes = run.visits[heads[len(heads) // 2] :]
            names = {*names_in([loop.test])} & run.variables.keys()
            calls = {called_name(node) for node in parts([loop.test])} - {"", "len"}
            if len(heads) < 6 or calls or not names or not all(spans(loop, v.line) for v in passes):
                continue
            changed = {name for visit in passes for name in visit.changed}
            is_idle = not changed and not any(visit.got_input or visit.calls for visit in passes)
            nodes = [*parts(loop.body)]
            may_change = {*names_in(loop.body, ast.Store), *changed_by(nodes)} & names
            may_leave = any(isinstance(node, EXITS) for node in nodes)
            if is_idle or not (may_change or may_leave or changed & names):
                fact = f"{code(loop.test)}, on line {loop.lineno}, stays true: pass after pass"
                which = listed([f"`{name}`" for name in sorted(names)])
                yield Diagnosis(STANDS_STILL, loop.lineno, f"{fact} leaves {which} unchanged.")


def same_call(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a function that calls itself with the arguments that it was given."""
    for run in (run for run in traced.runs[-3:] if not run.has_returned and run.visits):
        last = run.visits[-1]
        is_alone = not any(visit.got_input for visit in run.visits)
        for inner in last.calls[-1:] if is_alone and run.arguments else ():
            is_exact = as_literal(run.arguments) is not UNKNOWN
            if inner.function is run.function and is_exact and inner.arguments == run.arguments:
                made = f"{run.function.name}({', '.join(map(show, run.arguments.values()))})"
                yield Diagnosis(SAME_CALL, last.line, f"On line {last.line}, {made} calls {made}.")
