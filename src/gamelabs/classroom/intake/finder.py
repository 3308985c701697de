"""Finding each lab among one student's files, however it was saved. No code is run."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from gamelabs.classroom.files import FileEntry, list_folder
from gamelabs.classroom.intake.archives import Unpacker
from gamelabs.classroom.intake.text_box import TEXT_BOX
from gamelabs.classroom.intake.texts import COPY_MARK, PYTHON, Modules, TextFile, read_texts
from gamelabs.classroom.schema import LabFile, Remark
from gamelabs.course import folders
from gamelabs.course.course import Course
from gamelabs.lab_spec import LabSpec
from gamelabs.program.own_modules import is_course_folder
from gamelabs.text import some

SAME_TIME = 60  # Files saved within so many seconds were probably copied together.

DEFINITION = re.compile(r"^(?:[ \t]*(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*[:=])", re.M)
SUITE_IMPORT = re.compile(r"^(from|import) gamelabs\.suite\b", re.M)
TEST_CODE = re.compile(r"^(from|import) gamelabs\b|^[ \t]*def test", re.M)
SUFFIXES = r"(?:\.(?:pyw?|txt|ipynb|json))*"
BACKUP = re.compile(r"(?<![a-z])(old|backups?|bak|orig|venv)(?![a-z])|~$", re.I)


@dataclass
class FoundFiles:
    files: dict[str, LabFile]  # By lab. A lab that was not found is left out.
    remarks: list[Remark]
    unused: list[str]  # The names of the files that are no part of any lab being graded.
    fault: str = ""  # Why the machine could not read one of the files.


@dataclass(frozen=True)
class Candidate(TextFile):
    lab: str
    modules: dict[str, TextFile]
    share: float  # The fraction of the lab's definitions that it and its modules have.
    copy: int | None  # 0 for "lab.py", 2 for "lab (2).py", None under another name.
    is_stub: bool
    is_only: bool = False  # Nothing shows it to be the lab, but that there is no other.

    @property
    def is_course_file(self) -> bool:
        return is_course_folder(self.entry.path[:-1])

    @cached_property
    def contents(self) -> frozenset[tuple[str, str]]:
        """Return all the text that decides its score: its own and its modules'."""
        return frozenset([("", self.text), *((p, file.text) for p, file in self.modules.items())])


# Each rule keeps the candidates that rank highest, give or take its margin.
RULES: list[tuple[str, Callable[[Candidate], float], float]] = [
    ("it is not among solutions, examples or tests", lambda c: not c.is_course_file, 0),
    ("it is not the untouched stub", lambda c: not c.is_stub, 0),
    ("it defines the exercises", lambda c: c.share > 0, 0),
    ("it is not named as a backup", lambda c: not BACKUP.search(c.entry.name), 0),
    ("it has the lab's name", lambda c: c.copy is not None, 0),
    ("it is not a notebook or a text entry", lambda c: c.is_plain, 0),
    ("it was uploaded last", lambda c: c.entry.upload, 0),
    ("it was saved last", lambda c: c.entry.saved, SAME_TIME),
    ("it has the highest copy number", lambda c: c.copy or 0, 0),
    ("it defines the most exercises", lambda c: c.share, 0),
    ("it is nearest the top folder", lambda c: -len(c.entry.path), 0),
]


def find_in_folder(course: Course, folder: Path, wanted: Sequence[LabSpec]) -> FoundFiles:
    """Return the file for each `wanted` lab in one student's folder."""
    return find_labs(course, list(list_folder(folder)), wanted, course.usable_labs()[0])


def find_labs(
    course: Course,
    entries: Sequence[FileEntry],
    wanted: Sequence[LabSpec],
    known: Sequence[LabSpec],
) -> FoundFiles:
    """Return the file for each `wanted` lab. No other `known` lab is taken for one of those."""
    unpacker = Unpacker()
    files = list(read_texts(unpacker, entries))
    texts = [TextFile(entry, text) for entry, text in files if text is not None]
    texts = [file for file in texts if file.text != _check_script()]
    modules = Modules(texts)
    candidates = [
        candidate for text in texts for candidate in _identify(course, known, text, modules)
    ]
    if len(wanted) == 1 and not candidates:
        candidates = _only_file(course, wanted[0], texts, modules)
    findings, used = FoundFiles({}, unpacker.remarks[:10], [], unpacker.fault), set()
    for spec in wanted:
        if rivals := [candidate for candidate in candidates if candidate.lab == spec.name]:
            chosen, remark = _choose(_whole(rivals))
            own = {path: file.text for path, file in chosen.modules.items()}
            findings.files[spec.name] = LabFile(
                chosen.entry.name, chosen.text, own, chosen.entry.saved
            )
            findings.remarks += [replace(remark, lab=spec.name)] if remark else []
            if theirs := [file for path, file in chosen.modules.items() if path not in spec.files]:
                names = some(file.entry.name for file in theirs)
                text = f"{chosen.entry.name} was graded with {names}."
                findings.remarks.append(Remark(text, lab=spec.name))
            used |= {file.entry.name for file in [*rivals, *chosen.modules.values()]}
    findings.unused = [entry.name for entry, _ in files if entry.name not in used]
    return findings


