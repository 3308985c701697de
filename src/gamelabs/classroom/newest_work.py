"""Which work counts: for each lab, the newest real work among a team's submissions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import cached_property

from gamelabs.classroom.intake.finder import SAME_TIME, FoundFiles
from gamelabs.classroom.lateness import course_zone, is_enforced
from gamelabs.classroom.records import RunSettings
from gamelabs.classroom.roster.students import Student
from gamelabs.classroom.schema import NO_FILE, LabFile, Remark, Submission, version_of
from gamelabs.classroom.times import earliest_moment
from gamelabs.course.course import Course
from gamelabs.text import some

DRAFT = "This is a draft, which was never submitted. It was graded as it stands."
GIVEN_LAST = "the one that reached the grader last"
UNDECIDED = "the first by name (nothing tells which is newer)"


@dataclass(eq=False)
class LabVersion:
    """One text of a lab, with every submission that had it.

    The submissions with no file for the lab form one more version.
    """

    course: Course
    lab: str
    run: int  # The run in which it was first given, or was put back in place.
    copies: list[Submission] = field(default_factory=list)
    # The copies whose time was an earlier version's: edited by hand, or given with an old sheet.
    borrowing: list[Submission] = field(default_factory=list)

    @cached_property
    def best_copies(self) -> list[Submission]:
        """Return the submitted copies, or else the drafts, or else all of them."""
        submitted = [copy for copy in self.copies if copy.is_draft is False]
        return submitted or [copy for copy in self.copies if copy.is_draft] or self.copies

    @property
    def file(self) -> LabFile | None:
        return self.best_copies[-1].files.get(self.lab)

    @cached_property
    def has_work(self) -> bool:
        return holds_work(self.course, self.best_copies[-1], self.lab)

    @property
    def is_draft(self) -> bool:
        return bool(self.best_copies[0].is_draft)

    @cached_property
    def by_moment(self) -> dict[datetime, Submission]:
        zone, copies = course_zone(self.course.settings, self.lab) or timezone.utc, self.best_copies
        own = [copy for copy in copies if copy.time and copy not in self.borrowing] or copies
        return {at: copy for copy in own if (at := earliest_moment(copy.time, copy.zone, zone))}

    @property
    def first_copy(self) -> Submission:
        """Return the earliest copy, so that handing in the same work again makes nobody late."""
        return self.by_moment[min(self.by_moment)] if self.by_moment else self.best_copies[0]

    @property
    def runs(self) -> set[int]:
        return {copy.runs[0] for copy in self.copies}

    @property
    def saved(self) -> float:
        return self.file.saved if self.file else 0


@dataclass
class ChosenWork:
    versions: dict[str, LabVersion]  # By lab, of those that have a file.
    findings: FoundFiles


def holds_work(course: Course, submission: Submission, lab: str) -> bool:
    """Whether a submission has more for the lab than the stub and the course's own modules."""
    if not (file := submission.files.get(lab)):
        return False
    return course.has_own_modules(lab, file.modules) or course.has_work(lab, file.text)


def choose_work(student: Student, run: RunSettings) -> ChosenWork:
    course, labs = run.course, run.labs
    submissions = student.submissions
    counted: dict[str, LabVersion] = {}
    remarks: list[Remark] = []
    shown: list[Submission] = []  # Those whose remarks and other files still matter.
    for lab in labs:
        versions = _versions(course, submissions, lab)
        real = [each for each in versions if each.has_work] or [v for v in versions if v.file]
        chosen, why = _newest([each for each in real if not each.is_draft] or real or versions)
        last, _ = _newest(versions)
        shown += [chosen.best_copies[-1], *_last_of_each_student(last)]
        if chosen.file:
            counted[lab] = chosen
            remarks += [each for each in chosen.best_copies[-1].remarks if each.lab == lab]
            remarks += _on_the_choice(student, chosen, why, real)
            remarks += _on_the_time(chosen)
        if chosen.file and last not in real and _owners(student, last) & _owners(student, chosen):
            text = f"The earlier {lab} still counts, as a later submission has no work on it."
            is_empty = not any(holds_work(course, last.copies[-1], each) for each in labs)
            remarks.append(Remark(text, doubt=is_empty))
    general = [remark for submission in shown for remark in submission.remarks if not remark.lab]
    unused = [name for submission in shown for name in submission.other_files]
    unused += [file.name for each in shown for lab, file in each.files.items() if lab not in labs]
    faults = [each.fault for each in shown if each.fault and len(counted) < len(labs)]
    files = {lab: version.file for lab, version in counted.items() if version.file}
    remarks = [*dict.fromkeys([*general, *remarks])]
    return ChosenWork(counted, FoundFiles(files, remarks, [*dict.fromkeys(unused)], *faults[:1]))


