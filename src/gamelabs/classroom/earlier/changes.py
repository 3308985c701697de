"""What a run does to the results that are there already."""

from collections.abc import Sequence
from pathlib import Path

from gamelabs.classroom.earlier.kept import EarlierRun
from gamelabs.classroom.lateness import is_enforced
from gamelabs.classroom.names import Person
from gamelabs.classroom.roll.members import Earlier, Member
from gamelabs.classroom.tables import figure
from gamelabs.errors import UsageError


def check_update(out: Path, earlier: EarlierRun, labs: Sequence[str]) -> None:
    if not earlier.students:
        raise UsageError(f"There are no results in {out} to update. Grade the class first.")
    if labs and set(labs) != set(earlier.head.labs):
        raise UsageError(
            f"The results in {out} are of {', '.join(earlier.head.labs)}, and an update must be "
            "of the same. A lab that a resubmission lacks is kept as it is."
        )


def check_same_course(out: Path, earlier: EarlierRun, max_score: float) -> None:
    if lost := [lab for lab in earlier.head.with_late_policy if not is_enforced(lab)]:
        raise UsageError(
            f"The results in {out} were made with a late policy for {lost[0]}, and now there is "
            "none. Name the course with --course, or grade the whole class without --update."
        )
    if earlier.head.max_score != max_score:
        raise UsageError(
            f"The results in {out} are out of {figure(earlier.head.max_score)}, but the labs are "
            f"now worth {figure(max_score)}. Grade the whole class again, without --update."
        )


def pair_up(members: Sequence[Member], earlier: EarlierRun) -> list[Earlier]:
    """Gives each member their earlier result. Returns those that are nobody's, and so dropped."""
    rows = {_key(student.person): student for student in earlier.students}
    for member in members:
        if member.counted and not member.earlier:
            # Without its worksheet, a Moodle group had one row.
            folder = member.counted.submission.people[0]
            group = rows.get(_key(folder)) if member.seat and folder.platform == "Moodle" else None
            is_group = member.person.team == folder.student
            member.earlier = rows.get(_key(member.person), group if is_group else None)
    taken = {member.earlier for member in members}
    return [student for student in earlier.students if student not in taken]


def undone(members: Sequence[Member]) -> list[Member]:
    """Those whose resubmission this run replaces, though it is no update."""
    return [
        member
        for member in members
        if member.earlier and member.earlier.is_resubmission and member.counted and not member.base
        if any(member.earlier.digests.get(lab) != d for lab, d in member.counted.digests.items())
        or not member.counted.digests
    ]


def _key(person: Person) -> tuple[str, str]:
    return person.student, person.id
