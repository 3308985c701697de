"""The Run and Play jobs. Each starts afresh, and stops if it needs more input than `typed`."""

import ast
import sys
from dataclasses import dataclass
from functools import partial

from gamelabs.browser.files import syntax_errors
from gamelabs.browser.script import without_game
from gamelabs.browser.session import RunOutcome, Session
from gamelabs.browser.terminal import SendToPage
from gamelabs.explain.evidence.failed_call import SHORT_TRACE
from gamelabs.interactive import ENTRY, make_ready
from gamelabs.lab_spec import LabSpec
from gamelabs.render.feedback import shown_feedback
from gamelabs.results import Feedback
from gamelabs.runtime import compiler
from gamelabs.traces import Trace


@dataclass
class ScriptOutcome(RunOutcome):
    skips_game: bool = False


def run(spec: LabSpec, report: SendToPage, source: str, seed: int, typed: list[str]) -> RunOutcome:
    """Run the file as `python FILE` would, except as `without_game` says."""
    if errors := syntax_errors(spec, report, source):
        return RunOutcome(error=errors[0])

    def retrace() -> Trace:
        again = Session(spec, source, seed, load=False)
        return again.trace(partial(_as_script, again), typed, order=SHORT_TRACE)

    session = Session(spec, source, seed, load=False)
    outcome = session.do(partial(_as_script, session), report, typed, retrace=retrace)
    program = session.program
    skips_game = without_game(program.source.tree.body, program.names) is not None
    return ScriptOutcome(**vars(outcome), skips_game=skips_game)


def _as_script(session: Session) -> None:
    program, filename = session.program, session.filename
    compiled = compiler.statements(program.source.text, filename)
    codes = dict(compiled)
    flags = compiler.future_flags(compiled[-1][1]) if compiled else 0
    session.namespace["__name__"] = "__main__"
    usual, sys.modules["__main__"] = sys.modules["__main__"], session.dispatcher.loader.module
    try:
        for node in without_game([*codes], program.names) or codes:
            code = codes.get(node) or compile(ast.Module([node], []), filename, "exec", flags, True)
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