def newest_submission(course: Course, submissions: Sequence[Submission], lab: str) -> Submission:
    latest_first = [LabVersion(course, lab, each.runs[0], [each]) for each in reversed(submissions)]
    return _newest(latest_first)[0].copies[0]


def _last_of_each_student(version: LabVersion) -> list[Submission]:
    copies = [copy for copy in version.copies if copy.source] or version.copies
    return [
        newest_submission(
            version.course, [each for each in copies if each.people == people], version.lab
        )
        for people in dict.fromkeys(copy.people for copy in copies)
    ]


def _versions(course: Course, submissions: Sequence[Submission], lab: str) -> list[LabVersion]:
    versions: dict[str, LabVersion] = {}
    last_at: dict[object, LabVersion] = {}  # By place.
    first_at: dict[str, LabVersion] = {}  # By the platform's time.
    for each in submissions:
        key = version_of(each.files.get(lab))
        version = versions.setdefault(key, LabVersion(course, lab, each.runs[0]))
        is_put_back = last_at.get(each.place, version) is not version
        if key == NO_FILE or is_put_back:
            version.run = each.runs[0]
        first = first_at.setdefault(each.time, version)
        if each.time and first is not version and first.run < each.runs[0]:
            version.borrowing.append(each)
        version.copies.append(each)
        last_at[each.place] = version
    return [*versions.values()]


def _newest(versions: Sequence[LabVersion]) -> tuple[LabVersion, str]:
    """Return the newest version, and a phrase that says why it was chosen.

    Without other evidence, the newest is the one that reached the grader last.
    """
    rivals = [v for v in versions if not any(_why_newer(o, v) for o in versions if o is not v)]
    newest = max(rivals or versions, key=lambda version: version.run)
    if any(other.run == newest.run for other in rivals if other is not newest):
        return newest, UNDECIDED
    reasons = [_why_newer(newest, other) for other in versions if other is not newest]
    return newest, reasons[-1] if reasons and all(reasons) else GIVEN_LAST


def _why_newer(one: LabVersion, other: LabVersion) -> str:
    """Return a phrase such as "the one saved last" if `one` is shown to be newer, or else ""."""
    ours, theirs = max(one.by_moment, default=None), max(other.by_moment, default=None)
    if ours and theirs and ours != theirs:
        return "the one handed in last" if ours > theirs else ""
    uploads = [max(copy.upload for copy in each.copies) for each in (one, other)]
    if all(uploads):
        return "the one uploaded last" if uploads[0] > uploads[1] else ""
    # Earlier releases kept only the work that counted, so what it beat cannot be recognised.
    migrated = [copy for copy in one.copies if not copy.source]
    if any(copy.is_update for copy in migrated):
        return "" if any(copy.is_update for copy in other.copies) else "the resubmission"
    # Copying changes a file's date, so it tells only within a download, or between two of them.
    are_together = bool(one.runs & other.runs)
    two_downloads = ours and theirs and one.copies[-1].source != other.copies[-1].source
    are_dated = one.saved and other.saved and abs(one.saved - other.saved) > SAME_TIME
    if are_dated and (are_together or two_downloads):
        return "the one saved last" if one.saved > other.saved else ""
    return "the one that counted before" if migrated and are_together else ""


def _owners(student: Student, version: LabVersion) -> set[str]:
    return {student.whose(copy) for copy in version.copies}


def _on_the_choice(
    student: Student, chosen: LabVersion, why: str, real: list[LabVersion]
) -> Iterator[Remark]:
    others = [each for each in real if each is not chosen]
    if chosen.is_draft:
        yield Remark(DRAFT, doubt=True)
    elif others and all(other.is_draft for other in others):
        why = "the submitted one, rather than a draft,"
    if others:
        text = f"Of {len(real)} versions of {chosen.lab}, {why} was graded."
        owners = _owners(student, chosen)
        if partners := {name for other in others for name in _owners(student, other)} - owners:
            text += f" It is from {min(owners)}, and not from {some(sorted(partners))}."
        is_surprising = any(other.run > chosen.run or other.is_draft for other in others)
        yield Remark(text, chosen.has_work and bool(partners or is_surprising or why == UNDECIDED))


def _on_the_time(chosen: LabVersion) -> Iterator[Remark]:
    if not (chosen.has_work and is_enforced(chosen.course.settings, chosen.lab)):
        return
    if len(chosen.by_moment) > 1:
        # If the file's own date is the same too, one of the gradebooks may have been wrong.
        dates = {copy.files[chosen.lab].saved for copy in chosen.by_moment.values()}
        is_odd = len(dates) == 1 and chosen.first_copy.is_draft is not None
        yield Remark(
            f"The same {chosen.lab} was handed in again. The earlier time counts for lateness.",
            is_odd,
        )
    if chosen.first_copy in chosen.borrowing:
        text = f"{chosen.lab} has changed, but its time of handing in has not."
        yield Remark(text, doubt=True)
