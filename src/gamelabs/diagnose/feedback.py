"""Turning a failure into feedback, with the diagnoses that apply to any lab."""

import ast
from collections.abc import Sequence
from itertools import takewhile

from gamelabs.diagnose import general
from gamelabs.records import Feedback
from gamelabs.sandbox.protocol import Problem, Refused
from gamelabs.sandbox.submission import Unloadable
from gamelabs.source import Source, is_given, names_in
from gamelabs.suite import Call, Exercise, Failure, Mistake
from gamelabs.suite.problem import what_happened
from gamelabs.suite.stage import Stage
from gamelabs.text import TERMINAL_CODES, printable, shorten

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


def of_unloadable(error: Unloadable) -> Feedback:
    what = "has too much top-level code that cannot be stopped"
    if isinstance(error.cause, Refused):
        what = f"was refused by Python: {error.cause.text}"
    elif error.cause:
        what = what_happened(error.cause)
    return feedback(f"Loading the file failed: it {what}.", None, error.line)


def of_stub(source: Source, name: str, definitions: Sequence[str]) -> Feedback:
    stub = next(filter(None, map(source.definition, definitions)), None)
    message = f"{name} is not started. Its docstring says what to write."
    return feedback(message, None, stub.lineno if stub else None)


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
