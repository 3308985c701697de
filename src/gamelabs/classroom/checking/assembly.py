"""Putting together all that is known of one student, before and after the checks have run."""

from dataclasses import replace
from datetime import timezone

from gamelabs.classroom.checking.labs import remarks_on
from gamelabs.classroom.files import OUT_OF_REACH
from gamelabs.classroom.intake.finder import Findings, LabFile
from gamelabs.classroom.remarks import Remark
from gamelabs.classroom.reports.feedback_zip import address_of
from gamelabs.classroom.roll.members import Member, Work
from gamelabs.classroom.state import Graded, Student, digest
from gamelabs.classroom.times import Stamp

DRAFT = Remark("This is a draft, which was never submitted. It was graded as it stands.", True)


def handed_in(member: Member, work: Work) -> tuple[Findings, dict[str, Stamp]]:
    """The member's files, and by lab their times. In an update, some may be the earlier ones."""
    findings = work.findings.get()
    times = dict.fromkeys(findings.files, work.when)
    before = member.base.student.get() if member.base else None
    files, earlier_times = (before.files, before.times) if before else ({}, {})
    for lab, file in files.items():
        then = earlier_times.get(lab, Stamp())
        if digest(findings.files.get(lab)) == digest(file):  # It does not become late.
            times[lab] = then if then.by_canvas or then.moment(timezone.utc) else work.when
        elif why := _why_not_replaced(member, work, lab, findings.files.get(lab), then):
            findings.files[lab], times[lab] = file, then
            text = f"The earlier {file.name} still counts, as the resubmission {why}."
            findings.remarks.append(Remark(text, doubt=lab in work.digests or not work.digests))
    findings.remarks += member.remarks + [DRAFT] * work.is_draft
    return findings, times


def _why_not_replaced(
    member: Member, work: Work, lab: str, new: LabFile | None, then: Stamp
) -> str:
    if not new:
        return f"has no {lab}"
    if lab not in work.digests and (work.digests or member.person.team):
        return f"has no work on {lab}"
    old, now = then.moment(timezone.utc), work.when.moment(timezone.utc)
    if member.person.team and (work.is_draft or (old and now and now < old)):
        return "is a draft" if work.is_draft else "is older"
    return ""


def out_of_reach(findings: Findings, labs: list[str]) -> str:
    """Why there can be no score, if a lab may be in a file that the system would not open."""
    is_whole = findings.files.keys() >= {*labs}
    return next((r.text for r in findings.remarks if OUT_OF_REACH in r.text and not is_whole), "")


def newly_graded(member: Member, work: Work, graded: Graded) -> Student:
    findings, times = handed_in(member, work)
    remarks = [*findings.remarks, *(remarks_on(findings, graded.labs) if graded.labs else ())]
    return as_decided(member, Student(member.person, findings.files, times, remarks, graded))


def as_decided(member: Member, student: Student) -> Student:
    """`student`, with what this run knows of the member."""
    earlier, overrides = member.earlier, []
    for override in member.decisions.overrides:
        # A new override was written after a look at the earlier results, if there are any.
        same = [old for old in earlier.decisions.overrides if old == override] if earlier else []
        seen = earlier.digests.get(override.lab, "") if earlier else ""
        made_for = (same and same[0].made_for) or seen or digest(student.files.get(override.lab))
        overrides.append(replace(override, made_for=made_for))
    is_theirs = (
        earlier and earlier is member.base and earlier.person.student == member.person.student
    )
    return replace(
        student,
        person=member.person,
        decisions=replace(member.decisions, overrides=overrides),
        address=address_of(member, student) or (earlier.address if earlier and is_theirs else None),
    )
