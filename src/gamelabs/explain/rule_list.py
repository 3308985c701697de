"""The lists of rules that name a mistake, and `diagnose`, which goes through one.

A rule is a generator that yields a `Diagnosis` if it sees its mistake, and nothing otherwise.
Only the first thing that it yields is used. It takes the `Evidence` of a failure, or a part:

- `at_error(rule)` gives it the `RaiseSite`, if the student's own code raised;
- `on_result(rule)` and `on_stop(rule)` give it the `TracedCall`;
- `on_value(rule)` gives it the `WrongValue` that was returned or printed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.function_runs import TracedCall
from gamelabs.explain.evidence.raise_site import RaiseSite
from gamelabs.explain.rules import (
    bad_values,
    definitions,
    endings,
    endless,
    flow,
    general,
    loops,
    missing,
    misuse,
    no_effect,
    output,
    unset,
)

Rule = Callable[[Evidence], Iterator[Diagnosis]]
TraceRule = Callable[[TracedCall], Iterator[Diagnosis]]


def diagnose(evidence: Evidence) -> Diagnosis:
    """Return the first diagnosis that names a mistake, with the messages of any before it."""
    messages, found = [], Diagnosis(None)
    for rule in FIRST_RULES:
        if each := next(rule(evidence), None):
            if each.stands_alone:
                return each
            messages.append(each.message)
            if each.mistake:
                found = each
                break
    message = "\n".join(filter(None, messages))
    return replace(found, message=message)


def first_found(
    rules: Sequence[Rule], failures: Sequence[Evidence]
) -> tuple[Evidence, Diagnosis] | None:
    """Return the first thing that a rule sees in any of these failures, the better rules first."""
    found = ((each, seen) for rule in rules for each in failures for seen in rule(each))
    return next(found, None)


def about_error(rule: Rule) -> Rule:
    """Let a mistake that the suite names stand, and keep only the rule's message."""

    def applied(evidence: Evidence) -> Iterator[Diagnosis]:
        problem = evidence.failure.problem
        gives_way = evidence.named_by_suite and not (problem and problem.refusal)
        for found in rule(evidence):
            yield Diagnosis(None, message=found.message or found.fact) if gives_way else found

    return applied


def at_error(*rules: Callable[[RaiseSite], Iterator[Diagnosis]]) -> Rule:
    def applied(evidence: Evidence) -> Iterator[Diagnosis]:
        for site in filter(None, [evidence.raise_site]):
            for found in (found for rule in rules for found in rule(site)):
                # Where some error is wanted, a failed look-up is no slip. Only its kind is wrong.
                yield replace(found, mistake=None) if general.is_other_error(site) else found

    return about_error(applied)


def on_result(rule: TraceRule) -> Rule:
    def applied(evidence: Evidence) -> Iterator[Diagnosis]:
        if evidence.has_wrong_result and (traced := evidence.traced_call):
            yield from rule(traced)

    return applied


def on_value(rule: Callable[[flow.WrongValue], Iterator[Diagnosis]]) -> Rule:
    def applied(traced: TracedCall) -> Iterator[Diagnosis]:
        if wrong := flow.wrong_value(traced):
            yield from rule(wrong)

    return on_result(applied)


def on_stop(rule: TraceRule, *kinds: str) -> Rule:
    """Apply a rule to a call that was stopped in one of these ways, or raised one of these."""

    def applied(evidence: Evidence) -> Iterator[Diagnosis]:
        problem = evidence.failure.problem
        fits = problem and any(problem.kind == kind or problem.is_a(kind) for kind in kinds)
        if fits and (traced := evidence.traced_call):
            yield from rule(traced)

    return applied


def named_by_suite(evidence: Evidence) -> Iterator[Diagnosis]:
    if evidence.named_by_suite:
        yield Diagnosis(evidence.named_by_suite)


# These come before the edit search. The rules that leave least doubt come first.
FIRST_RULES: tuple[Rule, ...] = (
    # Something that the exercise needs is not there.
    definitions.not_defined,
    missing.lacking_name,
    missing.unfinished_part,
    # The student's code raised.
    about_error(misuse.bad_argument),
    at_error(
        unset.unknown_name,
        unset.unset_variable,
        misuse.wrong_arguments,
        misuse.wrong_type,
        bad_values.bad_index,
        bad_values.nothing_to_take,
        bad_values.not_found,
        bad_values.not_a_number,
        bad_values.zero_divisor,
    ),
    about_error(general.other_error),
    # The text of the function, the suite's own diagnoses, and the outcome of the call.
    no_effect.lost_parameter,
    no_effect.forgotten_f,
    no_effect.bare_value_in_or,
    general.returns_other,
    named_by_suite,
    general.refused_arguments,
    general.from_outcome,
    no_effect.no_code,
    # These make the call again.
    on_stop(endless.endless_loop, "time", "output", "memory"),
    on_stop(endless.endless_recursion, "RecursionError"),
    on_result(endings.no_error),
    on_result(endings.commas),
    on_result(loops.first_pass_only),
    on_result(no_effect.never_equal),
    on_result(no_effect.dropped_value),
    on_result(endings.no_result),
    on_result(loops.changed_in_loop),
    on_result(output.wrong_form),
    general.last_resort,
)

# Where no rule above has named a mistake, and no edit has mended it, these follow the value back.
LATER_RULES: tuple[Rule, ...] = (
    on_result(no_effect.never_used),
    on_value(flow.other_type),
    on_value(flow.replaced),
    on_result(loops.variable_after_loop),
    on_value(flow.keeps_start),
    on_value(flow.rounding),
    on_value(flow.other_order),
    on_result(output.wrong_lines),
)

# These show where a value went wrong, but not why. They come after the search for a deciding test.
LAST_RULES: tuple[Rule, ...] = (on_value(flow.first_wrong_item), on_value(flow.derivation))
