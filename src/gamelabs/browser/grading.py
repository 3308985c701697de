"""The jobs that grade the file: Check, stepping through a failed check, and Chart."""

import ast
import json
import time
from typing import Any, TypeVar

from gamelabs.browser.check_report import check_report
from gamelabs.browser.session import Session, ignore
from gamelabs.browser.steps import Steps, steps_of
from gamelabs.browser.terminal import SendToPage
from gamelabs.engine import graded
from gamelabs.interactive import valid_part
from gamelabs.lab_spec import LabSpec
from gamelabs.progress import Progress, Step
from gamelabs.runtime import compiler
from gamelabs.sandbox.connection import Answerer
from gamelabs.sandbox.in_process import InProcess, LocalConnection
from gamelabs.text import printable
from gamelabs.traces import Trace
from gamelabs.tracing import trace_check
from gamelabs.wire.messages import Message, Request

T = TypeVar("T")
# The steps that took Python down in earlier tries, each with whether it filled the browser's stack.
Fatal = dict[str, bool]


def check(spec: LabSpec, report: SendToPage, source: str, fatal: Fatal) -> dict[str, Any]:
    too_deep = {Step(*json.loads(step)) for step, is_too_deep in fatal.items() if is_too_deep}
    with graded(spec, source, f"{spec.name}.py", **_options(report, fatal)) as lab:
        return check_report(spec, valid_part(spec, source).names, lab, too_deep)


def step_check(
    spec: LabSpec,
    report: SendToPage,
    source: str,
    fatal: Fatal,
    exercise: str,
    check: str,
) -> Steps:
    options = _options(report, fatal)
    trace = trace_check(spec, source, f"{spec.name}.py", exercise, check, **options)
    if not trace.steps and (built := _building(spec, source, exercise)).steps:
        built.call, built.message = f"The lines that make {exercise}", trace.message
        trace = built
    return steps_of(trace, valid_part(spec, source).source)


def _building(spec: LabSpec, source: str, name: str) -> Trace:
    """Trace the top-level statements that give the variable `name` its value."""
    session = Session(spec, source, 0)
    names = session.program.names
    lines = {each.line for each in names.builders.get(name, ()) if not each.is_definition}

    def build() -> None:
        for node, code in compiler.statements(session.program.source.text, session.filename):
            if node.lineno in lines:
                exec(code, session.namespace)

    return session.trace(build)


def chart(spec: LabSpec, report: SendToPage, source: str, expressions: list[str]) -> dict[str, Any]:
    """Evaluate `expressions` in the student's file. Return their text and the names they use."""
    session, values = Session(spec, source, 0), list[str]()

    def evaluate() -> None:
        values.extend([printable(str(eval(each, session.namespace))) for each in expressions])

    outcome = session.do(evaluate, ignore, timed=True)
    nodes = [node for each in expressions for node in ast.walk(ast.parse(each))]
    names = [node.id for node in nodes if isinstance(node, ast.Name)]
    return {"values": values, "error": outcome.error, "names": names}


def _options(report: SendToPage, fatal: Fatal) -> dict[str, Any]:
    """Return the grading options that report each step to the page, as JSON."""
    fatal_steps = [Step(*json.loads(each)) for each in fatal]
    progress = Progress(lambda step: report(json.dumps(step)), fatal_steps)
    return {"launcher": Heartbeat(report), "progress": progress}


class Heartbeat(InProcess):
    """A launcher that reports "" about once a second, so that a slow check does not seem hung."""

    def __init__(self, report: SendToPage) -> None:
        super().__init__()
        self.report = report
        self.due = 0.0

    def connect(self) -> LocalConnection:
        connection = super().connect()
        exchange = connection.exchange

        def beating(request: Request, answer: Answerer) -> Message:
            return self.beat(exchange(request, lambda question: self.beat(answer(question))))

        connection.exchange = beating  # type: ignore[method-assign]
        return connection

    def beat(self, reply: T) -> T:
        if time.monotonic() > self.due:
            self.due = time.monotonic() + 1
            self.report("")
        return reply
