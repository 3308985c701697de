"""Turning a failure into feedback, with the diagnoses that apply to any lab."""

import ast
import re
from itertools import takewhile

from gamelabs.judge import mistakes
from gamelabs.judge.call import Failure
from gamelabs.judge.mistakes import Mistake
from gamelabs.judge.session import Session, Unloadable
from gamelabs.judge.source import Source, builds, is_given, is_stub, names_in
from gamelabs.records import Feedback
from gamelabs.text import TERMINAL_CODES, printable, reveal, shorten

PRINTED_CHARACTERS = 1500


def feedback(message: str, mistake: Mistake | None, line: int | None) -> Feedback:
    return Feedback(
        message=printable(shorten(message, 2000)),
        hint=mistake.hint if mistake else "",
        diagnosis=mistake.name if mistake else "",
        line=line or None,
    )


def excerpt(printed: str) -> str:
    """The start of what was printed. Where a runaway's output ends is chance."""
    text = printable(
        TERMINAL_CODES.sub("", printed[: 2 * PRINTED_CHARACTERS]).replace("\r\n", "\n")
    )
    return text if len(text) <= PRINTED_CHARACTERS else f"{text[:PRINTED_CHARACTERS]} ..."


def of_failure(failure: Failure, session: Session, exercise: str) -> Feedback:
    source, call = session.source, failure.call
    frames = source.frames(call.problem) if call and call.problem else []
    definition = source.definition(exercise)
    # An error inside another exercise, or in given code, comes from what this one passed to it.
    others = {name for name, nodes in source.definitions.items() if is_given(nodes[-1])}
    others |= {*session.exercises} - {exercise}
    own = list(takewhile(lambda frame: frame[1] not in others, frames))
    line = own[-1][0] if own else definition.lineno if definition else None
    result = feedback(failure.message, failure.mistake, line)
    result.printed = excerpt(call.printed) if call else ""
    result.traceback = [
        printable(shorten(f"line {at}, in {name}: {source.line(at)}", 200))
        for at, name in frames[-6:]
    ]
    return result


def of_unloadable(error: Unloadable, source: Source) -> Feedback:
    line, kind, text = error.args
    if not kind:
        return feedback(f"Loading the file failed: it {text}.", None, line)
    code = source.line(line)
    mistake = mistakes.SYNTAX_ERROR
    if kind in ("IndentationError", "TabError"):
        mistake = mistakes.INDENTATION
    elif "call to 'print'" in text or re.match(r"print\s+[^\s(=]|except \w+, \w+:", code):
        mistake = mistakes.PYTHON_2
    elif "non-printable" in text:
        mistake = mistakes.INVISIBLE
    where = f" on line {line}" if line else ""
    message = f"There is a syntax error{where}, so none of the file can run: {text}"
    return feedback(f"{message}\n    {reveal(shorten(code, 200))}".rstrip(), mistake, line)


def of_stub(source: Source, name: str) -> Feedback:
    stub = source.definition(name)
    message = f"{name} is not started. Its docstring says what to write."
    return feedback(message, None, stub.lineno if stub else None)


def of_definition(session: Session, name: str) -> Feedback | None:
    """What is wrong, if the code that ran under `name` is not the code that the student meant."""
    source, (line, library) = session.source, session.found.get(name, (0, ""))
    if library:
        message = f"{name} comes from the {library} module, and not from your own code."
        return feedback(message, mistakes.IMPORTED, None)
    for node in source.tree.body:
        if node.lineno in session.abandoned and builds(node, name):
            what, mistake = session.abandoned[node.lineno].explain()
            message = f"The code on line {node.lineno}, which builds {name}, {what}."
            return feedback(message, mistake, node.lineno)
    missing = name not in session.found
    if not missing and not source.untouched(name):
        return None
    state = f"Your file has no {name}" if missing else f"{name} is still empty"
    if not missing and (written := [d for d in source.definitions[name] if not is_stub(d)]):
        message = f"Your {name} on line {written[-1].lineno} is replaced by an empty one below it."
        return feedback(message, mistakes.DEFINED_TWICE, line or written[-1].lineno)
    if nested := source.nested(name):
        message = f"{state}: the one on line {nested.lineno} is indented into other code."
        return feedback(message, mistakes.NESTED, nested.lineno)
    taken = [*session.exercises, *session.given]
    if other := source.lookalike(name, taken, 0.6 if missing else 0.8):
        message = f"{state}, but line {other.lineno} has: {shorten(source.line(other.lineno), 80)}"
        return feedback(message, mistakes.MISSPELT, other.lineno)
    return feedback(f"{state}.", mistakes.MISSING, None) if missing else None


def ignores_parameter(session: Session, failure: Failure) -> bool:
    """Whether the function that failed reads a variable from outside in place of a parameter."""
    call, source = failure.call, session.source
    function = source.definition(call.name) if call else None
    if call is None or not isinstance(function, ast.FunctionDef):
        return False
    used = set(names_in(function.body))
    if all(parameter.arg in used for parameter in function.args.args[: len(call.args)]):
        return False
    top = [node for node in source.tree.body if not isinstance(node, ast.FunctionDef)]
    variables = set(names_in(top, ast.Store)).difference(session.given, session.exercises)
    return call.raised(NameError) or not variables.isdisjoint(used)
