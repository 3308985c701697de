"""Rules about how a function ended: what it returned, or why it returned nothing."""

import ast
from collections.abc import Callable, Iterator

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.evaluate import kind_of
from gamelabs.explain.evidence.function_runs import FunctionRun, StatementRun, TracedCall
from gamelabs.explain.evidence.functions import Loop, around, called_name, is_none
from gamelabs.explain.phrases import code
from gamelabs.explain.rules import general, nones
from gamelabs.explain.rules.calls import CALLED_TOO_SOON, NOT_CALLED
from gamelabs.program.source import spans
from gamelabs.remote.values import show
from gamelabs.results import Mistake

RETURNS_FOR_ERROR = Mistake(
    "returns a value where it should raise",
    "A returned value looks like an answer, and the caller carries on. Which statement stops it?",
)
PRINTS_FOR_ERROR = Mistake(
    "prints where it should raise",
    "A printed message does not stop the caller. Which statement does?",
)
NEVER_RAISES = Mistake(
    "lets a bad value through", "Which test should catch a value like this one, and what then?"
)
DROPS_RESULT = Mistake(
    "drops the result of a call",
    "A `return` inside that call hands its value back only as far as this line. What passes it on?",
)
NOT_RETURNED = Mistake("result not returned", "Which statement hands a value back to the caller?")
LOOP_ENDS = Mistake(
    "no return after the loop", "What should the answer be when no pass of the loop gives one?"
)
NO_BRANCH = Mistake(
    "a path with no return", "What should the answer be on the way that this call took?"
)
RETURNS_NONE = Mistake(
    "returns None in place of an answer", "What should the answer be when the code gets there?"
)
COMMAS = Mistake(
    "commas make a tuple",
    "Only print() joins what is between commas. How do you build one string from several parts?",
)


def no_error(traced: TracedCall) -> Iterator[Diagnosis]:
    """Explain a call that returned where it should have raised."""
    run, expected = traced.deciding_run, traced.expected
    if not (run and run.visits and expected and expected.kind == "error"):
        return
    statement, last = run.returned_by, run.visits[-1]
    if general.is_an_error(traced.call.value):
        yield Diagnosis(mistakes.RETURNS_ERROR, last.line, f"Line {last.line} returns the error.")
    printing = [visit for visit in run.visits[-2:] if visit.printed.strip()]
    if printing and run.gave_none:
        yield Diagnosis(
            PRINTS_FOR_ERROR, printing[-1].line, f"Line {printing[-1].line} only prints."
        )
    raises = [each for each in run.function.statements if isinstance(each, ast.Raise)]
    if statement and (not raises or is_none(statement.value)) and _is_a_signal(statement.value):
        fact = f"Line {statement.lineno} returns {show(traced.call.value)}."
        yield Diagnosis(RETURNS_FOR_ERROR, statement.lineno, fact)
    for visit in reversed(run.visits):
        match visit.statement:
            case ast.Expr(value=ast.Call() as made) if called_name(made) == expected.what:
                yield Diagnosis(
                    mistakes.RETURNS_ERROR, visit.line, f"{code(made)} is never raised."
                )
    if not any(each.has_a_raise for each in (r.function for r in traced.runs)):
        fact = f"{run.function.name} has no `raise`, and this call ran to line {last.line}."
        yield Diagnosis(NEVER_RAISES, last.line, fact)
    guards = [around(run.function.node, each.lineno)[:-1] for each in raises]
    match guards:
        case [[*_, ast.If() as guard]] if run.of(guard) and not run.of(raises[0]):
            fact = f"This call got past {code(guard.test)}, on line {guard.lineno}, with no error."
            yield Diagnosis(NEVER_RAISES, guard.lineno, fact)


def _is_a_signal(node: ast.expr | None) -> bool:
    """Whether a returned expression looks like an error signal, and not a computed answer."""
    is_fixed = isinstance(getattr(node, "operand", node), ast.Constant | ast.JoinedStr)
    return node is None or is_fixed or called_name(node) == "get"


