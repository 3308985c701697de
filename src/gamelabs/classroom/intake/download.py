"""Sorting the files of a download into one submission for each attempt."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from gamelabs.classroom.files import ARCHIVE_SUFFIX, HIDDEN, FileEntry, list_as_one, list_folder
from gamelabs.classroom.intake.archives import ARCHIVE_BYTES, Unpacker
from gamelabs.classroom.intake.finder import find_labs
from gamelabs.classroom.names import Directory
from gamelabs.classroom.platforms import PLATFORMS, label_download
from gamelabs.classroom.platforms.base import Label, Tops
from gamelabs.classroom.schema import Person, Submission
from gamelabs.course.course import Course
from gamelabs.errors import UsageError
from gamelabs.lab_spec import LabSpec
from gamelabs.program.files import Unreadable

MOST_EXPANSION = 20
WORK = re.compile(r"\.(py|ipynb|zip)$", re.I)
PROGRAM = re.compile(r"(.+?)(\.(pyw?|ipynb|txt))+", re.I)
PROJECT_FOLDER = re.compile(r"labs?[\W_]*\d*|src|tests?|docs|solutions|old|backup|venv", re.I)


@dataclass
class Bundle:
    """The files of one attempt, not yet read."""

    labels: list[Label] = field(default_factory=list)
    entries: list[FileEntry] = field(default_factory=list)

    @property
    def person(self) -> Person:
        return self.labels[0].people[0]


@dataclass
class Download:
    bundles: list[Bundle]
    strays: list[str]  # Files that belong to nobody.


def read_download(
    course: Course, source: Path, known: Sequence[Person] = (), named: Sequence[str] = ()
) -> tuple[list[Submission], list[str]]:
    """Return the submissions in `source`, and the files that belong to nobody.

    It holds a class, or else one student's work under a name of theirs that is `known`.
    `named` are the labs to grade, if the user has chosen any.
    """
    if not source.exists():
        raise UsageError(f"There is no folder or zip at {source}.")
    with ExitStack() as stack:
        download = _open(course, source, known, stack)
        if not download.bundles:
            raise UsageError(
                f"No students were found in {source}. Give a platform's download, or a folder with "
                "a folder or zip for each student. For one student's work, use gamelabs check."
            )
        students = [
            b for b in download.bundles if PLATFORMS[b.person.platform].is_student(b.person)
        ]
        bundles = students or download.bundles  # An instructor may try the Test Student alone.
        specs, _ = course.usable_labs()
        given = [_read(course, bundle, specs, specs) for bundle in bundles]
        labs = named or {lab for each in given for lab in each.files} or course.lab_names()
        if len(only := [spec for spec in specs if spec.name in labs]) == 1:
            for number, bundle in enumerate(bundles):  # Now a file under any name may be that lab.
                if not given[number].files:
                    given[number] = _read(course, bundle, only, specs)
        return given, download.strays


def _read(
    course: Course, bundle: Bundle, wanted: Sequence[LabSpec], specs: Sequence[LabSpec]
) -> Submission:
    found, first = find_labs(course, bundle.entries, wanted, specs), bundle.labels[0]
    lab_files = [file.name for file in found.files.values()]
    remarks = dict.fromkeys(remark for label in bundle.labels for remark in label.remarks)
    return Submission(
        people=first.people,
        files=found.files,
        other_files=found.unused,
        remarks=[*remarks, *found.remarks],
        time=first.time,
        zone=first.zone,
        upload=max(label.upload for label in bundle.labels),
        address=PLATFORMS[bundle.person.platform].address(bundle.labels, lab_files),
        fault=found.fault,
    )


def _open(course: Course, source: Path, known: Sequence[Person], stack: ExitStack) -> Download:
    names: Directory[Person] = Directory()
    for person in known:
        names.add(person, person.key, [person.name, person.team, *person.aliases])

    def has_known(download: Download) -> bool:
        return any(names.find(name) for bundle in download.bundles for name in bundle.person.key)

    ids = {person.id for person in known}
    if source.is_file() and not ARCHIVE_SUFFIX.search(source.name):
        one = _one_file(source, ids)
        if has_known(one) or one.bundles[0].person.platform:
            return one
        if PROGRAM.fullmatch(source.name):
            raise UsageError(
                f"{source} is a single program, and no student in the results has its name. Rename "
                "the file after the student who wrote it, or give a folder with a folder for each "
                "student."
            )
    whole = _whole_class(course, source, ids, stack)
    # A folder of resubmissions may be called "2", as a student is.
    if not known or has_known(whole) or any(bundle.person.platform for bundle in whole.bundles):
        return whole
    one = _sort([*list_as_one(source)], ids)
    is_one = has_known(one) or (whole.bundles and not _students_in(course, whole))
    return one if is_one else whole


def _one_file(source: Path, ids: Collection[str]) -> Download:
    (entry,) = list_as_one(source)
    if (download := _sort([entry], ids)).bundles:
        return download
    name = PROGRAM.sub(r"\1", entry.name)
    return Download([Bundle([Label((Person(name, name),))], [entry])], [])


def _whole_class(course: Course, source: Path, ids: Collection[str], stack: ExitStack) -> Download:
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
    return _unwrap(course, _sort(entries, ids), ids, unpacker, stack)


def _unwrap(
    course: Course,
    download: Download,
    ids: Collection[str],
    unpacker: Unpacker,
    stack: ExitStack,
    depth: int = 0,
) -> Download:
    """Look into a lone folder or archive, which more often holds the class than one student."""
    if len(download.bundles) != 1 or download.bundles[0].person.platform or depth > 5:
        return download
    entries = download.bundles[0].entries
    if len(entries) == 1 and entries[0].is_archive and not entries[0].path[1:]:
        members = unpacker.inside(entries[0], 0, stack)
        entries = [replace(member, path=member.path[1:]) for member in members]
    inner = _unwrap(course, _sort(entries, ids), ids, unpacker, stack, depth + 1)
    students = _students_in(course, inner)
    if len(students) > max(1, len(inner.bundles) / 2) or any(each.platform for each in students):
        return Download(inner.bundles, download.strays + inner.strays)
    return download


def _students_in(course: Course, download: Download) -> list[Person]:
    """Return the download's people, without folders that are named like parts of a project."""
    people, labs = [bundle.person for bundle in download.bundles], course.lab_names()
    return [
        person
        for person in people
        if not PROJECT_FOLDER.fullmatch(person.student) and person.student.lower() not in labs
    ]


def _sort(entries: list[FileEntry], ids: Collection[str]) -> Download:
    tops: Tops = defaultdict(list)
    for entry in entries:
        tops[entry.path[0]].append(entry)
    for top in filter(HIDDEN.fullmatch, [*tops]):  # A student's name may begin with a dot.
        if not any(WORK.search(entry.name) for entry in tops[top]):
            del tops[top]
    labels = label_download(tops, ids)
    bundles: dict[object, Bundle] = defaultdict(Bundle)
    for top, label in labels.items():
        bundle = bundles[label.people, label.time]
        bundle.labels.append(label)
        for entry in tops.get(top, []):
            path = ((label.file,) if label.file else ()) + entry.path[1:]
            if path and entry.chunks:
                bundle.entries.append(replace(entry, path=path, upload=label.upload))
    indexes = {PLATFORMS[bundle.person.platform].index_file for bundle in bundles.values()}
    strays = [entry.name for top in tops if top not in labels for entry in tops[top]]
    in_order = sorted(bundles.values(), key=lambda b: (b.person.student.casefold(), b.person.key))
    return Download(in_order, [name for name in strays if name not in indexes])
