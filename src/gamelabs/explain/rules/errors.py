"""The cause of an exception, from the values at the line that raised it."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import replace

from gamelabs.explain import feedback, mistakes
from gamelabs.explain.rules import calls, lookups, misuse, nones, parameters, unset
from gamelabs.explain.rules.functions import Function, called_name
from gamelabs.explain.rules.phrases import Diagnosis, first_cause
from gamelabs.explain.rules.raise_site import RaiseSite
from gamelabs.lab_spec import ExerciseSpec
from gamelabs.remote.call import Failure
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.values import ADDRESS
from gamelabs.results import Feedback, Mistake
from gamelabs.text import printable, shorten
from gamelabs.wire.messages import RunError

OTHER_ERROR = Mistake(
    "raises another kind of error",
    "Callers tell errors apart by their kind. Which kind is due, and where should it be raised?",
)
RULES = (*unset.RULES, misuse.none_used, *calls.RULES, *misuse.RULES, *lookups.RULES)
UNEXPLAINED = ("NotImplementedError", "RecursionError", "SystemExit")


def explain(
    why: Feedback,
    cause: Diagnosis | None,
    failure: Failure,
    stage: RemoteModule,
    shown: Mistake | None,
) -> Feedback:
    """What was seen at an error joins the message. A mistake that the suite has `shown` stands."""
    call = failure.call
    problem = call.problem if call else None
    if cause and cause.fact:
        fact = printable(shorten(ADDRESS.sub("", cause.fact), 500))
        why = replace(why, message=f"{why.message}\n{fact}")
    if cause and cause.mistake and (not shown or _refusal(problem)):
        return replace(why, hint=cause.mistake.hint, diagnosis=cause.mistake.name, line=cause.line)
    if call is None or (problem and (problem.kind != "error" or not problem.frames)):
        return why
    if lost := next(parameters.thrown_away(stage, call), None):
        lost.tell(why)
    return why


def cause_of(stage: RemoteModule, failure: Failure, exercise: ExerciseSpec) -> Diagnosis | None:
    problem = failure.call.problem if failure.call else None
    own = feedback.own_frames(stage, exercise, problem.frames) if problem else []
    if not (problem and problem.kind == "error" and own) or any(map(problem.is_a, UNEXPLAINED)):
        return None
    site = RaiseSite(stage, problem, own[-1][0])
    if own != problem.frames or _refusal(problem):
        return next(_passed(site), None)
    if own[1:] and _is_about_none_or_function(problem):
        is_parameter = site.function and _has_such_parameter(site, site.function)
        if is_parameter and (cause := next(_passed(RaiseSite(stage, problem, own[-2][0])), None)):
            return cause
    due = failure.expected.what if failure.expected and failure.expected.kind == "error" else ""
    is_refusal = isinstance(site.statement, ast.Raise) or problem.is_a("LookupError")
    cause = first_cause((*RULES, _misspelt_module), site)
    if due and is_refusal and not (cause and isinstance(site.statement, ast.Raise)):
        return Diagnosis(OTHER_ERROR, site.line, cause.fact if cause else "")
    return cause


def _is_about_none_or_function(problem: RunError) -> bool:
    said = problem.text + _refusal(problem)
    return any(word in said for word in ("None", "function", "method"))


def _has_such_parameter(site: RaiseSite, function: Function) -> bool:
    names = [n for n in site.nodes if isinstance(n, ast.Name) and n.id in function.parameters]
    return any(site.seen(name).kind in ("NoneType", "function") for name in names)


def _passed(site: RaiseSite) -> Iterator[Diagnosis]:
    """The error is inside a function that this line calls, and may come from an argument."""
    said = site.problem.text + _refusal(site.problem)
    for call in (node for node in site.nodes if isinstance(node, ast.Call)):
        callee = Function.named(site.source, called_name(call))
        if callee is None:
            continue
        called = {called_name(node) for node in ast.walk(callee.node)}
        for parameter, arg in zip(callee.parameters, map(site.seen, call.args), strict=False):
            if arg.kind == "function" and "function" in said and parameter not in called:
                yield calls.not_called(site, arg)
            if "None" in said and arg.kind in ("NoneType", ""):
                is_sure = arg.kind or isinstance(arg.node, ast.Call)
                if is_sure and (cause := nones.origin(site.source, site.function, arg.node)):
                    yield cause


def _misspelt_module(site: RaiseSite) -> Iterator[Diagnosis]:
    if found := site.says(r"ModuleNotFoundError: .*'(\w+)'"):
        alike = (name for name in sys.stdlib_module_names if len(name) == len(found[1]))
        if meant := unset.closest(found[1], alike):
            yield site.cause(
                mistakes.MISSPELT, f"there is no `{found[1]}`, but Python has `{meant}`"
            )


def _refusal(problem: RunError | None) -> str:
    return str(getattr(problem, "refusal", ""))
