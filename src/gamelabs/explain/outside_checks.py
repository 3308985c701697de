"""Explains an error in code that a student runs by hand, with the rules that explain a check's."""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace

from gamelabs.explain import guesses
from gamelabs.explain.diagnosis import Diagnosis, as_feedback
from gamelabs.explain.evidence.failure import Evidence, Frame
from gamelabs.explain.exercise import SHOWN_FRAMES
from gamelabs.explain.rule_list import diagnose
from gamelabs.grading.records import Attempt, FailureRecord
from gamelabs.lab_spec import ExerciseSpec, ItemId
from gamelabs.program.leftovers import Leftovers
from gamelabs.program.source import is_given
from gamelabs.remote.call import Call, Expected
from gamelabs.remote.run_errors import headline, what_happened
from gamelabs.results import Feedback
from gamelabs.sandbox.student_process import LoadReport, Variant
from gamelabs.text import printable, shorten
from gamelabs.traces import Trace
from gamelabs.wire.messages import PostMortem, RunError

LINE = re.compile(r"\b(On l|on l|L|l)ine (\d+)")
AT_THE_PROMPT = {"On l": "At the prompt", "on l": "at the prompt", "L": "A line", "l": "a line"}


def explain_error(
    load: LoadReport,
    problem: RunError,
    post_mortem: PostMortem,
    retrace: Callable[[], Trace | None],
    last_line: int,
) -> Feedback:
    """Return feedback on an error, or on a limit that has stopped the code.

    The program in `load` is the file up to `last_line`, and then what was typed at a prompt.
    """
    frames = [(line, name) for line, name in problem.frames if line <= last_line]
    try:
        evidence = _evidence(load, problem, post_mortem, retrace)
        evidence.may_rerun = bool(frames)  # A trace follows only the file.
        diagnosis = _diagnosis(evidence, last_line)
    except Exception as error:  # A fault in a rule must cost only the hint.
        warnings.warn(f"gamelabs could not work out a hint: {error!r}", stacklevel=1)
        diagnosis = Diagnosis(None)

    def reworded(text: str) -> str:
        return LINE.sub(lambda m: AT_THE_PROMPT[m[1]] if int(m[2]) > last_line else m[0], text)

    diagnosis = replace(
        diagnosis, message=reworded(diagnosis.message), fact=reworded(diagnosis.fact)
    )
    if diagnosis.stands_alone:
        return as_feedback(diagnosis)
    lines = [diagnosis.line, *(line for line, _ in reversed(frames))]
    line = next((each for each in lines if each and each <= last_line), None)
    is_plain = problem.kind == "error" and not problem.is_a("RecursionError")
    message = headline(problem) if is_plain else f"Your code {what_happened(problem)}."
    feedback = as_feedback(replace(diagnosis, line=line), message)
    return replace(feedback, traceback=[_shown(load, each) for each in frames[-SHOWN_FRAMES:]])


def _diagnosis(evidence: Evidence, last_line: int) -> Diagnosis:
    if missing := next(guesses.missing_definition(evidence), None):
        return missing
    found, site = diagnose(evidence), evidence.raise_site
    if site and (found.is_symptom or not found.mistake):
        guess = next(guesses.meant_name(site, is_typed=site.line > last_line), None)
        return replace(found, mistake=guess, fact="") if guess else found
    return found


def _evidence(
    load: LoadReport,
    problem: RunError,
    post_mortem: PostMortem,
    retrace: Callable[[], Trace | None],
) -> Evidence:
    """Present the error as the failure of the exercise that it was raised in, if any."""
    frames = _own_frames(load, problem.frames)
    name = next((name for _, name in frames if name in load.spec.definitions), "")
    call = Call("", [], None)
    call.operation, call.problem = "evaluate", replace(problem, frames=frames)
    failure = FailureRecord(
        item=ItemId((), 0, 1),
        message="",
        call=call,
        expected=Expected("finish"),
        line=0,
        printed="",
        makers=(),
        post_mortem=post_mortem,
        mistake=None,
        has_mistake_function=False,
        runaways=(),
        load=load,
    )
    attempt = Attempt(ExerciseSpec(name), Variant(), load, (), Leftovers())
    return Evidence(failure, attempt, retrace)


def _own_frames(load: LoadReport, frames: list[Frame]) -> list[Frame]:
    """Return a traceback without the given code and other exercises that led up to the last one."""
    given = {name for name, nodes in load.source.definitions.items() if is_given(nodes[-1])}
    names = [name for _, name in frames]
    while names and names[-1] in given:  # It fails on what it is passed.
        names.pop()
    exercises = [name for name in names if name in load.spec.definitions]
    others = given | {*exercises} - {*exercises[-1:]}
    start = max((at + 1 for at, name in enumerate(names) if name in others), default=0)
    return frames[start:]


def _shown(load: LoadReport, frame: Frame) -> str:
    line, name = frame
    where = f"line {line}" if name == "<module>" else f"line {line}, in {name}"
    return printable(shorten(f"{where}: {load.source.line(line)}", 200))
