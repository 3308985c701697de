"""Rules that follow a wrong value back, from the line that returned or printed it."""

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.evaluate import UNKNOWN, as_literal, kind_of
from gamelabs.explain.evidence.function_runs import StatementRun, TracedCall
from gamelabs.explain.evidence.functions import around, called_name, head, parts, read_by, set_by
from gamelabs.explain.phrases import code, noun
from gamelabs.explain.rules.output import NUMBER, first_difference
from gamelabs.remote.values import show
from gamelabs.results import Mistake

# Where a fact says it all, there is no further hint.
KEEPS_START = Mistake("keeps its starting value", "")
WRONG_ITEM = Mistake("adds a wrong item", "")
STOPS_SHORT = Mistake("result stops short", "")
OTHER_TYPE = Mistake("wrong kind of value", "")
REPLACED = Mistake("replaces the right answer", "Should it have been replaced?")
ROUNDING = Mistake("rounds wrongly", "How should this value be rounded?")
ORDER = Mistake("right items in the wrong order", "Which item should come first?")
REORDERS = {"sort", "sorted", "reverse", "reversed", "set"}
MOST_SOURCES = 3
MOST_DIGITS = 100


@dataclass
class WrongValue:
    """What a failed call returned or printed, and the visit that did so."""

    visit: StatementRun
    kind: str  # The name of its type.
    got: Any  # This and `due` are small plain values, or else `UNKNOWN`.
    due: Any

    @cached_property
    def sources(self) -> list[tuple[str, StatementRun]]:
        """The nearest variables that went into it, each with the visit that had set it."""
        found, waiting = list[tuple[str, StatementRun]](), [self.visit]
        while waiting and len(found) < MOST_SOURCES:
            visit = waiting.pop(0)
            for name in read_by(visit.statement):
                if (origin := visit.origin(name)) and (name, origin) not in found:
                    found.append((name, origin))
                    waiting.append(origin)
        return found[:MOST_SOURCES]

    @cached_property
    def maker(self) -> StatementRun:
        """The visit that worked the value out, before any that only handed it on."""
        visit = self.visit
        while len(names := read_by(visit.statement)) == 1 or visit is self.visit:
            held = [name for name in names if str(visit.value(ast.Name(name))) == str(self.got)]
            origin = visit.origin(held[0]) if held else None
            if origin is None or origin.got_input or isinstance(origin.statement, ast.For):
                break
            visit = origin
        return visit


def wrong_value(traced: TracedCall) -> WrongValue | None:
    difference, run = first_difference(traced), traced.deciding_run
    if difference and difference.visit and difference.due:
        return WrongValue(difference.visit, "", _value(difference.got), _value(difference.due))
    if run and run.returned_by:
        got, due = as_literal(run.result), traced.expected_value
        return WrongValue(run.of(run.returned_by)[-1], kind_of(run.result), got, due)
    return None


def _value(token: str) -> Any:
    """Return the number that a token of the output spells, or else its text."""
    if not NUMBER.fullmatch(token) or len(token) > MOST_DIGITS:
        return token
    return float(token) if "." in token else int(token)


def other_type(wrong: WrongValue) -> Iterator[Diagnosis]:
    """Detect a result of another kind than is due, such as a set for True."""
    kinds = [wrong.kind, kind_of(wrong.due)]
    got, due = map(noun, kinds)
    may_do = {*kinds} <= {"list", "tuple", "deque"} and [wrong.got, wrong.due].count(UNKNOWN)
    if got != due and {"", "NoneType"}.isdisjoint(kinds) and not may_do:
        said = f"{facts.of_statement(wrong.visit)} The result is {got}, but should be {due}."
        yield Diagnosis(OTHER_TYPE, wrong.visit.line, said)


def keeps_start(wrong: WrongValue) -> Iterator[Diagnosis]:
    """Detect a variable whose updates never ran."""
    for name, origin in wrong.sources:
        run, value = origin.run, origin.value_after(name)
        setters = [each for each in run.function.statements if name in set_by(each)]
        is_start = setters[:1] == [origin.statement] and setters[0] in run.function.node.body
        if value is UNKNOWN or not is_start or origin.got_input:
            continue
        still = f"`{name}` still has the {show(value)} from line {origin.line}"
        if len(setters) == 1 and origin is wrong.maker and not read_by(origin.statement):
            yield Diagnosis(KEEPS_START, origin.line, f"{still}, and no other line changes it.")
        guards = {run.guard_of(each) for each in setters[1:]}
        if len(guards) == 1 and (guard := guards.pop()):
            fact = f"{still}, because {code(setters[1])} never ran. {facts.of_guard(guard)}"
            # A test that fails once is most often right to, and is left to `deciding_test`.
            is_loop = not isinstance(guard.statement, ast.If) and origin is wrong.maker
            if is_loop or len(run.of(guard.statement)) > 1:
                yield Diagnosis(KEEPS_START, guard.line, fact)


