"""Turning a failure into feedback, with the diagnoses that apply to any lab."""

import ast
from collections.abc import Sequence
from itertools import takewhile

from gamelabs.explain import mistakes
from gamelabs.explain.rules import general
from gamelabs.explain.rules.functions import Function
from gamelabs.lab_spec import ExerciseSpec
from gamelabs.program.source import Source, is_given
from gamelabs.remote.call import Call, Failure
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.run_errors import what_happened
from gamelabs.results import Feedback, Mistake
from gamelabs.sandbox.student_process import Unloadable
from gamelabs.text import TERMINAL_CODES, printable, shorten
from gamelabs.wire.messages import CompileError, RunError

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
    failure: Failure, mistake: Mistake | None, stage: RemoteModule, exercise: ExerciseSpec
) -> Feedback:
    """`mistake` is the one that the suite has recognised, if any."""
    source, call = stage.source, failure.call
    frames = _frames(source, call.problem) if call and call.problem else []
    own = own_frames(stage, exercise, frames)
    line = own[-1][0] if own else _line_of(stage, exercise, call)
    mistake = mistake or general.behind_failure(failure, _called(source, call, line))
    if mistake is mistakes.ENDLESS_LOOP and call and _is_in_no_loop(call.problem, frames):
        mistake = None
    result = feedback(failure.message, mistake, line)
    result.printed = excerpt(call.printed) if call else ""
    result.message, result.printed = map(stage.replaced.reworded, (result.message, result.printed))
    result.traceback = [
        printable(shorten(f"line {at}, in {name}: {source.line(at)}", 200))
        for at, name in frames[-6:]
    ]
    return result


def _called(source: Source, call: Call | None, line: int | None) -> Function | None:
    """The function that is defined on this line, if it is the one that was called."""
    name = call.name.rpartition(".")[2] if call else ""
    found = [each for each in Function.all_around(source, line or 0)[:1] if each.name == name]
    return found[0] if found and not found[0].node.decorator_list else None


def _is_in_no_loop(problem: RunError | None, frames: list[tuple[int, str]]) -> bool:
    """Such as a recursion that branches, which is slow without being endless."""
    return bool(problem and problem.kind == "time" and problem.frames and not frames)


def not_its_own(stage: RemoteModule, exercise: ExerciseSpec) -> set[str]:
    """The other exercises, and the given code."""
    given = {name for name, nodes in stage.source.definitions.items() if is_given(nodes[-1])}
    return given | {each.name for each in stage.spec.exercises} - {exercise.name}


def own_frames(
    stage: RemoteModule, exercise: ExerciseSpec, frames: list[tuple[int, str]]
) -> list[tuple[int, str]]:
    """An error inside another exercise, or in given code, comes from what this one passed to it."""
    others = not_its_own(stage, exercise)
    return list(takewhile(lambda frame: frame[1] not in others, frames))


def _frames(source: Source, problem: RunError) -> list[tuple[int, str]]:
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


def _line_of(stage: RemoteModule, exercise: ExerciseSpec, call: Call | None) -> int | None:
    """Where the exercise is defined, or else the part of it that was called."""
    source = stage.source
    own = source.definition(exercise.name) if exercise.is_definition else None
    if call and (isinstance(own, ast.ClassDef) or not exercise.is_definition):
        name, subjects = call.name.rpartition(".")[2], getattr(call, "about", ())
        makers = [step.name for key, step in stage.call_log.makers.items() if key in subjects]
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
    if isinstance(error.cause, CompileError):
        what = f"was refused by Python: {error.cause.text}"
    elif error.cause:
        what = what_happened(error.cause)
    return feedback(f"Loading the file failed: it {what}.", None, error.line)


def of_stub(source: Source, name: str, definitions: Sequence[str]) -> Feedback:
    stub = next(filter(None, map(source.definition, definitions)), None)
    message = f"{name} is not started. Its docstring says what to write."
    return feedback(message, None, stub.lineno if stub else None)
