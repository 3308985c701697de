"""Which work counts: for each lab, the newest real work among a team's submissions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import cached_property

from gamelabs.classroom.intake.finder import SAME_TIME, Findings
from gamelabs.classroom.lateness import course_zone
from gamelabs.classroom.remarks import some
from gamelabs.classroom.schema import NO_FILE, LabFile, Remark, Submission
from gamelabs.classroom.times import Stamp
from gamelabs.course.saved import has_work

DRAFT = "This is a draft, which was never submitted. It was graded as it stands."
UNDECIDED = "the first by name (nothing tells which is newer)"


@dataclass(eq=False)
class Version:
    """One text of a lab, with every submission that had it. Those that lack the lab are one too."""

    lab: str
    run: int  # In which it was first given, or was put back in place.
    copies: list[Submission] = field(default_factory=list)

    @cached_property
    def submitted(self) -> list[Submission]:
        """The copies that are no drafts, unless all are."""
        return [copy for copy in self.copies if not copy.is_draft] or self.copies

    @property
    def file(self) -> LabFile | None:
        return self.submitted[-1].files.get(self.lab)

    @cached_property
    def has_work(self) -> bool:
        return self.file is not None and has_work(self.file.text, self.lab)

    @property
    def is_draft(self) -> bool:
        return self.submitted[0].is_draft

    @property
    def first_copy(self) -> Submission:
        """The one whose time counts, so that handing in the same again makes nobody late."""
        dated = [(at, copy) for copy in self.submitted if (at := _moment(copy, self.lab))]
        return min(dated, key=lambda pair: pair[0])[1] if dated else self.submitted[0]

    @cached_property
    def last_moment(self) -> datetime | None:
        return max(filter(None, (_moment(copy, self.lab) for copy in self.submitted)), default=None)

    @property
    def owners(self) -> list[str]:
        return [*dict.fromkeys(copy.people[0].student for copy in self.copies)]


@dataclass
class CountedWork:
    versions: dict[str, Version]  # By lab, of those that have a file.
    findings: Findings


def count_work(submissions: Sequence[Submission], labs: Sequence[str]) -> CountedWork:
    counted: dict[str, Version] = {}
    remarks: list[Remark] = []
    shown: list[Submission] = []  # Those whose remarks and other files still matter.
    for lab in labs:
        versions = _versions(submissions, lab)
        real = [each for each in versions if each.has_work] or [v for v in versions if v.file]
        chosen, why = _newest([each for each in real if not each.is_draft] or real or versions)
        last, _ = _newest(versions)
        shown += [chosen.submitted[-1], *_last_of_each_student(last)]
        if chosen.file:
            counted[lab] = chosen
            remarks += [each for each in chosen.submitted[-1].remarks if each.lab == lab]
            remarks += _explain(chosen, why, real, last, labs)
    general = [remark for submission in shown for remark in submission.remarks if not remark.lab]
    unused = [name for submission in shown for name in submission.other_files]
    unused += [file.name for each in shown for lab, file in each.files.items() if lab not in labs]
    faults = [each.fault for each in shown if each.fault and len(counted) < len(labs)]
    files = {lab: version.file for lab, version in counted.items() if version.file}
    remarks = [*dict.fromkeys([*general, *remarks])]
    return CountedWork(counted, Findings(files, remarks, [*dict.fromkeys(unused)], *faults[:1]))


def newest_submission(submissions: Sequence[Submission], lab: str) -> Submission:
    """Times without a zone are taken to be in that of the lab."""
    latest_first = [Version(lab, each.run, [each]) for each in reversed(submissions)]
    return _newest(latest_first)[0].copies[0]


def _last_of_each_student(version: Version) -> list[Submission]:
    return [
        newest_submission([each for each in version.copies if each.people == people], version.lab)
        for people in dict.fromkeys(copy.people for copy in version.copies)
    ]


def _versions(submissions: Sequence[Submission], lab: str) -> list[Version]:
    versions: dict[str, Version] = {}
    last_at: dict[object, Version] = {}
    for each in submissions:
        key = each.files[lab].version if lab in each.files else NO_FILE
        version = versions.setdefault(key, Version(lab, each.run))
        if key == NO_FILE or last_at.get(each.place, version) is not version:
            version.run = each.run
        version.copies.append(each)
        last_at[each.place] = version
    return [*versions.values()]


def _newest(versions: Sequence[Version]) -> tuple[Version, str]:
    """Return the newest, and words for it. Where nothing else tells, it was given last."""
    rivals = [v for v in versions if not any(_why_newer(o, v) for o in versions if o is not v)]
    newest = max(rivals or versions, key=lambda version: version.run)
    if any(other.run == newest.run for other in rivals if other is not newest):
        return newest, UNDECIDED
    reasons = [_why_newer(newest, other) for other in versions if other is not newest]
    return newest, reasons[-1] if reasons and all(
        reasons
    ) else "the one that reached the grader last"


def _why_newer(one: Version, other: Version) -> str:
    """Return words for `one` if there is evidence that it is newer than `other`."""
    if one.last_moment and other.last_moment and one.last_moment != other.last_moment:
        return "the one handed in last" if one.last_moment > other.last_moment else ""
    ours, theirs = (max(copy.upload for copy in each.copies) for each in (one, other))
    if ours and theirs:
        return "the one uploaded last" if ours > theirs else ""
    # Release 0.2 did not keep the work that an update replaced, so it cannot be recognised.
    if any(copy.is_update and not copy.source for copy in one.copies):
        return "" if any(copy.is_update for copy in other.copies) else "the resubmission"
    is_saved_later = one.copies[0].saved > other.copies[0].saved + SAME_TIME
    return "the one saved last" if one.run == other.run and is_saved_later else ""


def _moment(submission: Submission, lab: str) -> datetime | None:
    return Stamp(submission.time, submission.zone).moment(course_zone(lab) or timezone.utc)


def _explain(
    chosen: Version, why: str, real: list[Version], last: Version, labs: Sequence[str]
) -> Iterator[Remark]:
    """Yield a remark for any work on the lab that does not count."""
    lab, others = chosen.lab, [each for each in real if each is not chosen]
    if chosen.is_draft:
        yield Remark(DRAFT, doubt=True)
    elif others and all(other.is_draft for other in others):
        why = "the one that is no draft"
    if others:
        text = f"Of {len(real)} versions of {lab}, {why} was graded."
        partners = {name for other in others for name in other.owners} - {*chosen.owners}
        if partners:
            text += f" It is from {chosen.owners[0]}, and not from {some(sorted(partners))}."
        is_surprising = any(other.run > chosen.run or other.is_draft for other in others)
        yield Remark(text, chosen.has_work and bool(partners or is_surprising or why == UNDECIDED))
    if last not in real and {*last.owners} & {*chosen.owners}:
        files = last.copies[-1].files
        is_empty = not any(has_work(files[each].text, each) for each in labs if each in files)
        text = f"The earlier {lab} still counts, as a later submission has no work on it."
        yield Remark(text, doubt=is_empty)