def replaced(wrong: WrongValue) -> Iterator[Diagnosis]:
    """Detect a variable that had the right answer, until an assignment replaced it unread."""
    visit, run = wrong.maker, wrong.maker.run
    name = min(set_by(visit.statement), default="")
    while wrong.due is not UNKNOWN and (earlier := visit.origin(name)):
        between = run.visits[run.visits.index(earlier) + 1 : run.visits.index(visit) + 1]
        is_read = any(name in read_by(each.statement) for each in between)
        if is_read or earlier.statement in run.function.node.body:
            return
        if repr(earlier.value_after(name)) == repr(wrong.due):
            had = f"Line {earlier.line} made `{name}` {show(wrong.due)}, which is right"
            now = show(visit.value_after(name))
            yield Diagnosis(REPLACED, visit.line, f"{had}. Later, line {visit.line} made it {now}.")
        visit = earlier


def rounding(wrong: WrongValue) -> Iterator[Diagnosis]:
    """Detect a number that would be right if it were rounded."""
    got, due = wrong.got, wrong.due
    if type(got) is float and type(due) in (int, float) and math.isfinite(got) and got != due:
        rounded = [math.floor(got), math.ceil(got), *(round(got, digits) for digits in range(5))]
        if due in rounded and not wrong.maker.run.function.loops_around(wrong.maker.line):
            said = f"{facts.of_statement(wrong.maker)} The answer is {show(due)}."
            yield Diagnosis(ROUNDING, wrong.maker.line, said)


def other_order(wrong: WrongValue) -> Iterator[Diagnosis]:
    """Detect the right items in another order."""
    got, due = wrong.got, wrong.due
    is_alike = wrong.kind in ("list", "tuple", "str") and type(got) is type(due) and got != due
    if is_alike and sorted(map(repr, got)) == sorted(map(repr, due)):
        how = "in reverse order" if got[::-1] == due else "in another order"
        names = {name for name, _ in wrong.sources}
        setters = [each for each in wrong.maker.run.visits if names & set_by(each.statement)]
        sorters = [each for each in setters if REORDERS & _called(each)]
        visit = sorters[-1] if sorters else wrong.maker
        why = " A set keeps no order." if "set" in _called(visit) else ""
        fact = f"The result has the right items, {how}. {facts.of_history(visit)}{why}"
        yield Diagnosis(ORDER, visit.line, fact)


def _called(visit: StatementRun) -> set[str]:
    return {called_name(node) for node in parts(head(visit.statement))}


def first_wrong_item(wrong: WrongValue) -> Iterator[Diagnosis]:
    """Find the step at which a list or a string that is built up first goes wrong."""
    last, due = wrong.maker, wrong.due
    name = min(set_by(last.statement), default="")
    steps = [visit for visit in last.run.visits if name in visit.changed]
    is_collection = wrong.kind in ("list", "tuple", "str") and type(wrong.got) is type(due)
    starts_empty = len(steps) > 1 and not steps[0].value_after(name)
    if not (is_collection and starts_empty and last.value_after(name) == wrong.got != due):
        return
    if not all(_may_become(visit.value_after(name), wrong.got, wrong.got) for visit in steps[1:]):
        return  # It was not only added to.
    for visit in steps[1:]:
        if not _may_become(visit.value_after(name), wrong.got, due):
            said = f"{facts.of_statement(visit)} That already differs from {show(due)}."
            yield Diagnosis(WRONG_ITEM, visit.line, f"{_lead_up(visit, name)} {said}")
    fact = f"`{name}` is right as far as it goes, but nothing is added after line {last.line}."
    yield Diagnosis(STOPS_SHORT, last.line, f"{facts.of_history(last)} {fact}")


def _lead_up(visit: StatementRun, collection: str) -> str:
    """Return a sentence on the `if` that let an item in, or else on where the item came from."""
    if isinstance(around(visit.run.function.node, visit.line)[-2:][0], ast.If):
        return facts.of_control(visit)
    origins = (visit.origin(name) for name in read_by(visit.statement) if name != collection)
    return next((facts.of_statement(origin) for origin in origins if origin), "")


def _may_become(value: Any, got: Any, due: Any) -> bool:
    """Whether a collection is still on its way to `due`. `got` is what it became in the end."""
    if type(value) is not type(due):
        return False
    if value == got[: len(value)]:
        return bool(value == due[: len(value)])
    return bool(value == due[-len(value) :])  # It is built from its end.


def derivation(wrong: WrongValue) -> Iterator[Diagnosis]:
    """Say how the value was made. That names no mistake, but shows where to look."""
    maker = wrong.maker
    origins = (origin for _, origin in wrong.sources if origin.line != maker.line)
    computed = [each for each in origins if facts.operands(each, each.statement)]
    tests = [each for each in maker.run.reached if isinstance(each.statement, ast.If)]
    before = facts.of_history(computed[0]) if computed else facts.of_control(maker)
    before = before or (facts.of_guard(tests[-1]) if tests else "")
    said = facts.of_history(maker)
    yield Diagnosis(None, maker.line, said if before in said else f"{before} {said}")
