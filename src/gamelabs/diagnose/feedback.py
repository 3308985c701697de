"""Turning a failure into feedback, with the diagnoses that apply to any lab."""

import ast
import re
from collections.abc import Sequence
from itertools import takewhile

from gamelabs.diagnose import general, mistakes
from gamelabs.records import Feedback
from gamelabs.sandbox.protocol import Problem, Refused
from gamelabs.sandbox.submission import Unloadable
from gamelabs.source import Source, builds, is_given, is_stub, names_in
from gamelabs.suite import Call, Exercise, Failure, Mistake
from gamelabs.suite.problem import what_happened
from gamelabs.suite.stage import Stage
from gamelabs.suite.story import Step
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


def of_failure(
    failure: Failure, mistake: Mistake | None, stage: Stage, exercise: Exercise
) -> Feedback:
    """`mistake` is the one that the suite has recognised, if any."""
    source, call = stage.source, failure.call
    absent = {*stage.suite.definitions} - stage.submission.found.keys()
    looked_up = isinstance(call, Step) and call.target is None and call.operation == "get"
    if call and (looked_up or call.name in absent) and call.raised(AttributeError):
        return of_definition(stage, call.name) or feedback(failure.message, None, None)
    frames = _frames(source, call.problem) if call and call.problem else []
    # An error inside another exercise, or in given code, comes from what this one passed to it.
    others = {name for name, nodes in source.definitions.items() if is_given(nodes[-1])}
    others |= {each.name for each in stage.suite.exercises} - {exercise.name}
    own = list(takewhile(lambda frame: frame[1] not in others, frames))
    line = own[-1][0] if own else _line_of(stage, exercise, call)
    result = feedback(failure.message, mistake or general.behind_failure(failure), line)
    result.printed = excerpt(call.printed) if call else ""
    result.traceback = [
        printable(shorten(f"line {at}, in {name}: {source.line(at)}", 200))
        for at, name in frames[-6:]
    ]
    return result


def _frames(source: Source, problem: Problem) -> list[tuple[int, str]]:
    """A problem's frames. Where a runaway was stopped is chance, so they end at its loop."""
    if not problem.runaway:
        return problem.frames
    for kind in (ast.While, ast.For):
        loops = [node for node in ast.walk(source.tree) if isinstance(node, kind)]
        for depth, (line, name) in reversed([*enumerate(problem.frames)]):
            for loop in loops:
                if loop.lineno <= line <= (loop.end_lineno or 0):
                    return [*problem.frames[:depth], (loop.lineno, name)]
    return []


def _line_of(stage: Stage, exercise: Exercise, call: Call | None) -> int | None:
    """Where the exercise is defined, or else the part of it that was called."""
    source = stage.source
    own = source.definition(exercise.name) if exercise.is_definition else None
    if call and (isinstance(own, ast.ClassDef) or not exercise.is_definition):
        name, subjects = call.name.rpartition(".")[2], getattr(call, "about", ())
        makers = [step.name for key, step in stage.story.makers.items() if key in subjects]
        own = own or next(filter(None, map(source.definition, [call.name, *makers])), None)
        for node in own.body if isinstance(own, ast.ClassDef) else ():
            if isinstance(node, ast.FunctionDef) and node.name in (
                name,
                getattr(call, "operation", ""),
            ):
                return node.lineno
    return own.lineno if own else None


def of_unloadable(error: Unloadable, source: Source) -> Feedback:
    line, cause = error.line, error.cause
    if not isinstance(cause, Refused):
        what = (
            what_happened(cause) if cause else "has too much top-level code that cannot be stopped"
        )
        return feedback(f"Loading the file failed: it {what}.", None, line)
    code, kind, text = source.line(line), cause.kind, cause.text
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


def of_stub(source: Source, name: str, definitions: Sequence[str]) -> Feedback:
    stub = next(filter(None, map(source.definition, definitions)), None)
    message = f"{name} is not started. Its docstring says what to write."
    return feedback(message, None, stub.lineno if stub else None)


def of_definition(stage: Stage, name: str) -> Feedback | None:
    """What is wrong, if the code that ran under `name` is not the code that the student meant."""
    source, submission = stage.source, stage.submission
    line, library = submission.found.get(name, (0, ""))
    if library:
        message = f"{name} comes from the {library} module, and not from your own code."
        return feedback(message, mistakes.IMPORTED, None)
    for node in source.tree.body:
        if (problem := submission.abandoned.get(node.lineno)) and builds(node, name):
            what, mistake = what_happened(problem), general.behind_problem(problem)
            message = f"The code on line {node.lineno}, which builds {name}, {what}."
            return feedback(message, mistake, node.lineno)
    missing = name not in submission.found
    if not missing and not source.untouched(name):
        return None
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


def ignores_parameter(stage: Stage, failure: Failure) -> bool:
    """Whether the function that failed reads a variable from outside in place of a parameter."""
    call, source = failure.call, stage.source
    function = source.definition(call.name) if call else None
    if call is None or not isinstance(function, ast.FunctionDef):
        return False
    used = set(names_in(function.body))
    if all(parameter.arg in used for parameter in function.args.args[: len(call.args)]):
        return False
    top = [node for node in source.tree.body if not isinstance(node, ast.FunctionDef)]
    variables = set(names_in(top, ast.Store)).difference(stage.suite.given, stage.suite.definitions)
    return call.raised(NameError) or not variables.isdisjoint(used)
