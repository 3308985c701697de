"""Finding each lab among one student's files, however it was saved. No code is run."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gamelabs import course
from gamelabs.classroom.intake.download import Submission
from gamelabs.classroom.intake.files import MB, Entry, Unpacker, Unreadable, list_folder
from gamelabs.classroom.remarks import Remark, some
from gamelabs.limits import FILE_BYTES
from gamelabs.suite import Suite
from gamelabs.text import decode_source

TEXT_BYTES = 20 * MB  # All of one student's Python and text files together.
SAME_TIME = 60  # Files saved within so many seconds were probably copied together.

PYTHON = re.compile(r"\.py(?![cdiz])", re.I)
TEXT = re.compile(r"[^.]*|.*\.(te?xt|[^a-z]*)", re.I)
DEFINITION = re.compile(r"^(?:[ \t]*(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*[:=])", re.M)
SUITE = re.compile(r"^(from|import) gamelabs\b|^[ \t]*def test", re.M)
BACKUP = re.compile(r"(?<![a-z])(old|backups?|bak|orig|venv)(?![a-z])|~$", re.I)
COURSE_FOLDERS = {"solutions", "examples", "tests"}


@dataclass(frozen=True)
class LabFile:
    name: str  # The path within the student's folder, through any zips.
    text: str


@dataclass
class Findings:
    files: dict[str, LabFile]  # By lab. A lab that was not found is left out.
    remarks: list[Remark]
    unused: list[str]  # The names of files that are no lab's.


@dataclass
class Candidate:
    entry: Entry
    text: str
    lab: str
    share: float  # Of the lab's exercises, how many it defines.
    copy: int | None  # 0 for "lab.py", 2 for "lab (2).py", None under another name.

    @property
    def is_stub(self) -> bool:
        return "NotImplementedError" in self.text and _code(self.text) == _stub(self.lab)

    @property
    def is_course_file(self) -> bool:
        return not COURSE_FOLDERS.isdisjoint(self.entry.path)


# Each rule keeps the candidates that rank highest, give or take its margin.
RULES: list[tuple[str, Callable[[Candidate], float], float]] = [
    ("it is not among solutions, examples or tests", lambda c: not c.is_course_file, 0),
    ("it is not the untouched stub", lambda c: not c.is_stub, 0),
    ("it defines the exercises", lambda c: c.share > 0, 0),
    ("it is not named as a backup", lambda c: not BACKUP.search(c.entry.name), 0),
    ("it has the lab's name", lambda c: c.copy is not None, 0),
    ("it was uploaded last", lambda c: c.entry.upload, 0),
    ("it was saved last", lambda c: c.entry.saved, SAME_TIME),
    ("it has the highest copy number", lambda c: c.copy or 0, 0),
    ("it defines the most exercises", lambda c: c.share, 0),
    ("it is nearest the top folder", lambda c: -len(c.entry.path), 0),
]


def find_in_folder(folder: Path, suites: Sequence[Suite]) -> Findings:
    """The file for each of `suites` in one student's folder."""
    return _find(list(list_folder(folder)), suites)


def find_in_submission(submission: Submission, suites: Sequence[Suite]) -> Findings:
    """The files of the newest attempt. Attempts are never mixed."""
    newest, *earlier = sorted(submission.attempts, reverse=True)
    findings = _find(submission.attempts[newest], suites)
    findings.remarks[:0] = submission.remarks
    if earlier:
        text = f"The newest of {len(earlier) + 1} attempts was graded ({newest})."
        findings.remarks.append(Remark(text))
    missing = [suite for suite in suites if suite.name not in findings.files]
    for date in earlier if missing else ():
        for lab, file in _find(submission.attempts[date], missing).files.items():
            text = f"The attempt of {date} has {file.name}, but the newest has no {lab}."
            findings.remarks.append(Remark(text, doubt=True))
    return findings


