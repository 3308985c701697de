"""Saying why a score differs from the last run's."""

from collections import defaultdict
from collections.abc import Sequence

from gamelabs.classroom.records import Grade
from gamelabs.classroom.schema import LastGrade, version_of
from gamelabs.results import total

CHECKS, LATENESS = "checks", "lateness"


def last_grade(grade: Grade, labs: Sequence[str]) -> LastGrade:
    """Return what the next run needs to know of this grade."""
    parts: dict[str, float] = defaultdict(float)
    if not grade.result.fault:
        parts[CHECKS] = total(lab.score for lab in grade.result.labs)
        parts[LATENESS] = -total(late.points for late in grade.late)
        for each in grade.overrides:
            parts[each.sheet] += (each.points or 0) - grade.checked_score(each)
        for each in grade.adjustments:
            parts[each.sheet] += each.points or 0
    return LastGrade(
        person=grade.person.key,
        total=grade.total,
        versions={lab: version_of(grade.files.get(lab)) for lab in labs},
        parts={name: round(points, 2) for name, points in parts.items() if round(points, 2)},
        comments=sorted(each.comment for each in [*grade.overrides, *grade.adjustments]),
        grader_key=grade.result.grader_key,
    )


def why_changed(old: LastGrade, new: LastGrade) -> str:
    """Return such words as "a different file for cards, checks +4, lateness -2"."""
    causes = []
    if old.versions.keys() != new.versions.keys():
        causes.append("a different set of labs is graded")
    elif changed := [lab for lab in new.versions if old.versions[lab] != new.versions[lab]]:
        causes.append(f"a different file for {' and '.join(changed)}")
    elif old.grader_key != new.grader_key and old.parts.get(CHECKS) != new.parts.get(CHECKS):
        causes.append("checked again")
    for name in {**old.parts, **new.parts}:
        if points := round(new.parts.get(name, 0) - old.parts.get(name, 0), 2):
            causes.append(f"{name} {points:+g}")
    return ", ".join(causes) or ("marks are missing" if new.total is None else "now marked")
