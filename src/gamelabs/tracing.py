"""Which call to trace: one that a check has failed on, or one that the student gives."""

import ast
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gamelabs import limits
from gamelabs.engine import graded
from gamelabs.errors import UsageError
from gamelabs.explain.evidence.failed_call import FailedCall, as_trace
from gamelabs.explain.exercise import ExplainedExercise
from gamelabs.explain.lab import ExplainedLab, describe_load_error
from gamelabs.explain.syntax import describe_syntax_errors
from gamelabs.grading.runner import Runner, open_runner
from gamelabs.lab_spec import LabSpec
from gamelabs.remote import active
from gamelabs.remote.call import Failure
from gamelabs.remote.callbacks import StandIn
from gamelabs.remote.requests import Calls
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
    """Grade a file with the options of `graded`, and trace what `check` would explain."""
    with graded(spec, source, filename, quick=True, **options) as lab:
        if lab.result.errors:
            return _of_error(lab.result.file, lab.result.errors[0])
        if (step := next_step([lab.result])) is None:
            return Trace(note=NOTHING_FAILS)
        result = step[1]
        if result.status == "not_started":
            trace = Trace(note="Once it has some code, you can watch that run.")
        else:
            trace = _full_trace(_first_failed_call(lab.exercises[result.name]))
        return replace(trace, exercise=result.name, message=result.message)


def trace_check(
    spec: LabSpec, source: str, filename: str, exercise: str, check: str, **options: Any
) -> Trace:
    """Trace the call that one check failed on, or else the last that it made."""
    with graded(spec, source, filename, quick=True, **options) as lab:
        explained = lab.exercises.get(exercise)
        if explained is None or (failed := explained.failed_calls.get(check)) is None:
            return Trace(note=NOT_FAILED)
        failure = failed.failure
        (item,) = (each for each in failed.attempt.items if each.failure is failure)
        if failure.call is None and item.calls:
            failed = replace(failed, failure=replace(failure, call=item.calls[-1]))
        message = explained.feedback[failure.item].message
        return replace(_full_trace(failed), exercise=exercise, message=message)


def short_trace(lab: ExplainedLab) -> Trace | None:
    """Trace the start of the first call that has failed, for a feedback page."""
    for exercise in lab.exercises.values():
        if (failed := _first_failed_call(exercise)) and failed.is_a_call:
            return failed.short_trace
    return None


def _first_failed_call(exercise: ExplainedExercise) -> FailedCall | None:
    return next(iter(exercise.failed_calls.values()), None)


def _full_trace(failed: FailedCall | None) -> Trace:
    trace = failed.full_trace() if failed else None
    return trace if trace and trace.steps else Trace(note=NO_CALL)


def _of_error(filename: str, error: Feedback) -> Trace:
    place = f"{filename}:{error.line}" if error.line else filename
    note = "Python can run none of the file until that is mended, so there are no steps to show."
    return Trace(message=f"{place}: {explanation(error)}", note=note)


# ---- A call that the student has typed ----


def trace_call(
    spec: LabSpec, source: str, filename: str, call: str, read_line: ReadLine, **options: Any
) -> Trace:
    """Trace the expression `call` on the file as written. Raise `UsageError` if it is invalid."""
    call = call.strip()
    _require_expression(call)
    with open_runner(spec, source, filename, **options) as runner:
        filename = runner.process.filename
        try:
            load = runner.retrying(runner.load_as_written)
            if errors := describe_syntax_errors(load.program.syntax_errors):
                return replace(_of_error(filename, errors[0]), call=printable(call))
            return _of_expression(runner, call, read_line)
        except Unloadable as error:
            return _of_error(filename, describe_load_error(error))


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


def _of_expression(runner: Runner, call: str, read_line: ReadLine) -> Trace:
    typed: list[str | None] = []
    for at_once in (False, True):  # If the process dies, so do the steps that it has not sent.
        order = TraceOrder(limits.TRACE_STEPS, then_stop=False, at_once=at_once)
        target = TraceTarget((0, 0), order)
        caller = runner.test_caller("trace", target)
        caller.callbacks.stand_ins["input"] = _keyboard(typed, read_line)
        with active.running(caller):
            with suppress(Failure):
                caller.one(Calls("evaluate", call))
            made = target.call
            assert made
            trace = as_trace(made, target)
        if made.stopped_by == "input":
            return replace(trace, outcome=NO_INPUT)
        if not (made.problem and made.problem.lost):
            break
    return trace if trace.steps else replace(trace, note=_why_no_steps(call, trace.outcome))


def _keyboard(typed: list[str | None], read_line: ReadLine) -> StandIn:
    """Return a stand-in for `input` that replays `typed`, and then reads further lines.

    New lines are added to `typed`, so that a second run does not ask for them again.
    """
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
