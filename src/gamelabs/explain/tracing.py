"""Which call to trace: one that a check has failed on, or one that the student gives."""

import ast
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from gamelabs import limits
from gamelabs.engine import Grading, grade_lab
from gamelabs.errors import UsageError
from gamelabs.explain import feedback, syntax
from gamelabs.explain.rerun import FailedCall, record
from gamelabs.lab_spec import LabSpec
from gamelabs.remote.batches import Calls
from gamelabs.remote.call import Failure
from gamelabs.remote.callbacks import StandIn
from gamelabs.remote.caller import Caller
from gamelabs.remote.trace_target import TraceTarget
from gamelabs.render.feedback import explanation
from gamelabs.results import Feedback, next_step
from gamelabs.sandbox.student_process import Unloadable
from gamelabs.text import printable
from gamelabs.traces import Trace
from gamelabs.wire.messages import TraceOrder

ReadLine = Callable[[str], str | None]  # Takes a prompt. None is the end of the input.

NOTHING_FAILS = "Every check passes, so there is no failed call to show."
NOT_FAILED = "This check did not fail this time, so there is no failed call to show."
NO_CALL = "This failure has no one call of your code behind it, so there are no steps to show."
NO_INPUT = "asked for input(), and there was nothing more to read"


def trace_failure(spec: LabSpec, source: str, filename: str, **options: Any) -> Trace:
    """Grade a file with the options of `Grading`, and trace what `check` would explain."""
    return _after_grading(_of_next_step, spec, source, filename, **options)


def trace_check(
    spec: LabSpec, source: str, filename: str, exercise: str, check: str, **options: Any
) -> Trace:
    """Likewise, for one check: the call that it failed on, or else the last that it made."""
    return _after_grading(partial(_of_check, exercise, check), spec, source, filename, **options)


def _after_grading(trace: Callable[[Grading], Trace], *about: Any, **options: Any) -> Trace:
    traces: list[Trace] = []
    grade_lab(*about, **options, hurried=True, then=lambda grading: traces.append(trace(grading)))
    return traces[0]


def _of_check(name: str, check: str, grading: Grading) -> Trace:
    lead = grading.best[name].leads.get(check) if name in grading.best else None
    if lead is None:
        return Trace(note=NOT_FAILED)
    if lead.failure.call is None:
        lead = replace(lead, failure=Failure(lead.failure.message, None, lead.last_call))
    (exercise,) = (each for each in grading.exercises if each.name == name)
    trace = FailedCall(grading.runner, exercise, lead).trace()
    if trace is None or not trace.steps:
        trace = Trace(note=NO_CALL)
    return replace(trace, exercise=name, message=lead.why.message)


def _of_next_step(grading: Grading) -> Trace:
    lab = grading.result
    assert lab
    if lab.errors:
        return _of_error(grading.filename, lab.errors[0])
    if (step := next_step([lab])) is None:
        return Trace(note=NOTHING_FAILS)
    result = step[1]
    about: dict[str, Any] = {"exercise": result.name, "message": result.message}
    if result.status == "not_started":
        return Trace(note="Once it has some code, you can watch that run.", **about)
    failed = _failed_call(grading, result.name)
    trace = failed.trace() if failed else None
    if trace is None or not trace.steps:
        return Trace(note=NO_CALL, **about)
    return replace(trace, **about)


def short_trace(grading: Grading) -> Trace | None:
    """Of the first call that has failed, for a feedback page."""
    for exercise in grading.result.exercises if grading.result else ():
        if (failed := _failed_call(grading, exercise.name)) and failed.is_a_call:
            return failed.short_trace()
    return None


def _failed_call(grading: Grading, name: str) -> FailedCall | None:
    best = grading.best.get(name)
    if not (best and best.lead and best.result.status == "failed"):
        return None
    (exercise,) = (each for each in grading.exercises if each.name == name)
    return FailedCall(grading.runner, exercise, best.lead)


def _of_error(filename: str, error: Feedback) -> Trace:
    place = f"{filename}:{error.line}" if error.line else filename
    note = "Python can run none of the file until that is mended, so there are no steps to show."
    return Trace(message=f"{place}: {explanation(error)}", note=note)


# ---- A call that the student has typed ----


def trace_call(
    spec: LabSpec, source: str, filename: str, call: str, read_line: ReadLine, **options: Any
) -> Trace:
    """On the file as written, with no stand-ins. Raises `UsageError` if `call` is no expression."""
    call = call.strip()
    _require_expression(call)
    grading = Grading(spec, source, filename, **options)
    try:
        grading.load()
        if errors := syntax.describe_syntax_errors(grading.stage.work.flaws):
            return replace(_of_error(grading.filename, errors[0]), call=printable(call))
        return _of_expression(grading, call, read_line)
    except Unloadable as error:
        return _of_error(grading.filename, feedback.of_unloadable(error))
    finally:
        grading.submission.close()


def _require_expression(call: str) -> None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(call, "<call>", "eval", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise UsageError(
            f"{call[:200]!r} is not a Python expression: {getattr(error, 'msg', error)}.\n"
            "Give one call, in double quotes, with single quotes for any text in it: "
            "\"my_function('text', 2)\""
        ) from None


def _of_expression(grading: Grading, call: str, read_line: ReadLine) -> Trace:
    typed: list[str | None] = []
    for at_once in (False, True):  # If the process dies, so do the steps that it has not sent.
        trace_target = TraceTarget(
            (0, 0), TraceOrder(limits.TRACE_STEPS, then_stop=False, at_once=at_once)
        )
        caller = Caller(grading.stage, f"{grading.seed} trace", trace_target)
        caller.answers.stand_ins["input"] = _keyboard(typed, read_line)
        with caller.running():
            with suppress(Failure):
                next(iter(Calls(caller, "evaluate", call)))
            made = trace_target.call
            assert made
            trace = record(made, trace_target)
        if made.stopped_by == "input":
            return replace(trace, outcome=NO_INPUT)
        if not (made.problem and made.problem.lost):
            break
    return trace if trace.steps else replace(trace, note=_why_no_steps(call, trace.outcome))


def _keyboard(typed: list[str | None], read_line: ReadLine) -> StandIn:
    """It keeps each line in `typed`, so that none is asked for twice."""
    earlier = typed[::-1]

    def answer(prompt: object = "") -> str:
        if not earlier:
            typed.append(read_line(str(prompt)))
        if (line := earlier.pop() if earlier else typed[-1]) is None:
            raise Failure(NO_INPUT)
        return line

    return StandIn(answer, scripted=True)


def _why_no_steps(call: str, outcome: str) -> str:
    note = "That ran none of the lines in your file."
    is_call = isinstance(ast.parse(call, mode="eval").body, ast.Call)
    if outcome.startswith("raised NameError") and is_call:
        return f"{note} If that name is meant as text, put single quotes round it."
    if outcome == "returned <a function>" and not is_call:
        return f"{note} To call a function, put brackets and its arguments after its name."
    if outcome == "returned <a generator>":
        return f"{note} A generator waits until it is asked for items: try list({printable(call)})."
    return note
