"""The Examples button: judging a student's examples, and trying them on the student's code."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gamelabs.browser import prompt
from gamelabs.browser.check_report import SEE_ABOVE
from gamelabs.browser.grading import Heartbeat
from gamelabs.browser.session import Session
from gamelabs.browser.terminal import SendToPage
from gamelabs.explain.syntax import describe_syntax_errors
from gamelabs.interactive import valid_part
from gamelabs.lab_spec import LabSpec
from gamelabs.program.docstrings import Docstring, Example, docstrings_in
from gamelabs.program.names import bound_by
from gamelabs.render.examples import cannot_judge, summary
from gamelabs.render.feedback import ShownFeedback, shown_feedback
from gamelabs.results import Feedback, Status
from gamelabs.student_examples import judge_lab
from gamelabs.suite.student_tests.verdict import Verdict

SEED = 0
NO_INPUT = "It asked for input(), and this example types nothing more."
ONLY_PRINTED = "Printing the answer is not enough. The function must `return` it."


@dataclass
class ExampleResult:
    code: str
    wanted: str
    earlier: list[str]  # The examples that have run before it, and may have set its variables.
    is_right: bool = False
    printed: str = ""
    returned: str = ""
    error: ShownFeedback | None = None


@dataclass
class ExerciseRow:
    name: str
    status: Status  # Of the student's code.
    examples: list[ExampleResult]  # Without any that are not valid, or that a failure has spoilt.
    judgement: ShownFeedback | None = None  # Of the examples themselves.
    is_valid: bool = True


def run_all(spec: LabSpec, report: SendToPage, source: str) -> dict[str, object]:
    program, rows = valid_part(spec, source), []
    judged = judge_lab(spec, source, f"{spec.name}.py", launcher=Heartbeat(report))
    verdicts = {each.name: each for each in judged.exercises if each.wrong_versions}
    # A docstring that the student has deleted is taken from the stub.
    from_stub = docstrings_in(spec.stub, spec.definitions)
    found = from_stub | docstrings_in(program.source, spec.definitions)
    for name in dict.fromkeys([*found, *verdicts]):
        report(name)
        row, verdict = ExerciseRow(name or f"{spec.name}.py", "not_started", []), verdicts.get(name)
        if name in found and not program.source.untouched(name):
            for docstring in found[name]:
                row.examples += _try(spec, Session(spec, source, SEED), _valid(docstring, verdict))
            row.status = "passed" if all(each.is_right for each in row.examples) else "failed"
        if verdict and not judged.errors:
            line = verdict.invalid[0].line if verdict.invalid else None
            row.judgement = shown_feedback(replace(summary(verdict, spec.test_noun), line=line))
            row.is_valid = not verdict.invalid
        rows.append(row)
    return {
        "errors": [*map(shown_feedback, describe_syntax_errors(program.syntax_errors))],
        "rows": rows,
        "note": cannot_judge(judged.exercises) if verdicts else "",
        "seed": SEED,
    }


def _valid(docstring: Docstring, verdict: Verdict | None) -> Docstring:
    """Leave out the examples that are not valid, since right code would fail those."""
    invalid = {each.line for each in verdict.invalid} if verdict else set()
    return [example for example in docstring if example.line not in invalid]


def _try(spec: LabSpec, session: Session, examples: Docstring) -> Iterator[ExampleResult]:
    earlier = list[str]()
    at_the_top = [*map(shown_feedback, describe_syntax_errors(session.program.syntax_errors))]
    for example in examples:
        result = ExampleResult(example.source, example.want, [*earlier])
        if example.flaw:
            result.error = shown_feedback(Feedback(message=example.flaw, line=example.line))
            yield result
            return
        earlier.append(example.source)
        action, printed = prompt.action(session, example.source, len(earlier)), list[str]()
        outcome = session.do(action, printed.append, timed=True, echo=False)
        result.printed, result.returned = "".join(printed), outcome.returned
        result.error, problem = outcome.error, outcome.problem
        if result.error in at_the_top:
            result.error = shown_feedback(Feedback(message=SEE_ABOVE))
        if outcome.waiting:
            result.error = shown_feedback(Feedback(message=NO_INPUT))
        if example.error:
            result.is_right = problem is not None and problem.is_a(example.error)
        elif not problem:
            result.is_right = example.shows(result.printed + result.returned)
        if outcome.gave_none and not problem and example.want and _must_return(spec, example):
            result.returned = "None\n"
            if result.is_right:
                result.is_right = False
                result.error = shown_feedback(Feedback(message=ONLY_PRINTED))
        yield result
        sets_up = any(map(bound_by, example.statements))
        if problem and not result.is_right and (sets_up or problem.runaway):
            return


def _must_return(spec: LabSpec, example: Example) -> bool:
    """Whether an example is a call whose answer is to be returned, and not printed.

    The stub tells, by its annotations. Where it has none, a doctest allows either.
    """
    match example.statements:
        case [ast.Expr(value=ast.Call(func=ast.Name(id=name)))]:
            function = spec.stub.definition(name)
            returns = function.returns if isinstance(function, ast.FunctionDef) else None
            return returns is not None and ast.unparse(returns) != "None"
    return False
