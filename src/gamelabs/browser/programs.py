"""The Run and Play jobs. Each starts afresh, and stops if it needs more input than `typed`."""

import sys
from functools import partial

from gamelabs.browser.files import syntax_errors
from gamelabs.browser.session import RunOutcome, Session
from gamelabs.browser.terminal import SendToPage
from gamelabs.explain.evidence.failed_call import SHORT_TRACE
from gamelabs.interactive import ENTRY, make_ready
from gamelabs.lab_spec import LabSpec
from gamelabs.render.feedback import shown_feedback
from gamelabs.results import Feedback
from gamelabs.runtime import compiler
from gamelabs.traces import Trace


def run(spec: LabSpec, report: SendToPage, source: str, seed: int, typed: list[str]) -> RunOutcome:
    """Run the file as `python FILE` would."""
    if errors := syntax_errors(spec, report, source):
        return RunOutcome(error=errors[0])

    def retrace() -> Trace:
        again = Session(spec, source, seed, load=False)
        return again.trace(partial(_as_script, again), typed, order=SHORT_TRACE)

    session = Session(spec, source, seed, load=False)
    return session.do(partial(_as_script, session), report, typed, retrace=retrace)


def _as_script(session: Session) -> None:
    session.namespace["__name__"] = "__main__"
    usual, sys.modules["__main__"] = sys.modules["__main__"], session.dispatcher.loader.module
    try:
        for _, code in compiler.statements(session.program.source.text, session.filename):
            exec(code, session.namespace)
    finally:
        sys.modules["__main__"] = usual


def play(spec: LabSpec, report: SendToPage, source: str, seed: int, typed: list[str]) -> RunOutcome:
    """Play the lab's game as `gamelabs play` would."""
    if errors := syntax_errors(spec, report, source):
        return RunOutcome(error=errors[0])

    def retrace() -> Trace:
        again = Session(spec, source, seed)
        make_ready(spec, again.program.source, again.namespace)
        return again.trace(again.namespace[ENTRY], typed, order=SHORT_TRACE)

    session = Session(spec, source, seed)
    if missing := make_ready(spec, session.program.source, session.namespace):
        return RunOutcome(
            error=shown_feedback(Feedback(message=f"{missing} Check shows the next step."))
        )
    return session.do(session.namespace[ENTRY], report, typed, retrace=retrace)
