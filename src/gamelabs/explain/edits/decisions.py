"""Finds the test that decided a wrong result, by making it go the other way for its values."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.edits.edit import Changes
from gamelabs.explain.edits.trials import Trials
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.evaluate import UNKNOWN
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.function_runs import StatementRun
from gamelabs.explain.rules.flow import wrong_value
from gamelabs.program.source import names_in
from gamelabs.results import Mistake

WRONG_WAY = Mistake("condition goes the wrong way", "Is the condition wrong, or one of its values?")
MOST_SWITCHES = 12  # For one failure.


@dataclass
class Switch:
    line: int
    fact: str
    changes: Changes  # They make the test go the other way, for these values only.


def deciding_test(
    failures: Sequence[Evidence], most_steps: int, trials: Trials
) -> tuple[Evidence, Diagnosis] | None:
    """Return the first failure, with the test that mends it when it is switched."""

    def mending(evidence: Evidence, line: int | None) -> Iterator[Switch]:
        visits = evidence.traced_call.visits if evidence.traced_call else []
        switches = _switches([each for each in visits if line in (None, each.line)])
        for switch in islice(switches, MOST_SWITCHES):
            if trials.budget.spent < most_steps and trials.mends(switch.changes, evidence.failure):
                yield switch

    first, *others = failures
    for found in mending(first, None) if trials.run_unedited(first.failure) else ():
        # A count is easily mended by chance, and so needs more proof than a choice of answers.
        if _is_a_choice(first) or (
            len([*islice(mending(first, found.line), 2)]) == 1
            and all(any(mending(each, found.line)) for each in others[:1])
            and trials.breaks_nothing(found.changes)
        ):
            return first, Diagnosis(WRONG_WAY, found.line, found.fact)
    return None


def _is_a_choice(evidence: Evidence) -> bool:
    """Whether the wrong value is one of a few, such as True or "B", and is not worked out."""
    wrong = wrong_value(evidence.traced_call) if evidence.traced_call else None
    match wrong.maker.statement if wrong else None:
        case ast.Return(ast.Constant() | ast.BoolOp() | ast.Compare()):
            return True
        case ast.Assign(value=ast.Constant(str() | bool())):
            return True
    return False


def _switches(visits: Sequence[StatementRun]) -> Iterator[Switch]:
    """Yield a switch for each decision, the last one first."""
    seen = set[tuple[int, str]]()
    for visit in reversed(visits):
        match visit.statement:
            case ast.If(whole) if visit.outcome is not None:
                test, outcome = facts.deciding_part(visit, whole, visit.outcome)
            case ast.Return(ast.BoolOp() | ast.Compare() as whole) if _says_more(visit, whole):
                test, outcome = facts.deciding_part(visit, whole, bool(visit.value(whole)))
            case _:
                continue
        values = facts.operands(visit, test) or facts.operands(visit, ast.Expr(test))
        case = " and ".join(f"{ast.unparse(each)} == {visit.value(each)!r}" for each in values)
        text = f"({case}) != bool({ast.unparse(test)})"
        if values and (visit.line, text) not in seen:
            seen.add((visit.line, text))
            said = f"On line {visit.line}, {facts.of_test(visit, test, outcome)}."
            fact = f"{said} If it had been {not outcome} there, the result would be right."
            yield Switch(visit.line, fact, {test: ast.parse(text, mode="eval").body})


def _says_more(visit: StatementRun, test: ast.expr) -> bool:
    """Whether the values in a returned condition say more than the `return` line itself."""
    has_origins = any(map(visit.origin, names_in([test])))
    return visit.value(test) is not UNKNOWN and (has_origins or isinstance(test, ast.BoolOp))
