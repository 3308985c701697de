"""The `>>>` prompt.

The page sends each entry with all the earlier ones, so that nothing is lost with the worker.
They are run again only when the session that has run them is no longer at hand.
"""

import ast
from dataclasses import dataclass, field, replace
from typing import TypedDict

from gamelabs.browser.session import Action, RunOutcome, Session, ignore
from gamelabs.browser.steps import Steps, steps_of
from gamelabs.browser.terminal import SendToPage
from gamelabs.explain.evidence.failed_call import SHORT_TRACE
from gamelabs.explain.evidence.functions import called_name
from gamelabs.explain.syntax import describe_syntax_error, describe_syntax_errors
from gamelabs.lab_spec import LabSpec
from gamelabs.program.names import root, run_at_once
from gamelabs.program.source import Source, names_in
from gamelabs.program.syntax_errors import SyntaxProblem, refusal, set_aside
from gamelabs.render.feedback import ShownFeedback, shown_feedback
from gamelabs.runtime import compiler
from gamelabs.traces import Trace

NO_STEPS = "That ran none of the lines in your file."


class PromptEntry(TypedDict):
    code: str
    typed: list[str]


@dataclass
class PromptReply(RunOutcome):
    is_kept: bool = False  # It has run to an end of its own, so later entries build on it.
    has_steps: bool = False
    is_call: bool = False  # So its value was returned.
    syntax_errors: list[ShownFeedback] = field(default_factory=list)  # The file's own.


_at_hand: list[tuple[object, Session]] = []  # The latest session, paired with its history.


def enter(
    spec: LabSpec, report: SendToPage, source: str, seed: int, entries: list[PromptEntry]
) -> PromptReply:
    """Run the last of `entries`."""
    *earlier, entry = entries
    if refusal(entry["code"]):
        feedback = describe_syntax_error(set_aside(entry["code"])[1][0], "this")
        # The error's line is in the entry, not in the editor.
        return PromptReply(error=shown_feedback(replace(feedback, line=None)))
    past, session = _at_hand.pop() if _at_hand else (None, None)
    if session is None or past != (spec.name, source, seed, earlier):
        session = _after(spec, source, seed, earlier)
    if broken := _broken(entry["code"], session):
        _at_hand.append(((spec.name, source, seed, earlier), session))
        return PromptReply(error=shown_feedback(describe_syntax_error(broken)))

    def retrace() -> Trace:
        again = _after(spec, source, seed, earlier)
        run = action(again, entry["code"], len(entries))
        return again.trace(run, entry["typed"], order=SHORT_TRACE)

    run = action(session, entry["code"], len(entries))
    outcome = session.do(run, report, entry["typed"], echo=False, retrace=retrace)
    last = _last_expression(entry["code"])
    if last and outcome.gave_none and not outcome.problem and called_name(last) != "print":
        outcome.returned += "None\n"
    _at_hand.append(((spec.name, source, seed, entries), session))
    errors = describe_syntax_errors([] if earlier else session.program.syntax_errors)
    told = outcome.error.parts[0].text if outcome.error else ""
    is_kept = outcome.problem is None or outcome.problem.kind == "error"
    has_steps = _has_steps(entry["code"], session)
    return PromptReply(
        **vars(outcome),
        is_kept=is_kept,
        has_steps=has_steps,
        is_call=isinstance(last, ast.Call),
        syntax_errors=[shown_feedback(each) for each in errors if each.message not in told],
    )


def step_entry(
    spec: LabSpec, report: SendToPage, source: str, seed: int, entries: list[PromptEntry]
) -> Steps:
    """Trace the last of `entries`, after running the earlier ones."""
    *earlier, entry = entries
    session, code = _after(spec, source, seed, earlier), entry["code"]
    is_expression = [*map(type, Source(code).tree.body)] == [ast.Expr]
    run = action(session, code, len(entries))
    followed = [*session.entries][: -1 if is_expression else None]
    trace = session.trace(run, entry["typed"], followed)
    trace.call, trace.note = code, "" if trace.steps else NO_STEPS
    return steps_of(trace, session.program.source)


def action(session: Session, code: str, number: int) -> Action:
    """Return a function that runs entry `number`, showing each expression's value."""
    filename = f"<entry {number}>"
    placed = session.add_entry(filename, code)
    statements = [node for node, _ in compiler.compiled(placed, filename)]
    compiled = compile(ast.Interactive(statements), filename, "single", dont_inherit=True)
    session.dispatcher.timer.watch(compiled)
    return lambda: exec(compiled, session.namespace)


def _after(spec: LabSpec, source: str, seed: int, entries: list[PromptEntry]) -> Session:
    session = Session(spec, source, seed)
    for number, entry in enumerate(entries, 1):
        session.do(action(session, entry["code"], number), ignore, entry["typed"])
    return session


def _broken(code: str, session: Session) -> SyntaxProblem | None:
    """Return a syntax error in the part of the file that an entry needs, if there is one."""
    program = session.program
    needed = program.names.reach(names_in([Source(code).tree], ast.Load))
    errors = (each for each in program.syntax_errors if needed & {each.inside, *each.names})
    return next(errors, None)


def _last_expression(code: str) -> ast.expr | None:
    match Source(code).tree.body:
        case [*_, ast.Expr(value=value)]:
            return value
    return None


def _has_steps(code: str, session: Session) -> bool:
    """Whether an entry has a loop, or calls anything but Python's own functions."""
    nodes = [node for statement in Source(code).tree.body for node in run_at_once(statement)]
    called = {root(node.func) for node in nodes if isinstance(node, ast.Call)}
    own = [session.namespace[name] for name in called & session.namespace.keys()]
    is_loop = any(isinstance(node, ast.For | ast.While) for node in nodes)
    return is_loop or any(map(_may_run_code, own))


def _may_run_code(value: object) -> bool:
    return callable(value) or type(value).__module__ != "builtins"
