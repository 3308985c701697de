"""What marking hands on to the reports. Any text here may be a student's or a marker's."""

from dataclasses import dataclass, field

from gamelabs.classroom.remarks import Remark
from gamelabs.diagnose import trace_rows
from gamelabs.records import PYTHON, ExerciseResult, Status


@dataclass(frozen=True)
class Run:
    """What is the same for every student."""

    labs: list[str]
    titles: list[str]
    max_score: float
    seed: int
    suites: str
    python: str = PYTHON
    course: str = ""  # Its title.


@dataclass(frozen=True)
class Adjustment:
    """A marker's own points, or only their words."""

    lab: str
    points: float | None
    comment: str
    sheet: str = field(default="", compare=False)  # The name of its file.


@dataclass(frozen=True)
class Lateness:
    """For a lab that was late, had an extension, or has a due date but no time to hold to it."""

    lab: str
    points: float  # Taken off.
    reason: str  # Whole sentences, for the student.
    days: int = 0
    due: str = ""  # ISO 8601.
    handed_in: str = ""  # Likewise, or empty if that is not known.


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one exercise went."""

    lab: str
    exercise: str
    status: Status
    diagnosis: str = ""  # The texts are there only for a mistake that was recognised.
    hint: str = ""
    message: str = ""
    line: int | None = None
    code: str = ""  # That line.


@dataclass
class Row:
    """The little that is kept of a student until the whole class is graded."""

    student: str  # As the download calls them.
    id: str
    page: str
    remarks: list[Remark]
    name: str = ""  # As the gradebook does.
    section: str = ""
    team: str = ""
    total: float | None = None  # None after a grader fault. A bonus may take it over the maximum.
    scores: dict[str, float] = field(default_factory=dict)  # By lab, and final.
    handed_in: list[str] = field(default_factory=list)  # The labs with more than the stub.
    exercises: list[Outcome] = field(default_factory=list)
    hidden_failures: list[tuple[str, ExerciseResult]] = field(default_factory=list)  # With the lab.
    late: list[Lateness] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)

    @property
    def called(self) -> str:
        return self.name or self.student


@dataclass
class Steps:
    """A short trace of the first call that failed."""

    exercise: str
    rows: list[trace_rows.Row]
    repeats: list[int]
    cut: bool


@dataclass(frozen=True)
class Absent:
    """A student whom a sheet lists, and who has no submission."""

    name: str
    section: str = ""


@dataclass
class LookAlike:
    lab: str
    rows: tuple[Row, Row]
    passages: list[tuple[str, str]]  # The code that matches, as each of the two wrote it.


@dataclass
class Overview:
    """What there is to say about the class as a whole."""

    notices: dict[str, list[str]] = field(default_factory=dict)  # Whom each concerns, if anyone.
    absent: list[Absent] = field(default_factory=list)
    changed: list[tuple[Row, float | None]] = field(default_factory=list)  # With the old total.
    similar: list[LookAlike] = field(default_factory=list)
    next_steps: list[str] = field(default_factory=list)  # What to do on the platform.
