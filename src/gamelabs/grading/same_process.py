"""Having a student's process run a test itself, and reading its report.

Student code could forge such a report. But only a well-formed one that says "passed", about the
very item that was asked for, earns a point.
"""

from collections.abc import Collection, Sequence

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import ItemId
from gamelabs.progress import Step
from gamelabs.remote.call import Call, Expected, Failure
from gamelabs.remote.caller import Caller
from gamelabs.results import Mistake
from gamelabs.sandbox.connection import StudentCrash
from gamelabs.text import printable, shorten
from gamelabs.wire.messages import FailedItem, ItemReport, ItemRequest, RunError

MOST_REMARKS = 10  # From one test.


def run_item(
    caller: Caller, item: ItemId, endless: Collection[str], diagnosed: Sequence[str]
) -> Failure | None:
    """Run an item, and return its failure, if any. The `caller` records what is known of the test.

    `endless` and `diagnosed` are as in `ItemRequest`.
    """
    process, step = caller.process, Step("check", ".".join(item.names))
    request = ItemRequest([*item.names], item.number, item.out_of, sorted(endless), [*diagnosed])
    try:
        if step in process.progress.fatal:
            raise StudentCrash("crash")
        caller.load()
        process.progress.report(step)
        failure = _read(process.run_item(request), caller)
    except StudentCrash as crash:
        failure = _call("Your code", "evaluate", crash.problem).failure(Expected("finish"))
    if failure and failure.call:
        caller.calls.append(call := failure.call)
        if call.problem and call.problem.kind not in ("error", "stopped"):
            caller.stopped.append(call)
            process.close()  # Whatever the test had set up may not have been taken down.
    return failure


def _read(report: ItemReport, caller: Caller) -> Failure | None:
    if report.fault:
        raise GraderFault(f"The check {report.names[-1]} {_safe(report.fault).rstrip('.')}.")
    caller.printed = report.printed
    caller.notes += map(_safe, report.notes[:MOST_REMARKS])
    caller.doubts += map(_safe, report.doubts[:MOST_REMARKS])
    caller.operations.update(["run"] * report.ran_script)
    for name in report.stand_ins:
        caller.module.stand_in_log.note_call(name, at_load=False)
    if report.passed and not report.failure:
        return None
    if report.failure is None:
        raise StudentCrash("crash")
    return _failure(report.failure, report.printed, caller)


def _failure(failed: FailedItem, printed: str, caller: Caller) -> Failure:
    call = _call(failed.name, failed.operation, failed.problem)
    call.pieces, call.is_live = [(failed.printed or printed, "", 0)], failed.operation == "get"
    expected = Expected("finish") if failed.problem else None
    match caller.codec.read(failed.values):
        case [[*args], value, what]:
            call.args, call.value = args, value
            expected = Expected(failed.expected, what) if failed.expected else expected
        case _ if call.operation == "invoke":  # Without its arguments, it cannot be made again.
            call.operation = "evaluate"
    mistake = Mistake(*map(_safe, failed.mistake)) if failed.mistake else None
    line = failed.line if caller.process.program.source.line(failed.line) else 0
    failure = Failure(failed.message, mistake, call, expected, line)
    if failed.has_mistake_function:
        failure.mistakes = lambda: {}  # The real one runs in the student's process.
    return failure


def _safe(text: str) -> str:
    return printable(shorten(text, 1000))


def _call(name: str, operation: str, problem: RunError | None) -> Call:
    call = Call(name, (), None)
    call.operation, call.problem = operation, problem
    return call
