"""Making a failed call again, once every score is final, to find a cause in what it does."""

from contextlib import suppress

from gamelabs import limits
from gamelabs.errors import GraderFault
from gamelabs.explain import feedback, mistakes
from gamelabs.explain.edits.search import Lead
from gamelabs.explain.rerun import FailedCall
from gamelabs.explain.rules import results, state
from gamelabs.explain.rules.function_runs import Evidence, runs_of
from gamelabs.explain.rules.phrases import Diagnosis
from gamelabs.remote.call import Call, Failure
from gamelabs.remote.caller import Caller, masked
from gamelabs.remote.values import same
from gamelabs.sandbox.student_process import Unloadable
from gamelabs.suite import Lab

FRESH_LOADS = 3  # Each with a seed of its own, so that chance is not taken for a cause.
# A second look gives these their line, or a more exact cause.
OPEN = (
    *(mistakes.NO_RETURN, mistakes.PRINTS_ANSWER, mistakes.RETURNS_ERROR),
    *(mistakes.ENDLESS_LOOP, mistakes.ENDLESS_PRINTING, mistakes.RUNAWAY_MEMORY),
    mistakes.ENDLESS_RECURSION,
)


def is_open(lead: Lead) -> bool:
    """An exception has been explained where it was raised."""
    call = lead.failure.call
    if call is None or lead.why.diagnosis not in ("", *(each.name for each in OPEN)):
        return False
    return not call.problem or call.problem.runaway or call.problem.is_a("RecursionError")


def second_look(failed: FailedCall) -> Diagnosis | None:
    call, lead, stage = failed.call, failed.lead, failed.runner.stage
    if call is None or not failed.is_a_call:
        return None
    if cause := results.no_code(stage.source, call) or _from_earlier_call(failed, lead.failure):
        return cause
    if (trace := failed.short_trace(limits.SECOND_LOOK_STEPS)) is None:
        return None
    runs = runs_of(stage.source, trace.steps, feedback.not_its_own(stage, failed.exercise))
    return results.cause_of(Evidence(stage.source, call, lead.failure.expected, runs), lead.cases)


def _from_earlier_call(failed: FailedCall, failure: Failure) -> Diagnosis | None:
    call, due = failure.call, failure.expected
    if not (call and due and due.kind == "value") or call.problem:
        return None
    suspect = next(state.kept(failed.runner.stage.source, call.name), None)
    fresh = (_afresh(failed, call, number) for number in range(FRESH_LOADS))
    is_right = suspect and all(c and not c.problem and same(c.value, due.what) for c in fresh)
    return suspect if is_right else None


def _afresh(failed: FailedCall, call: Call, number: int) -> Call | None:
    runner = failed.runner
    with suppress(Failure, GraderFault, Unloadable):
        runner.load(failed.lead.variant, anew=True)
        with Caller(runner.stage, f"{masked(runner.seed)} afresh {number}").running():
            return Lab().call(call.name, *call.args, **call.keywords)
    return None
