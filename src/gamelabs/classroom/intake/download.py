"""Sorting the files of a download into one submission for each student."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from gamelabs import course
from gamelabs.classroom.intake import platforms
from gamelabs.classroom.intake.archives import Unpacker
from gamelabs.classroom.intake.files import MB, Entry, list_folder
from gamelabs.classroom.intake.platforms import Label
from gamelabs.classroom.remarks import Remark
from gamelabs.course.saved import Unreadable
from gamelabs.errors import UsageError
from gamelabs.text import decode_source, printable

ARCHIVE = re.compile(r"(.+?)\.(zip|7z|rar|t[gbx]z|tbz2|tar(\.\w+)?)", re.I)
PROJECT_FOLDER = re.compile(r"labs?[\W_]*\d*|src|tests?|docs|solutions|old|backup|venv", re.I)


@dataclass
class Submission:
    student: str
    id: str
    platform: str
    attempts: dict[str, list[Entry]] = field(default_factory=dict)  # By date.
    remarks: list[Remark] = field(default_factory=list)


@dataclass
class Download:
    submissions: list[Submission]
    strays: list[str]  # Files that belong to nobody.

    @property
    def layout(self) -> str:
        names = Counter(s.platform or "a folder or zip each" for s in self.submissions)
        return " and ".join(name for name, _ in names.most_common())


@contextmanager
def open_download(source: Path, roster: Collection[str] = ()) -> Iterator[Download]:
    """The class in `source`. `roster` has the ids that a gradebook knows."""
    if not source.exists():
        raise UsageError(f"There is no folder or zip at {source}.")
    with ExitStack() as stack:
        try:
            if source.is_dir():
                entries = list(list_folder(source))
            else:
                entries = Unpacker(limited=False).open(
                    stack.enter_context(source.open("rb")), stack
                )
        except Unreadable as reason:
            raise UsageError(f"{source} cannot be read: {reason}.") from None
        download = _unwrap(_sort(entries, roster), roster, stack)
        if not download.submissions:
            raise UsageError(
                f"No students were found in {source}. Give a platform's download, or a folder with "
                "a folder or zip for each student. For one student's work, use gamelabs check."
            )
        yield download


def _unwrap(
    download: Download, roster: Collection[str], stack: ExitStack, depth: int = 0
) -> Download:
    """Looks into a lone folder or archive, which more often holds the class than one student."""
    if len(download.submissions) != 1 or download.submissions[0].platform or depth > 5:
        return download
    (lone,) = download.submissions
    entries = lone.attempts[""]
    if len(entries) == 1 and entries[0].is_archive and not entries[0].path[1:]:
        entries = [replace(e, path=e.path[1:]) for e in Unpacker().inside(entries[0], 0, stack)]
    inner = _unwrap(_sort(entries, roster), roster, stack, depth + 1)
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
    labels = _labels(tops, roster)
    found: dict[tuple[str, str], Submission] = {}
    for top, label in labels.items():
        new = Submission(label.student, label.id, label.platform)
        _add(found.setdefault((label.student, label.id), new), label, tops[top])
    strays = [entry.name for top in tops if top not in labels for entry in tops[top]]
    if any(label.platform == "Brightspace" for label in labels.values()):
        strays = [name for name in strays if name != "index.html"]
    order = sorted(found, key=lambda who: (who[0].casefold(), who))
    return Download([found[who] for who in order], strays)


def _add(submission: Submission, label: Label, entries: list[Entry]) -> None:
    files = submission.attempts.setdefault(label.attempt, [])
    for entry in entries:
        path = ((label.file,) if label.file else ()) + entry.path[1:]
        if path and entry.chunks:
            files.append(replace(entry, path=path, upload=label.upload))
    for remark in Remark("Handed in late." if label.late else ""), Remark(label.doubt, doubt=True):
        if remark.text and remark not in submission.remarks:
            submission.remarks.append(remark)


def _labels(tops: dict[str, list[Entry]], roster: Collection[str]) -> dict[str, Label]:
    """Whose each file or folder at the top of the download is."""
    plain, canvas, others = {}, {}, {}
    for top, entries in tops.items():
        is_folder = any(entry.path[1:] or not entry.chunks for entry in entries)
        if (
            label := platforms.moodle(top)
            or platforms.blackboard(top)
            or platforms.brightspace(top)
        ):
            others[top] = label
            continue
        if is_folder and top != "..":
            plain[top] = Label("", top, top)
        elif archive := ARCHIVE.fullmatch(top):
            plain[top] = Label("", archive[1], archive[1], top)
        if not is_folder and (label := platforms.canvas(top, roster)):
            canvas[top] = label
    # Canvas's pattern is loose enough for an odd file among plain folders to fit it by chance.
    if len(canvas) < len(plain.keys() - canvas.keys()):
        canvas = {top: label for top, label in canvas.items() if label.id in roster}
    return plain | canvas | others | _blackboard_names(others, tops)


def _blackboard_names(labels: dict[str, Label], tops: dict[str, list[Entry]]) -> dict[str, Label]:
    """Splits "<assignment>_<username>". Both may hold a "_", so the receipts are asked first."""
    labels = {top: label for top, label in labels.items() if label.platform == "Blackboard"}
    ids = sorted({label.id for label in labels.values()})
    title = ids[0] if ids else ""
    while title and not all(both.startswith(f"{title}_") for both in ids):
        title = title.rpartition("_")[0]
    names = {both: (both.removeprefix(f"{title}_"),) * 2 for both in ids}
    for top, label in labels.items():
        with suppress(Unreadable):
            receipt = "" if label.file else decode_source(tops[top][0].read(MB))[:500]
            found = re.match(r"[^:\n]+: *(.+) \((.+)\)", printable(receipt))
            if found and label.id.endswith(f"_{found[2]}"):
                names[label.id] = found[1], found[2]
    return {
        top: replace(label, student=names[label.id][0], id=names[label.id][1])
        for top, label in labels.items()
    }
