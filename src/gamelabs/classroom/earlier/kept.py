"""The file in which a run keeps each student's work and what the checks gave, a line each."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from gamelabs.classroom.earlier.from_pages import students_in_results
from gamelabs.classroom.roll.members import Earlier, Member
from gamelabs.classroom.shelf import shelve
from gamelabs.classroom.state import KEPT, Awaited, Student, digest
from gamelabs.errors import UsageError

if TYPE_CHECKING:
    import cattrs

T = TypeVar("T")

FORMAT = 1


@dataclass
class Head:
    """The first line."""

    format: int = FORMAT
    labs: list[str] = field(default_factory=list)
    max_score: float = 0
    strays: list[str] = field(default_factory=list)
    with_late_policy: list[str] = field(default_factory=list)  # Labs.
    awaited: list[Awaited] = field(default_factory=list)
    seed: int | None = None  # Up to gamelabs 0.2, only results.json had it.


@dataclass
class EarlierRun:
    head: Head = field(default_factory=Head)
    students: list[Earlier] = field(default_factory=list)
    has_upload: bool = False

    def members(self) -> list[Member]:
        """Whom an update starts from."""
        graded = [Member(e.person, earlier=e, base=e, decisions=e.decisions) for e in self.students]
        return graded + [Member(a.person, decisions=a.decisions) for a in self.head.awaited]


def keep(file: IO[str], record: Head | Student) -> None:
    file.write(f"{json.dumps(record, default=vars)}\n")


def read_earlier(out: Path, shelf: IO[bytes]) -> EarlierRun:
    """With no students if the folder has no results."""
    if (out / KEPT).is_file():
        with (out / KEPT).open("rb") as file:
            head = _head(out, json.loads(next(file)))
            students = [_earlier(_revive(json.loads(line), Student), shelf) for line in file]
        if head.seed is None and (out / "results.json").is_file():
            head.seed = json.loads((out / "results.json").read_bytes())["seed"]
    elif (out / "results.json").is_file():
        head = _head(out, results := json.loads((out / "results.json").read_bytes()))
        students = [_earlier(student, shelf) for student in students_in_results(out, results)]
    else:
        return EarlierRun()
    return EarlierRun(head, students, (out / "gradebook.csv").is_file())


def _head(out: Path, stored: dict[str, Any]) -> Head:
    if stored["format"] > FORMAT:
        raise UsageError(f"A newer gamelabs wrote {out}. Upgrade, or choose another --out.")
    return _revive(stored, Head)


def _revive(stored: object, kind: type[T]) -> T:
    return _converter().structure(stored, kind)


@cache
def _converter() -> "cattrs.Converter":
    import cattrs  # Students' copies of gamelabs go without it.

    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook(float, lambda number, _: number)  # 20 stays 20, not 20.0.
    return converter


def _earlier(student: Student, shelf: IO[bytes]) -> Earlier:
    digests = {
        lab.name: digest(student.files.get(lab.name))
        for lab in student.graded.labs
        if lab.name in student.files or not lab.file  # Or else the file's text is lost.
    }
    return Earlier(
        person=student.person,
        total=student.total,
        key=student.key,
        digests=digests,
        decisions=student.decisions,
        address=student.address,
        is_resubmission=student.is_resubmission,
        student=shelve(shelf, student),
    )
