"""All that a student's results are made from. It is kept with them, for the next run."""

import hashlib
from dataclasses import dataclass, field

from gamelabs import __version__
from gamelabs.classroom.intake.finder import LabFile
from gamelabs.classroom.names import Person
from gamelabs.classroom.remarks import Remark
from gamelabs.classroom.rows import Adjustment, Row, Steps
from gamelabs.classroom.times import Stamp
from gamelabs.records import PYTHON, LabResult
from gamelabs.text import printable

KEPT = ".gamelabs-work.jsonl"  # In the results folder.
LISTED_LINES = 5000


@dataclass
class Override:
    lab: str
    exercise: str
    score: float
    reason: str
    grader_score: float | None = field(default=None, compare=False)  # What the checks gave.
    made_for: str = field(default="", compare=False)  # The digest of the lab's file at the time.


@dataclass
class Decisions:
    """What people have decided for one student."""

    overrides: list[Override] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    extensions: dict[str, str] = field(default_factory=dict)  # By lab, in ISO 8601.


@dataclass
class Graded:
    """What the checks gave for some files, whoever handed them in."""

    seed: int
    suites: str
    labs: list[LabResult]
    traces: dict[str, Steps] = field(default_factory=dict)  # By lab, and of one at most.
    fault: str = ""  # Of the grader. Then there are no `labs`.
    python: str = PYTHON
    version: str = __version__


@dataclass
class Address:
    """Of a student's feedback, in the zip that their platform takes."""

    platform: str
    path: str
    file: str = ""  # The name of the student's own file, if the feedback is shown under it.


@dataclass
class Student:
    person: Person
    files: dict[str, LabFile]  # By lab.
    times: dict[str, Stamp]  # Likewise.
    remarks: list[Remark]
    graded: Graded
    key: str = ""  # Of all that decided `graded`. Empty if that is never to be used again.
    decisions: Decisions = field(default_factory=Decisions)
    address: Address | None = None
    total: float | None = None
    is_resubmission: bool = False  # An update graded it.


@dataclass
class Awaited:
    """A student with no work yet, whose team and extensions an update must know."""

    person: Person
    decisions: Decisions


@dataclass
class Final:
    student: Student
    row: Row
    labs: list[LabResult]  # After overrides, but before lateness and adjustments.


def digest(file: LabFile | None) -> str:
    """Of as much as a feedback page lists, which is all that older results have of a file."""
    texts = [file.text, *file.modules.values()] if file else []
    lines = [printable(text).rstrip().split("\n")[:LISTED_LINES] for text in texts]
    return hashlib.sha256(ascii(lines).encode()).hexdigest()[:16]
