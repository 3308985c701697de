"""Finds the cause of a failed exercise, and the failure that shows it best."""

from collections.abc import Sequence
from dataclasses import replace

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.edits.search import EditSearch, FoundEdit
from gamelabs.explain.edits.wording import with_edit
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.rule_list import LAST_RULES, LATER_RULES, diagnose, first_found
from gamelabs.explain.rules import output

MOST_TRACED = 4  # The failures of one exercise whose calls may be made again.
FEWEST_ITEMS: dict[type, int] = {str: 1, list: 2, tuple: 2, dict: 2}  # In a telling argument.

Diagnoses = dict[Evidence, Diagnosis]


def find_causes(failures: Sequence[Evidence], search: EditSearch | None) -> Diagnoses:
    """Return a diagnosis of each failure, the most telling one first."""
    diagnoses, traced = Diagnoses(), list[Evidence]()
    for each in failures:
        is_open = not any(_has_cause(diagnoses[earlier]) for earlier in traced)
        # A suite's diagnosis of a later check may take for granted that the earlier ones pass.
        may_lead = not (traced and each.named_by_suite)
        if search and is_open and may_lead and len(traced) < MOST_TRACED:
            each.may_rerun = True
            traced.append(each)
        diagnoses[each] = diagnose(each)
    if not (search and traced):
        return diagnoses
    if _has_cause(diagnoses[traced[-1]]):
        better = _refined(traced[-1], diagnoses, search)
    else:
        better = _followed_back(sorted(traced, key=_shows_little), diagnoses, search)
    return better | {each: diagnoses[each] for each in failures if each not in better}


def _has_cause(diagnosis: Diagnosis) -> bool:
    mistake = diagnosis.mistake
    return mistake is not None and (mistake.name not in mistakes.BROAD or bool(diagnosis.fact))


def _shows_little(evidence: Evidence) -> bool:
    """Whether a failed call has too few items in an argument, or too many steps to follow."""
    traced = evidence.traced_call
    if traced is None or traced.is_cut:
        return True
    sized = [arg for arg in traced.call.args if type(arg) in FEWEST_ITEMS]
    return any(len(arg) < FEWEST_ITEMS[type(arg)] for arg in sized)


def _refined(telling: Evidence, diagnoses: Diagnoses, search: EditSearch) -> Diagnoses:
    """Improve on a cause that a rule has named: give it a line, or advice that has been tried."""
    known = diagnoses[telling]
    if known.line is None:
        return {telling: _with_line(known, telling, search.find_line(telling))}
    found = search.find(telling, known.line) if known.is_symptom else None
    if found and (found.mends_all or found.edit.meant):
        return _with_edit(telling, diagnoses, found)
    return {telling: known}


def _followed_back(traced: list[Evidence], diagnoses: Diagnoses, search: EditSearch) -> Diagnoses:
    """Look for a cause where no rule has named one, by the surest means first."""
    telling = traced[0]
    found = search.find(telling, telling.line)
    seen = None
    if not found or found.rival:
        # A loop that never ran is no mistake where there was nothing to loop over.
        rich = [each for each in traced if not _shows_little(each)] or traced
        seen = first_found(LATER_RULES, rich) or search.deciding_test(traced)
    if found and not seen:
        return _with_edit(telling, diagnoses, found)
    telling, diagnosis = seen or first_found(LAST_RULES, traced) or (telling, diagnoses[telling])
    return {telling: replace(diagnosis, message=diagnoses[telling].message)}


def _with_edit(telling: Evidence, diagnoses: Diagnoses, found: FoundEdit) -> Diagnoses:
    """Give the edit's hint to each failure that it mends."""
    mended = [telling, *diagnoses] if found.mends_all else [telling]
    return {each: with_edit(diagnoses[each], found, each) for each in mended}


def _with_line(diagnosis: Diagnosis, evidence: Evidence, found: FoundEdit | None) -> Diagnosis:
    if found and found.edit.slip is mistakes.IS_FOR_EQUALS:  # The suite sees only its symptom.
        return with_edit(Diagnosis(None), found, evidence)
    if found and found.rival:
        first, second = sorted([found.edit.line, found.rival.line])
        return replace(diagnosis, line=first, fact=f"Look at lines {first} and {second}.")
    if found and found.edit.line != evidence.line:
        return replace(diagnosis, line=found.edit.line, fact=f"Look at line {found.edit.line}.")
    traced = evidence.traced_call if evidence.call and evidence.call.operation == "run" else None
    place = next(output.place_of_failure(traced), None) if traced else None
    return replace(diagnosis, line=place.line, fact=place.fact) if place else diagnosis
