"""Saying why a score differs from the last run's."""

from collections import defaultdict

from gamelabs.classroom.records import Grade
from gamelabs.classroom.schema import LastGrade
from gamelabs.records import total

CHECKS, LATENESS = "checks", "lateness"


def last_grade(grade: Grade) -> LastGrade:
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
        versions={lab: file.version for lab, file in sorted(grade.files.items())},
        parts={name: round(points, 2) for name, points in parts.items() if round(points, 2)},
        comments=sorted(each.comment for each in [*grade.overrides, *grade.adjustments]),
        grader_key=grade.result.grader_key,
    )


def why_changed(old: LastGrade, new: LastGrade) -> str:
    """Return such words as "other work on cards, checks +4, lateness -2"."""
    labs = sorted({*old.versions, *new.versions})
    causes = []
    if changed := [lab for lab in labs if old.versions.get(lab) != new.versions.get(lab)]:
        causes.append(f"other work on {' and '.join(changed)}")
    elif old.grader_key != new.grader_key and old.parts.get(CHECKS) != new.parts.get(CHECKS):
        causes.append("checked again")
    for name in {**old.parts, **new.parts}:
        if points := round(new.parts.get(name, 0) - old.parts.get(name, 0), 2):
            causes.append(f"{name} {points:+g}")
    return ", ".join(causes) or ("marks are missing" if new.total is None else "now marked")
