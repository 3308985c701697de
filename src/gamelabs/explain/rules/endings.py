"""Rules about how a function ended: what it returned, or why it returned nothing."""

import ast
from collections.abc import Iterator

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.function_runs import FunctionRun, TracedCall
from gamelabs.explain.evidence.functions import Loop, around, is_none
from gamelabs.explain.rules import general, nones
from gamelabs.explain.rules.flow import wrong_value
from gamelabs.results import Mistake

NEVER_RAISES = Mistake("lets a bad value through", "Only `raise` tells the caller of an error.")
LOOP_ENDS = Mistake("no return after the loop", "What should the function return in this case?")
NO_BRANCH = Mistake("a path with no return", LOOP_ENDS.hint)
RETURNS_NONE = Mistake("returns None in place of an answer", LOOP_ENDS.hint)
COMMAS = Mistake("commas make a tuple", "They keep values apart, and do not join them.")


def no_error(traced: TracedCall) -> Iterator[Diagnosis]:
    """Explain a call that returned where it should have raised."""
    run, expected = traced.deciding_run, traced.expected
    if not (run and expected and expected.kind == "error"):
        return
    last = run.visits[-1]
    if general.is_an_error(traced.call.value):
        yield Diagnosis(mistakes.RETURNS_ERROR, last.line, f"Line {last.line} returns the error.")
    raises = [each for each in run.function.statements if isinstance(each, ast.Raise)]
    if guard := run.guard_of(raises[0]) if len(raises) == 1 else None:
        fact = f"The `raise` on line {raises[0].lineno} did not run. {facts.of_guard(guard)}"
        yield Diagnosis(NEVER_RAISES, guard.line, fact, is_symptom=True)
    if not raises:
        fact = f"{run.function.name} has no `raise`, and this call ended on line {last.line}."
        yield Diagnosis(NEVER_RAISES, last.line, fact)


def commas(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a tuple that is returned for a string."""
    wrong = wrong_value(traced)
    if wrong and type(wrong.due) is str and wrong.kind == "tuple":
        line = wrong.maker.line
        if isinstance(getattr(wrong.maker.statement, "value", None), ast.Tuple):
            yield Diagnosis(COMMAS, line, f"The commas on line {line} make a tuple.")


def no_result(traced: TracedCall) -> Iterator[Diagnosis]:
    """Explain a result of None, where the test expected a value."""
    run, expected = traced.deciding_run, traced.expected
    if not (run and expected and expected.kind in ("value", "shape") and run.result is None):
        return
    last, statement = run.visits[-1], run.returned_by
    for visit in [visit for visit in run.visits if visit.printed.strip()][-1:]:
        if general.is_the_answer(visit.printed, expected):
            fact = f"Line {visit.line} prints the answer."
            yield Diagnosis(mistakes.PRINTS_ANSWER, visit.line, fact)
    if statement is None:
        yield _fell_off(run)
    elif statement.value and (cause := nones.origin(traced.source, run.function, statement.value)):
        yield cause
    elif is_none(statement.value):
        yield Diagnosis(RETURNS_NONE, last.line, facts.of_statement(last), is_symptom=True)


def _fell_off(run: FunctionRun) -> Diagnosis:
    """Explain a run that reached the end of its function without a `return`."""
    last, function = run.visits[-1], run.function
    if not function.gives_a_value:
        fact = f"{function.name} has no `return` with a value. It ended on line {last.line}."
        return Diagnosis(mistakes.NO_RETURN, last.line, fact, is_symptom=True)
    returns = [each for each in function.statements if isinstance(each, ast.Return)]
    guard = run.guard_of(returns[-1])
    why = facts.of_guard(guard) if guard else ""
    loops = [each for each in around(function.node, last.line) if isinstance(each, Loop)]
    if loops and loops[0] in around(function.node, returns[-1].lineno):
        fact = f"{why} No `return` comes after the loop on line {loops[0].lineno}."
        return Diagnosis(LOOP_ENDS, loops[0].lineno, fact.lstrip(), is_symptom=True)
    fact = f"{why} After line {last.line}, this call met no `return`."
    return Diagnosis(NO_BRANCH, last.line, fact.lstrip(), is_symptom=True)
