"""Sorting the files of a download into one submission for each student."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from gamelabs import course
from gamelabs.classroom.files import ARCHIVE_SUFFIX, HIDDEN, Entry, list_as_one, list_folder
from gamelabs.classroom.intake.archives import ARCHIVE_BYTES, Unpacker
from gamelabs.classroom.intake.labelling import label_tops
from gamelabs.classroom.intake.platforms import Label
from gamelabs.classroom.names import Directory, Person
from gamelabs.classroom.platforms.gradescope import METADATA
from gamelabs.classroom.remarks import Remark
from gamelabs.course.saved import Unreadable
from gamelabs.errors import UsageError

MOST_EXPANSION = 20
WORK = re.compile(r"\.(py|ipynb|zip)$", re.I)
INDEXES = {"Brightspace": "index.html", "Gradescope": METADATA}  # What a platform adds.
PROJECT_FOLDER = re.compile(r"labs?[\W_]*\d*|src|tests?|docs|solutions|old|backup|venv", re.I)


@dataclass
class Submission:
    student: str
    id: str
    platform: str
    attempts: dict[str, list[Entry]] = field(default_factory=dict)  # By date.
    remarks: list[Remark] = field(default_factory=list)
    labels: dict[str, Label] = field(default_factory=dict)  # One of each attempt.

    @property
    def label(self) -> Label:
        """Of the newest attempt."""
        return self.labels[max(self.attempts)]

    @property
    def entries(self) -> list[Entry]:
        return self.attempts[max(self.attempts)]

    @property
    def people(self) -> tuple[Person, ...]:
        return self.label.submitters or (Person(self.student, self.id, self.platform),)


@dataclass
class Download:
    submissions: list[Submission]
    strays: list[str]  # Files that belong to nobody.

    @property
    def layout(self) -> str:
        names = Counter(s.platform or "a folder or zip each" for s in self.submissions)
        return " and ".join(name for name, _ in names.most_common())


@contextmanager
def open_download(
    source: Path, roster: Collection[str] = (), known: Sequence[Person] = ()
) -> Iterator[Download]:
    """The class in `source`, or one student if it is named after one who is `known`.

    `roster` has the ids that a gradebook knows.
    """
    if not source.exists():
        raise UsageError(f"There is no folder or zip at {source}.")
    with ExitStack() as stack:
        one = _sort([*list_as_one(source)], roster) if known else Download([], [])
        if not _has_any(one, known):
            download = _whole_class(source, roster, stack)
        else:  # A folder of resubmissions may be called "2", as a student is.
            is_file = source.is_file() and not ARCHIVE_SUFFIX.search(source.name)
            inner = one if is_file else _whole_class(source, roster, stack)
            is_class = _has_any(inner, known) or any(s.platform for s in inner.submissions)
            download = inner if is_class else one
        if not download.submissions:
            raise UsageError(
                f"No students were found in {source}. Give a platform's download, or a folder with "
                "a folder or zip for each student. For one student's work, use gamelabs check."
            )
        yield download


def _has_any(download: Download, known: Sequence[Person]) -> bool:
    directory: Directory[Person] = Directory()
    for person in known:
        names = [person.name, person.team, *person.aliases]
        directory.add(person, [person.id, person.student], names)
    return any(directory.find(s.id) or directory.find(s.student) for s in download.submissions)


def _whole_class(source: Path, roster: Collection[str], stack: ExitStack) -> Download:
    try:
        if source.is_dir():
            entries = list(list_folder(source))
            size = sum(entry.size for entry in entries)
        else:
            entries = Unpacker(math.inf).open(stack.enter_context(source.open("rb")), stack)
            size = source.stat().st_size
    except Unreadable as reason:
        raise UsageError(f"{source} cannot be read: {reason}.") from None
    # An archive within it may be the whole class, or one student's that expands without end.
    unpacker = Unpacker(1 + MOST_EXPANSION * size / ARCHIVE_BYTES)
    return _unwrap(_sort(entries, roster), roster, unpacker, stack)


def _unwrap(
    download: Download,
    roster: Collection[str],
    unpacker: Unpacker,
    stack: ExitStack,
    depth: int = 0,
) -> Download:
    """Looks into a lone folder or archive, which more often holds the class than one student."""
    if len(download.submissions) != 1 or download.submissions[0].platform or depth > 5:
        return download
    (lone,) = download.submissions
    entries = lone.attempts[""]
    if len(entries) == 1 and entries[0].is_archive and not entries[0].path[1:]:
        members = unpacker.inside(entries[0], 0, stack)
        entries = [replace(member, path=member.path[1:]) for member in members]
    inner = _unwrap(_sort(entries, roster), roster, unpacker, stack, depth + 1)
    labs = course.lab_names()
    students = [
        s
        for s in inner.submissions
        if not PROJECT_FOLDER.fullmatch(s.student) and s.student.lower() not in labs
    ]
    if len(students) > max(1, len(inner.submissions) / 2) or any(s.platform for s in students):
        return Download(inner.submissions, download.strays + inner.strays)
    return download


def _sort(entries: list[Entry], roster: Collection[str]) -> Download:
    tops: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        tops[entry.path[0]].append(entry)
    for top in filter(HIDDEN.fullmatch, [*tops]):  # A student's name may begin with a dot.
        if not any(WORK.search(entry.name) for entry in tops[top]):
            del tops[top]
    labels = label_tops(tops, roster)
    found: dict[tuple[str, str, str], Submission] = {}
    for top, label in labels.items():
        new = Submission(label.student, label.id, label.platform)
        key = label.student, label.id, top if label.submitters else ""
        _add(found.setdefault(key, new), label, tops.get(top, []))
    strays = [entry.name for top in tops if top not in labels for entry in tops[top]]
    indexes = {INDEXES.get(label.platform) for label in labels.values()}
    strays = [name for name in strays if name not in indexes]
    order = sorted(found, key=lambda who: (who[0].casefold(), who))
    return Download([found[who] for who in order], strays)


def _add(submission: Submission, label: Label, entries: list[Entry]) -> None:
    files = submission.attempts.setdefault(label.attempt, [])
    submission.labels[label.attempt] = label
    for entry in entries:
        path = ((label.file,) if label.file else ()) + entry.path[1:]
        if path and entry.chunks:
            files.append(replace(entry, path=path, upload=label.upload))
    for remark in Remark("Handed in late." if label.late else ""), Remark(label.doubt, doubt=True):
        if remark.text and remark not in submission.remarks:
            submission.remarks.append(remark)
