"""Rules about an exercise that is not there to check."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.rules.missing import abandoned, why_missing
from gamelabs.explain.syntax import diagnose_syntax_error
from gamelabs.program.source import Source, is_stub, is_unwritten
from gamelabs.sandbox.student_process import LoadReport
from gamelabs.text import shorten

CODE = re.compile(r"return\b|print\(|\w+ *[-+]?= *[^=]|(if|for|while|def) .*:$")


def not_defined(evidence: Evidence) -> Iterator[Diagnosis]:
    """Explain a test that has failed for lack of a name in the student's file."""
    call, load = evidence.call, evidence.load
    if call is None or not call.raised(AttributeError):
        return
    is_look_up = call.is_live and call.target is None and call.operation == "get"
    if is_look_up or (call.name in load.spec.definitions and call.name not in load.found):
        unexplained = Diagnosis(None, message=evidence.failure.message)
        yield replace(wrong_definition(load, call.name) or unexplained, stands_alone=True)


def wrong_definition(load: LoadReport, name: str) -> Diagnosis | None:
    """Explain why `name` is missing, or is not the code that the student meant, if either is so."""
    source = load.source
    line, library = load.found.get(name, (0, ""))
    missing = name not in load.found
    is_absent = missing or library or source.untouched(name)
    for error in load.program.syntax_errors:
        is_replaced = not is_absent and name in error.names  # By a later, valid definition.
        if name in (error.inside, *error.names) and not is_replaced:
            return diagnose_syntax_error(error)
    if library:
        message = f"{name} comes from the {library} module, and not from your own code."
        return Diagnosis(mistakes.IMPORTED, message=message)
    if cause := abandoned(load, name, asking=missing):
        return cause
    if line_in_docstring := _code_in_docstring(load, name):
        message = f"Line {line_in_docstring} is inside the docstring of {name}, so it never runs."
        return Diagnosis(mistakes.IN_DOCSTRING, line_in_docstring, message=message)
    if not is_absent:
        return None
    if missing and (cause := why_missing(load, name)):
        return cause
    state = f"Your file has no {name}" if missing else f"{name} is still empty"
    if not missing and (written := [d for d in source.definitions[name] if not is_stub(d)]):
        message = f"Your {name} on line {written[-1].lineno} is replaced by an empty one below it."
        return Diagnosis(mistakes.DEFINED_TWICE, line or written[-1].lineno, message=message)
    if nested := source.nested(name):
        message = f"{state}: the one on line {nested.lineno} is indented into other code."
        return Diagnosis(mistakes.NESTED, nested.lineno, message=message)
    taken = [*load.spec.definitions, *load.spec.given]
    if other := source.lookalike(name, taken, 0.6 if missing else 0.8):
        message = f"{state}, but line {other.lineno} has: {shorten(source.line(other.lineno), 80)}"
        return Diagnosis(mistakes.MISSPELT, other.lineno, message=message)
    return Diagnosis(mistakes.MISSING, message=f"{state}.") if missing else None


def _code_in_docstring(load: LoadReport, name: str) -> int | None:
    """Return a line of code that was added to the docstring of a function with no other code."""
    node, given = load.source.definition(name), {*map(str.strip, load.spec.stub.lines)}
    if not (isinstance(node, ast.FunctionDef) and is_unwritten(node) and ast.get_docstring(node)):
        return None
    for number in range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1):
        text = load.source.line(number)
        is_valid = Source(f"{text} pass" if text.endswith(":") else text).tree.body
        if CODE.match(text) and is_valid and text not in given:
            return number
    return None
