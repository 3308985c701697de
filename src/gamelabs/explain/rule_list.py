"""`RULES`, the one list of rules that name a mistake, and `diagnose`, which goes through it.

A rule is a generator that yields a `Diagnosis` if it sees its mistake, and nothing otherwise.
Only the first thing that it yields is used. It takes the `Evidence` of a failure, or a part:

- `at_error(rule)` gives it the `RaiseSite`, if the student's own code raised;
- `on_result(rule)` and `on_runaway(rule)` give it the `TracedCall`.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from gamelabs.explain.diagnosis import LONGEST_FACT, Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.function_runs import TracedCall
from gamelabs.explain.evidence.raise_site import RaiseSite
from gamelabs.explain.rules import (
    bad_values,
    calls,
    cases,
    definitions,
    endings,
    errors,
    general,
    loops,
    missing,
    misuse,
    no_effect,
    parameters,
    results,
    state,
    unset,
)
from gamelabs.remote.values import ADDRESS
from gamelabs.text import shorten

Rule = Callable[[Evidence], Iterator[Diagnosis]]


def diagnose(evidence: Evidence) -> Diagnosis:
    """Return the first diagnosis that names a mistake, with the messages of any before it."""
    messages, found = [], Diagnosis(None)
    for rule in RULES:
        if each := next(rule(evidence), None):
            if each.stands_alone:
                return each
            messages.append(each.message)
            if each.mistake:
                found = each
                break
    message = "\n".join(filter(None, messages))
    return replace(found, line=found.line or evidence.line, message=message)


def with_fact_in_message(rule: Rule) -> Rule:
    """Have a rule's fact join the message, and let a mistake that the suite names stand."""

    def applied(evidence: Evidence) -> Iterator[Diagnosis]:
        problem = evidence.failure.problem
        gives_way = evidence.named_by_suite and not (problem and problem.refusal)
        for found in rule(evidence):
            message = shorten(ADDRESS.sub("", found.fact), LONGEST_FACT)
            yield Diagnosis(None if gives_way else found.mistake, found.line, message=message)

    return applied


def at_error(rule: Callable[[RaiseSite], Iterator[Diagnosis]]) -> Rule:
    def applied(evidence: Evidence) -> Iterator[Diagnosis]:
        if site := evidence.raise_site:
            # Where some error is wanted, a failed look-up is no slip. Only its kind is wrong.
            is_meant = errors.is_other_error(site) and site.problem.is_a("LookupError")
            for found in rule(site):
                yield replace(found, mistake=None) if is_meant else found

    return with_fact_in_message(applied)


def on_result(
    rule: Callable[[TracedCall], Iterator[Diagnosis]], *, error_expected: bool = False
) -> Rule:
    def applied(evidence: Evidence) -> Iterator[Diagnosis]:
        expected = evidence.failure.expected
        should_raise = bool(expected and expected.kind == "error")
        fits = evidence.has_wrong_result and should_raise == error_expected
        if fits and (traced := evidence.traced_call):
            yield from rule(traced)

    return applied


def on_runaway(
    rule: Callable[[TracedCall], Iterator[Diagnosis]], *, too_deep: bool = False
) -> Rule:
    def applied(evidence: Evidence) -> Iterator[Diagnosis]:
        problem = evidence.failure.problem
        fits = problem and (problem.is_a("RecursionError") if too_deep else problem.runaway)
        if fits and (traced := evidence.traced_call):
            yield from rule(traced)

    return applied


def named_by_suite(evidence: Evidence) -> Iterator[Diagnosis]:
    if evidence.named_by_suite:
        yield Diagnosis(evidence.named_by_suite)


# The rules that leave least doubt come first.
RULES: tuple[Rule, ...] = (
    # Something that the exercise needs is not there.
    definitions.not_defined,
    missing.lacking_name,
    missing.unfinished_part,
    # The student's code raised.
    with_fact_in_message(errors.bad_argument),
    at_error(unset.unknown_name),
    at_error(unset.unset_variable),
    at_error(misuse.none_used),
    at_error(calls.function_used),
    at_error(calls.function_passed),
    at_error(calls.not_callable),
    at_error(calls.wrong_arguments),
    at_error(misuse.mixed_types),
    at_error(misuse.no_items),
    at_error(misuse.no_whole_number),
    at_error(misuse.unchangeable),
    at_error(misuse.unhashable),
    at_error(misuse.no_attribute),
    at_error(misuse.unpacking),
    at_error(bad_values.bad_index),
    at_error(bad_values.nothing_to_take),
    at_error(bad_values.missing_key),
    at_error(bad_values.missing_item),
    at_error(bad_values.not_a_number),
    at_error(bad_values.zero_divisor),
    at_error(bad_values.changed_size),
    at_error(errors.misspelt_module),
    with_fact_in_message(errors.other_error),
    # The text of the function, the suite's own diagnoses, and the outcome of the call.
    parameters.thrown_away,
    named_by_suite,
    errors.refused_arguments,
    general.from_outcome,
    results.no_code,
    # These make the call again. That is done for an exercise's first failure only.
    state.depends_on_earlier_call,
    on_runaway(loops.stands_still),
    on_runaway(loops.same_call, too_deep=True),
    on_result(endings.no_error, error_expected=True),
    on_result(endings.maker_calls),
    on_result(endings.wrong_form),
    on_result(endings.lost_result),
    on_result(no_effect.never_equal),
    on_result(loops.first_pass_only),
    on_result(endings.no_result),
    on_result(no_effect.adds_parts),
    on_result(loops.loop_variable),
    on_result(no_effect.no_effect),
    on_result(loops.changed_in_loop),
    on_result(loops.last_pass_only),
    on_result(no_effect.never_among),
    on_result(results.unused_parameter),
    on_result(results.backwards),
    on_result(results.by_whole_items),
    on_result(no_effect.idle_branch),
    cases.only_one_case,
    general.last_resort,
)
