"""Feedback on an exercise that is not there to check."""

from gamelabs.explain import mistakes
from gamelabs.explain.feedback import feedback
from gamelabs.explain.rules.missing import abandoned, why_missing
from gamelabs.explain.syntax import describe_syntax_error
from gamelabs.program.source import is_stub
from gamelabs.remote.call import Failure
from gamelabs.remote.call_log import Step
from gamelabs.remote.module import RemoteModule
from gamelabs.results import Feedback
from gamelabs.text import shorten


def of_look_up(failure: Failure, stage: RemoteModule) -> Feedback | None:
    """What to say instead, if a test has failed for lack of a name in the student's file."""
    call = failure.call
    absent = {*stage.spec.definitions} - stage.submission.found.keys()
    looked_up = isinstance(call, Step) and call.target is None and call.operation == "get"
    if call and (looked_up or call.name in absent) and call.raised(AttributeError):
        return of_definition(stage, call.name) or feedback(failure.message, None, None)
    return None


def of_definition(stage: RemoteModule, name: str) -> Feedback | None:
    """What is wrong, if the code that ran under `name` is not the code that the student meant."""
    source, submission = stage.source, stage.submission
    line, library = submission.found.get(name, (0, ""))
    missing = name not in submission.found
    is_absent = missing or library or source.untouched(name)
    for flaw in stage.work.flaws:
        is_replaced = not is_absent and name in flaw.names  # By a later, sound definition.
        if name in (flaw.inside, *flaw.names) and not is_replaced:
            return describe_syntax_error(flaw)
    if library:
        message = f"{name} comes from the {library} module, and not from your own code."
        return feedback(message, mistakes.IMPORTED, None)
    if cause := abandoned(stage, name, asking=missing):
        return cause
    if not is_absent:
        return None
    if missing and (cause := why_missing(stage, name)):
        return cause
    state = f"Your file has no {name}" if missing else f"{name} is still empty"
    if not missing and (written := [d for d in source.definitions[name] if not is_stub(d)]):
        message = f"Your {name} on line {written[-1].lineno} is replaced by an empty one below it."
        return feedback(message, mistakes.DEFINED_TWICE, line or written[-1].lineno)
    if nested := source.nested(name):
        message = f"{state}: the one on line {nested.lineno} is indented into other code."
        return feedback(message, mistakes.NESTED, nested.lineno)
    taken = [*submission.names, *submission.given]
    if other := source.lookalike(name, taken, 0.6 if missing else 0.8):
        message = f"{state}, but line {other.lineno} has: {shorten(source.line(other.lineno), 80)}"
        return feedback(message, mistakes.MISSPELT, other.lineno)
    return feedback(f"{state}.", mistakes.MISSING, None) if missing else None
