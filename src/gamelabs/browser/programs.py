"""The Run and Play jobs. Each starts afresh, and stops if it needs more input than `typed`."""

import sys

from gamelabs.browser.files import syntax_errors
from gamelabs.browser.session import RunOutcome, Session
from gamelabs.browser.terminal import SendToPage
from gamelabs.interactive import ENTRY, make_ready
from gamelabs.lab_spec import LabSpec
from gamelabs.program.source import Source
from gamelabs.render.feedback import shown_feedback
from gamelabs.results import Feedback
from gamelabs.runtime import compiler


def run(spec: LabSpec, report: SendToPage, source: str, seed: int, typed: list[str]) -> RunOutcome:
    """Run the file as `python FILE` would."""
    if errors := syntax_errors(spec, report, source):
        return RunOutcome(error=errors[0])
    session = Session(spec, "", seed)
    session.source, session.namespace["__name__"] = Source(source), "__main__"

    def script() -> None:
        for _, code in compiler.statements(source, session.filename):
            exec(code, session.namespace)

    usual, sys.modules["__main__"] = sys.modules["__main__"], session.dispatcher.loader.module
    try:
        return session.do(script, report, typed)
    finally:
        sys.modules["__main__"] = usual


def play(spec: LabSpec, report: SendToPage, source: str, seed: int, typed: list[str]) -> RunOutcome:
    """Play the lab's game as `gamelabs play` would."""
    if errors := syntax_errors(spec, report, source):
        return RunOutcome(error=errors[0])
    session = Session(spec, source, seed)
    if missing := make_ready(spec, session.source, session.namespace):
        return RunOutcome(
            error=shown_feedback(Feedback(message=f"{missing} Check shows the next step."))
        )
    return session.do(session.namespace[ENTRY], report, typed)
