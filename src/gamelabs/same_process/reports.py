"""What the grader is told about one test."""

from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.remote.call import Failure
from gamelabs.remote.caller import Caller
from gamelabs.results import Mistake
from gamelabs.text import shorten
from gamelabs.wire.codec import Codec
from gamelabs.wire.messages import FailedItem, ItemReport, ItemRequest, Wire

MOST_CHARACTERS = 20_000


def report_of(
    request: ItemRequest, outcome: Failure | GraderFault | None, caller: Caller, printed: str
) -> ItemReport:
    return ItemReport(
        names=request.names,
        number=request.number,
        passed=outcome is None,
        failure=_failed_item(outcome) if isinstance(outcome, Failure) else None,
        fault=str(outcome) if isinstance(outcome, GraderFault) else "",
        printed=shorten(printed or caller.printed, MOST_CHARACTERS),
        notes=caller.notes,
        doubts=caller.doubts,
        stand_ins=sorted(caller.module.stand_in_log.called),
        ran_script="run" in caller.operations,
    )


def _failed_item(failure: Failure) -> FailedItem:
    call, expected, mistake = failure.call, failure.expected, failure.mistakes
    failed = FailedItem(shorten(failure.message, MOST_CHARACTERS), failure.line)
    if isinstance(mistake, Mistake):
        failed.mistake = mistake.name, mistake.hint
    failed.has_mistake_function = callable(mistake)
    if call:
        failed.problem, failed.printed = call.problem, shorten(call.printed, MOST_CHARACTERS)
        failed.name, failed.operation = call.written(), "evaluate"  # Then it is only text.
        if call.target is None and not call.keywords and call.operation in ("invoke", "get"):
            failed.name, failed.operation = call.name, "get" if call.reading else "invoke"
        failed.values = _if_plain([[*call.args], call.value, expected.what if expected else None])
        match expected.kind if expected else "":
            case "finish" | "value" | "shape" | "error" as kind:
                failed.expected = kind
    return failed


def _if_plain(values: list[Any]) -> Wire:
    try:
        return Codec(first=1).encode(values)
    except NotImplementedError:  # Only a subclass can describe other objects.
        return None