def _find(entries: Sequence[Entry], suites: Sequence[Suite]) -> Findings:
    unpacker, unused = Unpacker(), []
    candidates: list[Candidate] = []
    for entry, text in _texts(unpacker, entries):
        found = list(_identify(entry, text)) if text is not None else []
        candidates += found
        if not found:
            unused.append(entry.name)
    findings = Findings({}, unpacker.remarks[:10], unused)
    for suite in suites:
        if rivals := [candidate for candidate in candidates if candidate.lab == suite.name]:
            chosen, remark = _choose(rivals)
            findings.files[suite.name] = LabFile(chosen.entry.name, chosen.text)
            findings.remarks += [remark] if remark else []
    return findings


def _texts(unpacker: Unpacker, entries: Sequence[Entry]) -> Iterator[tuple[Entry, str | None]]:
    """Every file, with its text if it could be a lab."""
    total = 0
    for entry in unpacker.walk(sorted(entries, key=lambda e: not PYTHON.search(e.path[-1]))):
        name, text = entry.path[-1], None
        if PYTHON.search(name) or (TEXT.fullmatch(name) and entry.size <= FILE_BYTES):
            try:
                if total > TEXT_BYTES:
                    raise Unreadable(f"it is past the limit of {TEXT_BYTES // MB} MB of text")
                total += entry.size if entry.size <= FILE_BYTES else 0
                text = decode_source(entry.read(FILE_BYTES))
            except Unreadable as reason:
                unpacker.skip(entry, reason)
        yield entry, text


def _identify(entry: Entry, text: str) -> Iterator[Candidate]:
    """The labs that a file may be. Its definitions count for more than its name."""
    name = entry.path[-1].lower()
    if name.startswith("test_") and SUITE.search(text):
        return
    defined = {function or constant for function, constant in DEFINITION.findall(text)}
    counts = {lab: len(names & defined) for lab, names in _exercises().items()}
    most = max(counts.values())
    for lab, names in _exercises().items():
        share, copy = counts[lab] / (len(names) or 1), _copy_number(name, lab)
        plain = share > 0.5 or counts[lab] == most >= 2
        hinted = lab in name and counts[lab] == most >= 1
        named = copy is not None and (most < 2 or counts[lab] >= 2)
        if plain or hinted or (named and (share or PYTHON.search(name))):
            yield Candidate(entry, text, lab, share, copy)


def _copy_number(name: str, lab: str) -> int | None:
    pattern = rf"{re.escape(lab)}(?:\.py)?(?:[ _-]*\(?(\d{{1,3}})(?!\d)\)?)*(?:\.(?:pyw?|txt))*"
    found = re.fullmatch(pattern, name)
    return int(found[1] or 0) if found else None


def _choose(rivals: list[Candidate]) -> tuple[Candidate, Remark | None]:
    best, why = rivals, ""
    for reason, rank, margin in RULES:
        if len({candidate.text for candidate in best}) == 1:
            break
        top = max(map(rank, best))
        best, why = [candidate for candidate in best if rank(candidate) >= top - margin], reason
    if len({candidate.text for candidate in best}) > 1:
        why = "it comes first by name"
    chosen = min(best, key=lambda c: (c.is_course_file, c.copy is None, c.entry.path))
    graded = f"{chosen.entry.name} was graded as {chosen.lab}"
    if others := [rival for rival in rivals if rival.text != chosen.text]:
        text = f"{graded}, not {some((other.entry.name for other in others), 3)}: {why}."
        return chosen, Remark(text, doubt=not all(other.is_stub for other in others))
    if chosen.is_course_file:
        return chosen, Remark(f"{graded}, but may be the course's own file.", doubt=True)
    if chosen.copy is None:
        return chosen, Remark(f"{graded}, by its definitions.", doubt=chosen.share <= 0.5)
    return chosen, None


@cache
def _exercises() -> dict[str, set[str]]:
    """Of the whole course, so that another lab is never taken for one that is being graded."""
    return {suite.name: {*suite.definitions} for suite in course.suites()}


@cache
def _stub(lab: str) -> list[str]:
    return _code(decode_source(course.stub_path(lab).read_bytes()))


def _code(text: str) -> list[str]:
    return re.sub(r"(?m)#.*|^(import|from) .*", "", text).split()
