"""Rules that show how the values ran in a loop or a recursion without end."""

import ast
from collections.abc import Iterator

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.evaluate import UNKNOWN, as_literal
from gamelabs.explain.evidence.function_runs import FunctionRun, TracedCall
from gamelabs.explain.evidence.functions import around, parts, set_by
from gamelabs.explain.phrases import code, listed
from gamelabs.program.source import names_in, spans
from gamelabs.remote.values import show
from gamelabs.results import Mistake

STANDS_STILL = Mistake(
    "loop's condition never changes", "A `while` loop ends only when its condition becomes False."
)
MISSES_ITS_END = Mistake("loop never meets its end", STANDS_STILL.hint)
SAME_CALL = Mistake(
    "calls itself with the same arguments",
    "A recursion ends only when a call returns without calling again.",
)
MISSES_BASE_CASE = Mistake("recursion never meets its base case", SAME_CALL.hint)
FEWEST_PASSES = 6


def endless_loop(traced: TracedCall) -> Iterator[Diagnosis]:
    """Show the values in the test that should have ended a `while` loop."""
    for run in (run for run in traced.runs if not run.has_returned and run.visits):
        late = run.visits[len(run.visits) // 2 :]
        for loop in (visit.statement for visit in reversed(run.reached)):
            # The trace may have ended in an earlier loop, which is only long.
            is_stuck = all(spans(loop, visit.line) for visit in late)
            is_stuck &= any(spans(loop, line) for line, _ in _frames(traced))
            if isinstance(loop, ast.While) and is_stuck and len(run.of(loop)) >= FEWEST_PASSES:
                yield from _of_loop(run, loop)


def _frames(traced: TracedCall) -> list[tuple[int, str]]:
    return traced.call.problem.frames if traced.call.problem else []


def _of_loop(run: FunctionRun, loop: ast.While) -> Iterator[Diagnosis]:
    tests, outcome = run.of(loop), "stays true"
    if isinstance(loop.test, ast.Constant):
        exits = [n for n in parts(loop.body) if isinstance(n, ast.Break | ast.Return)]
        holders = around(loop, exits[0].lineno) if exits else []
        guards = [each for each in holders if isinstance(each, ast.If) and run.of(each)]
        tests = run.of(guards[-1])[:-1] if guards else []  # The last one may have been cut short.
        if len(tests) < 2 or {visit.outcome for visit in tests} not in ({True}, {False}):
            return
        outcome = f"is always {tests[0].outcome}"
    if (test := getattr(tests[0].statement, "test", None)) is None:
        return
    names = [name for name in dict.fromkeys(names_in([test])) if name in tests[-1].variables]
    values = {name: [visit.value(ast.Name(name)) for visit in tests] for name in names}
    values = {name: each for name, each in values.items() if UNKNOWN not in each}
    moving = [name for name, each in values.items() if each[-1] != each[len(each) // 2]]
    moving = moving or [name for name, each in values.items() if each[-1] != each[-2]]
    clauses = [
        f"`{name}` goes {facts.series(each, goes_on=True)}"
        if each[0] != each[-1] or name in moving
        else f"`{name}` stays {show(each[0])}"
        for name, each in values.items()
    ]
    if clauses:
        said = (
            f"On line {tests[0].line}, the condition {code(test)} {outcome}: {'; '.join(clauses)}."
        )
        mistake = MISSES_ITS_END if moving else STANDS_STILL
        fact = "" if moving else _why_unchanged(run, loop, [*values])
        yield Diagnosis(mistake, tests[0].line, fact, message=said, is_symptom=True)


def _why_unchanged(run: FunctionRun, loop: ast.While, names: list[str]) -> str:
    inside = [node for node in parts(loop.body) if isinstance(node, ast.stmt)]
    setters = [each for each in inside if set_by(each).intersection(names)]
    counter = run.of(loop)[0].value(ast.Name(names[0]))
    if type(counter) is int and not any(names[0] in set_by(each) for each in setters):
        names, setters = names[:1], []  # As with `i` in `while i < len(items)`.
    if not setters:
        which = " or ".join(f"`{name}`" for name in names)
        return f"No line inside the loop changes {which}."
    last_pass = run.visits[run.visits.index(run.of(loop)[-2]) :]
    if visits := [visit for visit in last_pass if visit.statement in setters]:
        return facts.of_statement(visits[0])
    return f"Line {setters[0].lineno}, {code(setters[0])}, does not run on these passes."


def endless_recursion(traced: TracedCall) -> Iterator[Diagnosis]:
    """Show how the arguments ran from call to call, and the tests that they never met."""
    unfinished = [run for run in traced.runs if not run.has_returned and run.visits]
    runs = [run for run in unfinished if run.function is unfinished[-1].function]
    if len(runs) < FEWEST_PASSES or any(visit.got_input for visit in traced.visits):
        return
    values = {name: [as_literal(run.arguments[name]) for run in runs] for name in runs[0].arguments}
    is_stuck = runs[0].function.name in [name for _, name in _frames(traced)[-3:]]
    if not is_stuck or any(UNKNOWN in each for each in values.values()):
        return
    name, last = runs[0].function.name, runs[-2].visits[-1]
    moving = {name: each for name, each in values.items() if each.count(each[0]) < len(each)}
    if not moving:
        made = f"{name}({', '.join(show(each[0]) for each in values.values())})"
        said = f"On line {last.line}, {made} calls {made} again."
        yield Diagnosis(SAME_CALL, last.line, message=said, is_symptom=True)
    goes = listed([f"`{n}` goes {facts.series(each, goes_on=True)}" for n, each in moving.items()])
    tests = [each for each in runs[0].function.statements if isinstance(each, ast.If)]
    clauses = []
    for test in tests[:3]:
        outcomes = {visit.outcome for run in runs[:-1] for visit in run.of(test)}
        if outcomes in ({True}, {False}):
            clauses.append(f"{code(test.test)} on line {test.lineno} stays {outcomes.pop()}")
    said = f"From call to call, {', and '.join([goes, *clauses])}."
    line = tests[0].lineno if tests else last.line
    yield Diagnosis(MISSES_BASE_CASE, line, message=said, is_symptom=True)
