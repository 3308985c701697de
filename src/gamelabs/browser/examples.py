"""Running the examples in a student's docstrings, each docstring as if typed at a new prompt."""

import ast
import doctest
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from gamelabs.browser import prompt
from gamelabs.browser.session import Session
from gamelabs.browser.terminal import SendToPage
from gamelabs.explain.syntax import describe_syntax_errors
from gamelabs.interactive import valid_part
from gamelabs.lab_spec import LabSpec
from gamelabs.program.names import bound_by
from gamelabs.program.source import Source, is_given, names_in
from gamelabs.program.syntax_errors import refusal
from gamelabs.render.feedback import ShownFeedback, shown_feedback
from gamelabs.results import Feedback, Status

SEED = 0
FLAGS = doctest.ELLIPSIS | doctest.DONT_ACCEPT_TRUE_FOR_1
NO_INPUT = "It asked for input(), and this example types nothing more."
REFUSED = "Python cannot read this example."


@dataclass
class ExampleResult:
    code: str
    wanted: str
    got: str
    is_right: bool
    error: ShownFeedback | None


@dataclass
class Docstring:
    name: str
    status: Status
    examples: list[ExampleResult]  # Ends early if a failure spoils the later ones.


def run_all(spec: LabSpec, report: SendToPage, source: str) -> dict[str, object]:
    program, results = valid_part(spec, source), []
    # A docstring that the student has deleted is taken from the stub.
    found = dict(_examples(spec, spec.stub)) | dict(_examples(spec, program.source))
    for name, examples in found.items():
        report(name)
        if program.source.untouched(name):
            results.append(Docstring(name, "not_started", []))
        else:
            tried = [*_try(Session(spec, source, SEED), examples)]
            is_right = all(each.is_right for each in tried)
            results.append(Docstring(name, "passed" if is_right else "failed", tried))
    return {
        "errors": [*map(shown_feedback, describe_syntax_errors(program.syntax_errors))],
        "docstrings": results,
        "seed": SEED,
    }


def _examples(spec: LabSpec, source: Source) -> Iterator[tuple[str, list[doctest.Example]]]:
    """Yield a name and the doctest examples for each top-level statement that is not given.

    A statement that defines no name goes by the exercise that its examples use.
    """
    for node in source.tree.body:
        examples = [example for part in ast.walk(node) for example in _examples_in(part)]
        if examples and not is_given(node):
            used = {*names_in(Source(example.source).tree for example in examples)}
            names = [*bound_by(node), *(name for name in spec.definitions if name in used)]
            yield (names or [f"{spec.name}.py"])[0], examples


def _examples_in(node: ast.AST) -> list[doctest.Example]:
    match node:
        case ast.Expr(value=ast.Constant(value=str(text))):
            with suppress(ValueError):  # What is not laid out as an example is not one.
                found = doctest.DocTestParser().get_examples(text)
                return [each for each in found if not each.options.get(doctest.SKIP)]
    return []


def _try(session: Session, examples: list[doctest.Example]) -> Iterator[ExampleResult]:
    for number, example in enumerate(examples, 1):
        code, printed = example.source.rstrip(), list[str]()
        if refusal(code):
            yield ExampleResult(
                code, example.want, "", False, shown_feedback(Feedback(message=REFUSED))
            )
            return
        outcome = session.do(prompt.action(session, code, number), printed.append, timed=True)
        got, problem = "".join(printed), outcome.problem
        if example.exc_msg is None:
            flags = FLAGS | sum(flag for flag, is_on in example.options.items() if is_on)
            is_right = not problem and doctest.OutputChecker().check_output(
                example.want, got, flags
            )
        else:  # As in the checks, an error's wording is the student's own.
            name = re.split(r"[:\s]", example.exc_msg)[0].rpartition(".")[2]
            is_right = problem is not None and problem.is_a(name)
        error = shown_feedback(Feedback(message=NO_INPUT)) if outcome.waiting else outcome.error
        yield ExampleResult(code, example.want, got, is_right, error)
        sets_up = any(map(bound_by, Source(code).tree.body))
        if problem and not is_right and (sets_up or problem.runaway):
            return
