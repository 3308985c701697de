"""Rules about an exception whose cause is not the operation that raised it."""

import ast
import sys
from collections.abc import Iterator

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.functions import Function, called_name
from gamelabs.explain.evidence.raise_site import RaiseSite
from gamelabs.explain.rules import calls, general, nones, unset
from gamelabs.remote.stand_in_log import REFUSED
from gamelabs.results import Mistake

OTHER_ERROR = Mistake(
    "raises another kind of error",
    "Callers tell errors apart by their kind. Which kind is due, and where should it be raised?",
)


def bad_argument(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect a None or a function that was passed on, and made the called function raise."""
    if (site := evidence.calling_site) is None:
        return
    said = site.problem.text + site.problem.refusal
    for call in (node for node in site.nodes if isinstance(node, ast.Call)):
        callee = Function.named(site.source, called_name(call))
        if callee is None:
            continue
        called = {called_name(node) for node in ast.walk(callee.node)}
        for parameter, arg in zip(callee.parameters, map(site.evaluate, call.args), strict=False):
            if arg.kind == "function" and "function" in said and parameter not in called:
                yield calls.not_called(site, arg)
            if "None" in said and arg.kind in ("NoneType", ""):
                is_sure = arg.kind or isinstance(arg.node, ast.Call)
                if is_sure and (cause := nones.origin(site.source, site.function, arg.node)):
                    yield cause


def refused_arguments(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect that a stand-in has raised, because of what it was passed."""
    if (problem := evidence.failure.problem) and problem.refusal:
        is_count = general.behind_problem(problem) is mistakes.WRONG_PARAMETERS
        yield Diagnosis(mistakes.WRONG_PARAMETERS if is_count else REFUSED)


def is_other_error(site: RaiseSite) -> bool:
    """Whether an error was expected, and the code did reject the value, but with another kind."""
    is_expected = site.expected is not None and site.expected.kind == "error"
    return is_expected and (
        isinstance(site.statement, ast.Raise) or site.problem.is_a("LookupError")
    )


def other_error(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect code that rejects a bad value with the wrong kind of exception."""
    if (site := evidence.raise_site) and is_other_error(site):
        yield Diagnosis(OTHER_ERROR, site.line)


def misspelt_module(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect an import of a name that is nearly that of a standard library module."""
    if found := site.says(r"ModuleNotFoundError: .*'(\w+)'"):
        alike = (name for name in sys.stdlib_module_names if len(name) == len(found[1]))
        if meant := unset.closest(found[1], alike):
            fact = f"there is no `{found[1]}`, but Python has `{meant}`"
            yield site.diagnosis(mistakes.MISSPELT, fact)
