"""Running the examples in a student's docstrings on a version of the function."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from gamelabs.program.docstrings import Docstring, Example, docstrings_in
from gamelabs.program.names import bound_by, changed_by, run_at_once
from gamelabs.program.program import given_code
from gamelabs.program.source import Source, names_in
from gamelabs.remote.call import Call, Failure
from gamelabs.remote.caller import Caller
from gamelabs.remote.requests import Calls
from gamelabs.remote.run_errors import is_language_error, what_happened
from gamelabs.suite.student_tests.switch import Outcome, VersionSwitch
from gamelabs.text import shorten

NOT_ASKED = "That is not what the lab asks."
HOW_TO_EXPECT_AN_ERROR = (
    "To expect an error, write `Traceback (most recent call last):` on the line above its name."
)


def run_examples(caller: Caller, switch: VersionSwitch, name: str) -> Iterator[Outcome]:
    """Yield the outcome of each example of the function `name`."""
    source = caller.process.program.documented
    for docstring in docstrings_in(source, caller.spec.definitions).get(name, []):
        switch.put_in_place(caller)
        yield from _run_docstring(caller, switch, docstring, _open_names(source, switch))


def _open_names(source: Source, switch: VersionSwitch) -> set[str]:
    """Return the names whose values are up to the student, or to chance."""
    spec = switch.spec
    given = given_code(spec.stub, spec.definitions)
    names = {*spec.definitions, *source.definitions} - given.keys()
    names = (names - {each.name for each in switch.versions}) | {"random"}
    return names | {name for name in given if names & {*names_in(spec.stub.reachable(name))}}


def _run_docstring(
    caller: Caller, switch: VersionSwitch, docstring: Docstring, open_names: set[str]
) -> Iterator[Outcome]:
    is_first, was_stopped = True, False
    for example in docstring:
        place, code = f"Line {example.line}", _quoted(example.source)
        passed, message, ran_to_its_end = None, "", False
        if example.flaw:
            passed, message = False, f"{place}: {example.flaw}"
        elif was_stopped:
            message = f"{place} was not tried, because an example before it had to be stopped."
        elif used := _names_read(example) & open_names:
            why = f"it uses `{min(used)}`, which may differ from one right program to the next"
            message = f"{place} cannot be judged: {why}."
        else:
            call, output = _run(caller, example, is_first)
            is_first, ran_to_its_end = False, call.problem is None
            was_stopped = call.problem is not None and call.problem.kind != "error"
            if doubt := switch.take_doubt():
                message = f"{place} {doubt}"
            else:
                fault = _fault(example, code, call, output)
                passed, message = not fault, f"{place} {fault}" if fault else ""
        bound = {name for statement in example.statements for name in bound_by(statement)}
        if ran_to_its_end:
            open_names = open_names - (bound - {"random"})
        else:
            nodes = [node for statement in example.statements for node in run_at_once(statement)]
            open_names = open_names | bound | changed_by(nodes)
        yield Outcome(example.source, example.line, passed, message, switch.has_differed)


def _names_read(example: Example) -> set[str]:
    """Return the names that an example takes from outside, with any use of `random` as "random"."""
    nodes = [node for statement in example.statements for node in ast.walk(statement)]
    targets = [node.target for node in nodes if isinstance(node, ast.comprehension | ast.For)]
    modules = {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    return {*names_in(example.statements, ast.Load)} - {*names_in(targets)} | modules & {"random"}


def _run(caller: Caller, example: Example, is_first: bool) -> tuple[Call, str]:
    """Run an example, and return its call and what it has shown."""
    try:
        call = caller.one(Calls("example", example.source, [(f"{example.source}\n", "", is_first)]))
    except Failure as failure:  # It has taken the student's process down.
        if failure.call is None:
            raise
        call = failure.call
    return call, "" if call.problem else str(caller.operate("shown", None, logged=False))


def _fault(example: Example, code: str, call: Call, output: str) -> str:
    """Say why an example does not hold, as the rest of a sentence, or return "" if it holds.

    The right answer is never given away.
    """
    want, problem = example.want.strip(), call.problem
    if example.error and problem and problem.is_a(example.error):
        return ""
    if problem and (problem.kind != "error" or is_language_error(problem)):
        return f"cannot be tried: {code} {what_happened(problem).rstrip('.')}."
    if example.error:
        return f"expects {code} to raise {example.error}. {NOT_ASKED}"
    if problem and any(name in want for name in problem.types):
        return f"expects the right error. {HOW_TO_EXPECT_AN_ERROR}"
    if not problem and example.shows(output):
        return ""
    if not want:
        if problem:
            return f"expects no error from {code}. {NOT_ASKED}"
        return f"does not say what {code} gives. Write that on the next line, below the `>>>`."
    if not problem and (slip := _slip(example, call, output)):
        return f"has the right idea. {slip}"
    verb = "show" if output and call.value is None else "be"
    return f"expects {code} to {verb} {_one_line(want)}. {NOT_ASKED}"


def _slip(example: Example, call: Call, output: str) -> str:
    """Say what to mend in an example whose answer is right, but is not typed as Python shows it."""
    want, shown = example.want.strip(), output.strip()
    if want == shown:
        return "But its answer must start in the same column as the `>>>`."
    if shown and want.startswith(f"{shown}\n"):
        return "But an empty line must come between its answer and the text below."
    if not shown and want == "None":
        return "But Python shows nothing for `None`, so leave that line out."
    spellings = [want]
    with suppress(ValueError, SyntaxError, TypeError):
        meant = ast.literal_eval(want)
        spellings += [repr(meant), str(meant)]
    if type(call.value) is str:
        spellings.append(repr(want))
    if type(call.value) is bool:
        spellings.append(want.capitalize())
    if shown in spellings:
        return f"But type its answer just as Python shows it: {_quoted(shown)}."
    return ""


def _quoted(code: str) -> str:
    return f"`{_one_line(code)}`"


def _one_line(text: str) -> str:
    return shorten(" ".join(line.strip() for line in text.split("\n")), 150)