def _identify(
    course: Course, known: Sequence[LabSpec], file: TextFile, modules: Modules
) -> Iterator[Candidate]:
    """Yield a candidate for each lab that a file may be. Definitions outweigh the file's name."""
    name = file.entry.path[-1].lower()
    if _is_a_suite(file):
        known = [spec for spec in known if _copy_number(name, spec.name) is not None]
    further = {spec.name: spec.suite.modules for spec in known}
    defined = _defined(file)
    exercises = {spec.name: {*spec.definitions} for spec in known}
    counts = {lab: len(names & defined) for lab, names in exercises.items()}
    most = max(counts.values(), default=0)
    for lab, names in exercises.items():
        copy = _copy_number(name, lab)
        plain = counts[lab] > len(names) / 2 or counts[lab] == most >= 2
        hinted = (lab in name or TEXT_BOX.fullmatch(name)) and counts[lab] == most >= 1
        named = copy is not None and (most < 2 or counts[lab] >= 2)
        if COPY_MARK.sub("", name).removesuffix(".py") in map(str.lower, further[lab]):
            continue
        if plain or hinted or (named and (counts[lab] or PYTHON.search(name))):
            own = modules.imported_by(file, further[lab])
            share = len(names & defined.union(*map(_defined, own.values()))) / (len(names) or 1)
            yield Candidate(
                file.entry, file.text, lab, own, share, copy, course.is_stub(lab, file.text)
            )


def _is_a_suite(file: TextFile) -> bool:
    """Return whether a file holds tests, or another part of a suite, such as wrong versions.

    A bare `import gamelabs` counts only in a file named as a test, as a student may type it too.
    """
    has_tests = file.entry.path[-1].lower().startswith("test_") and TEST_CODE.search(file.text)
    return bool(has_tests or SUITE_IMPORT.search(file.text))


def _only_file(
    course: Course, spec: LabSpec, texts: Sequence[TextFile], modules: Modules
) -> list[Candidate]:
    """Return a candidate for the one Python file that is the student's, if there is just one."""
    others = [path.rpartition("/")[2].lower() for path in (*spec.files, *spec.module_stubs)]
    names = {file: COPY_MARK.sub("", file.entry.path[-1]).lower() for file in texts}
    files = [file for file in texts if PYTHON.search(names[file]) and names[file] not in others]
    files = [f for f in files if not (_is_a_suite(f) or is_course_folder(f.entry.path[:-1]))]
    if len(files) != 1:
        return []
    (file,), lab = files, spec.name
    own, is_stub = modules.imported_by(file, spec.suite.modules), course.is_stub(lab, file.text)
    names_due = set() if spec.is_script else {*spec.definitions}
    share = len(_defined(file) & names_due) / len(names_due) if names_due else 1
    if not share:  # It could earn nothing, and must not replace an earlier attempt.
        return []
    return [Candidate(file.entry, file.text, lab, own, share, None, is_stub, is_only=True)]


def _defined(file: TextFile) -> set[str]:
    return {function or constant for function, constant in DEFINITION.findall(file.text)}


def _whole(rivals: list[Candidate]) -> list[Candidate]:
    """Return the rivals, without any that is another's module or a copy that lacks a module."""
    importers = [rival for rival in rivals if rival.modules and not rival.is_stub]
    imported = {file.entry.name for rival in importers for file in rival.modules.values()}
    whole = [
        rival
        for rival in rivals
        if rival.copy is not None or rival.entry.name not in imported
        if not any(rival.contents < other.contents for other in importers)
    ]
    return whole or rivals


def _copy_number(name: str, lab: str) -> int | None:
    pattern = rf"{re.escape(lab)}(?:\.py)?(?:[ _-]*\(?(\d{{1,3}})(?!\d)\)?)*{SUFFIXES}"
    found = re.fullmatch(pattern, name)
    return int(found[1] or 0) if found else None


def _choose(rivals: list[Candidate]) -> tuple[Candidate, Remark | None]:
    best, why = rivals, ""
    for reason, rank, margin in RULES:
        if len({candidate.contents for candidate in best}) == 1:
            break
        top = max(map(rank, best))
        best, why = [candidate for candidate in best if rank(candidate) >= top - margin], reason
    if len({candidate.contents for candidate in best}) > 1:
        why = "it comes first by name"
    chosen = min(best, key=lambda c: (c.is_course_file, c.copy is None, c.entry.path))
    graded = f"{chosen.entry.name} was graded as {chosen.lab}"
    if others := [rival for rival in rivals if rival.contents != chosen.contents]:
        text = f"{graded}, not {some((other.entry.name for other in others), 3)}: {why}."
        return chosen, Remark(text, doubt=not all(other.is_stub for other in others))
    if chosen.is_course_file:
        return chosen, Remark(f"{graded}, but may be the course's own file.", doubt=True)
    if chosen.copy is None:
        why = "as it is the only Python file" if chosen.is_only else "by its definitions"
        return chosen, Remark(f"{graded}, {why}.", doubt=chosen.share <= 0.5)
    return chosen, None


@cache
def _check_script() -> str:
    """Return the text of the handout's `check.py`, whose functions may look like exercises."""
    return (folders.PACKAGE / "publish" / "templates" / "check.py").read_text("utf-8")
