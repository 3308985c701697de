"""The cause of a wrong result, or of a call that never ended, from the steps that it took."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from gamelabs.diagnose.reasons import endings, loops, vain
from gamelabs.diagnose.reasons.cause import Cause, first_cause
from gamelabs.diagnose.reasons.functions import Function, is_none
from gamelabs.diagnose.reasons.runs import Evidence
from gamelabs.source import Source
from gamelabs.suite import Call, Failure, Mistake

NO_CODE = Mistake("function has no code yet", "What should it work out, and hand back?")
UNUSED_PARAMETER = Mistake(
    "never uses a parameter", "Can the answer be right without looking at that?"
)
ONLY_EMPTY = Mistake(
    "fails only on an empty sequence", "What should the answer be when there are no items?"
)
REVERSED = Mistake(
    "right items in reverse order",
    "Which should come first? Look at what decides the order in which they are placed.",
)
ENOUGH_CASES = 2


@dataclass
class Cases:
    """Counts of an exercise's calls that had items to work on, by how they went."""

    passed: int = 0
    failed: int = 0

    def note(self, calls: Iterable[Call], failure: Failure | None) -> None:
        """Of one test. Once it has failed, only the call that it failed on is judged."""
        if failure:
            self.failed += not (failure.call and _has_empty(failure.call))
            calls = takewhile(lambda call: call is not failure.call, calls)
        if self.passed < ENOUGH_CASES:
            self.passed += sum(any(map(_is_sequence, c.args)) and not _has_empty(c) for c in calls)


def _is_sequence(value: object) -> bool:
    return type(value) in (list, tuple, str, dict, set)


def _has_empty(call: Call) -> bool:
    return any(_is_sequence(arg) and not arg for arg in call.args)


def no_code(source: Source, call: Call) -> Cause | None:
    function = Function.named(source, call.name)
    if function and not call.reading and all(map(_holds_a_place, function.node.body)):
        return Cause(NO_CODE, function.line, f"{function.name} does nothing so far.")
    return None


def _holds_a_place(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return isinstance(statement, ast.Return) and is_none(statement.value)


def cause_of(evidence: Evidence, cases: Cases) -> Cause | None:
    """The rules that leave least doubt come first."""
    if problem := evidence.call.problem:
        rule = loops.stands_still if problem.runaway else loops.same_call
        return next(rule(evidence), None)
    if evidence.due and evidence.due.kind == "error":
        return next(endings.no_error(evidence), None)
    rules = (
        *(endings.maker_calls, endings.wrong_form, endings.lost_result, vain.never_equal),
        *(loops.first_pass_only, vain.adds_parts, loops.loop_variable, vain.no_effect),
        *(endings.no_result, loops.changed_in_loop, loops.last_pass_only),
        *(_unused_parameter, _reversed),
    )
    return first_cause(rules, evidence) or next(_only_empty(evidence, cases), None)


def _unused_parameter(evidence: Evidence) -> Iterator[Cause]:
    call = evidence.call
    for function in (run.function for run in evidence.runs[:1] if run.function.name == call.name):
        for each in function.node.args.args[: len(call.args)]:
            if each.arg not in {*function.read, "self", "cls"} and not each.arg.startswith("_"):
                fact = f"{function.name} never reads `{each.arg}`."
                yield Cause(UNUSED_PARAMETER, function.line, fact)


def _reversed(evidence: Evidence) -> Iterator[Cause]:
    run, got, due = evidence.last_word, evidence.call.value, evidence.expected
    is_long = type(got) is type(due) and type(got) in (list, tuple) and len(got) > 2
    if run and run.visits and is_long and got[::-1] == due and [got] != evidence.call.args[:1]:
        yield Cause(REVERSED, run.visits[-1].line, "The result is exactly backwards.")


def _only_empty(evidence: Evidence, cases: Cases) -> Iterator[Cause]:
    run = evidence.last_word
    is_alone = cases.passed >= ENOUGH_CASES and not cases.failed and _has_empty(evidence.call)
    if run and run.visits and is_alone and evidence.due:
        line = run.visits[-1].line
        fact = f"The calls with items were right. This one has none, and ends at line {line}."
        yield Cause(ONLY_EMPTY, line, fact)