def wrong_form(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a tuple returned for a string, or a function mixed up with its result."""
    run, expected, got = traced.deciding_run, traced.expected, traced.call.value
    statement = run.returned_by if run else None
    if not (
        run and statement and statement.value and expected and expected.kind in ("value", "shape")
    ):
        return
    node, line = statement.value, statement.lineno
    wanted = type(expected.example) if expected.kind == "value" else expected.what
    if wanted is str and type(got) is tuple:
        setters = run.function.setters(node.id) if isinstance(node, ast.Name) else [statement]
        for each in (s for s in setters if run.of(s) or s is statement):
            if isinstance(getattr(each, "value", None), ast.Tuple):
                yield Diagnosis(
                    COMMAS, each.lineno, f"The commas on line {each.lineno} make a tuple."
                )
    is_plain = wanted in (str, int, float, bool, list, tuple, dict, set)
    is_function = kind_of(run.result) == "function"
    if is_plain and is_function and isinstance(node, ast.Name | ast.Attribute):
        yield Diagnosis(NOT_CALLED, line, f"Line {line} returns the function {code(node)} itself.")
    inner = [each.name for each in run.function.node.body if isinstance(each, ast.FunctionDef)]
    if wanted is Callable and called_name(node) in inner:
        yield Diagnosis(CALLED_TOO_SOON, line, f"Line {line} returns the result of {code(node)}.")


def maker_calls(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect `return inner()` where `return inner` was expected."""
    if traced.expected and traced.expected.what is Callable and traced.runs:
        run = traced.runs[0]
        statement, inner = run.returned_by, run.handed_on()
        if statement and inner and spans(run.function.node, inner.function.line):
            fact = f"Line {statement.lineno} returns the result of a call of {inner.function.name}."
            yield Diagnosis(CALLED_TOO_SOON, statement.lineno, fact)


def _gave_none(traced: TracedCall) -> FunctionRun | None:
    """Return the run that produced None, if the test expected a value."""
    run, expected = traced.deciding_run, traced.expected
    expects_value = expected is not None and expected.kind in ("value", "shape")
    return run if run and expects_value and run.gave_none and run.visits else None


def lost_result(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a None result from printing the answer, dropping it or returning a call's None."""
    if (run := _gave_none(traced)) is None:
        return
    last, statement = run.visits[-1], run.returned_by
    printing = [visit for visit in run.visits if visit.printed.strip()]
    if printing and general.is_the_answer(printing[-1].printed, traced.expected):
        line = printing[-1].line
        yield Diagnosis(mistakes.PRINTS_ANSWER, line, f"Line {line} prints the answer.")
    if statement and statement.value:
        if cause := nones.origin(traced.source, run.function, statement.value):
            yield cause
    elif run.fell_off and isinstance(last.statement, ast.Expr) and last.is_sure:
        yield from _dropped(last, last.statement.value)


def _dropped(last: StatementRun, node: ast.expr) -> Iterator[Diagnosis]:
    if last.calls and last.calls[-1].function.name == called_name(node):
        if last.calls[-1].function.gives_a_value:
            fact = f"The function ends with {code(node)}, on line {last.line}, and gives None."
            yield Diagnosis(DROPS_RESULT, last.line, fact)
    elif not isinstance(node, ast.Call | ast.Constant):
        fact = f"Line {last.line} works out {code(node)}, and then the function ends."
        yield Diagnosis(NOT_RETURNED, last.line, fact)


def no_result(traced: TracedCall) -> Iterator[Diagnosis]:
    """Explain a None result that comes from a `return` of None, or a path with no `return`."""
    if (run := _gave_none(traced)) is None:
        return
    last, function = run.visits[-1], run.function
    if (statement := run.returned_by) and is_none(statement.value):
        yield Diagnosis(
            RETURNS_NONE, last.line, f"This call ends at {code(statement)}, line {last.line}."
        )
    elif statement and isinstance(statement.value, ast.Name):
        all_setters = function.setters(statement.value.id)
        setters = [v for v in run.visits if v.is_sure and v.statement in all_setters]
        latest = setters[-1].statement if setters else None
        if isinstance(latest, ast.Assign) and is_none(latest.value):
            fact = f"{code(statement.value)} still holds the None from line {setters[-1].line}."
            yield Diagnosis(RETURNS_NONE, last.line, f"At line {last.line}, {fact}")
    if not run.fell_off:
        return
    if not function.gives_a_value:
        fact = f"{function.name} has no `return` with a value."
        if function.prints and spans(function.node.body[-1], function.prints[-1].lineno):
            fact += f" Line {function.prints[-1].lineno} only prints."
        yield Diagnosis(mistakes.NO_RETURN, function.line, fact)
    loops = [each for each in around(function.node, last.line) if isinstance(each, Loop)]
    if loops and any(isinstance(node, ast.Return) for node in ast.walk(loops[0])):
        what = "ran no pass" if _ran_no_pass(run, loops[0]) else "came to its end"
        fact = f"The loop on line {loops[0].lineno} {what}, and no `return` comes after it."
        yield Diagnosis(LOOP_ENDS, loops[0].lineno, fact)
    yield Diagnosis(NO_BRANCH, last.line, f"After line {last.line}, this call met no `return`.")


def _ran_no_pass(run: FunctionRun, loop: ast.For | ast.While) -> bool:
    return loop.body[0].lineno != loop.lineno and not run.of(loop.body[0])
