"""What a run works out and hands to the reports. Any text may be a student's or a marker's."""

from dataclasses import dataclass, field

from gamelabs.classroom.schema import Decision, LabFile, Person, Remark, Result, version_of
from gamelabs.course.course import Course
from gamelabs.results import PYTHON, LabResult

LISTED_LINES = 5000  # Of one file, in feedback.

Notices = dict[str, list[str]]  # Each notice's text, and whom it concerns, if anyone.


@dataclass(frozen=True)
class RunSettings:
    """The settings of a run, which are the same for every student."""

    course: Course
    labs: list[str]
    titles: list[str]
    max_score: float  # With the points that a marker gives.
    seed: int
    suites: str
    python: str = PYTHON
    manual: dict[str, dict[str, float]] = field(default_factory=dict)  # By lab and criterion.


@dataclass(frozen=True)
class Lateness:
    """The deduction for a lab that was late, had an extension, or has no usable hand-in time."""

    lab: str
    points: float  # Taken off.
    reason: str  # Whole sentences, for the student.
    days: int = 0
    due: str = ""  # ISO 8601.
    handed_in: str = ""  # Likewise, or empty if that is not known.


@dataclass(frozen=True)
class Mark:
    """A marker's points for one criterion."""

    lab: str
    criterion: str
    points: float | None  # None until it is marked.
    max_points: float


@dataclass(frozen=True)
class UploadedScore:
    """A total as the platform gets it."""

    platform: str
    score: float
    max_score: float


@dataclass(eq=False)
class Grade:
    """One student's final score, with all that it was made from."""

    person: Person
    page: str  # The path of their feedback, within the results.
    result: Result  # What the checks gave. After a fault of the grader, there are no `labs`.
    files: dict[str, LabFile] = field(default_factory=dict)  # By lab.
    labs: list[LabResult] = field(default_factory=list)  # After overrides.
    handed_in: list[str] = field(default_factory=list)  # The labs with more than the stub.
    remarks: list[Remark] = field(default_factory=list)
    overrides: list[Decision] = field(default_factory=list)
    adjustments: list[Decision] = field(default_factory=list)  # With the rows that give `marks`.
    marks: list[Mark] = field(default_factory=list)
    late: list[Lateness] = field(default_factory=list)
    scores: dict[str, float | None] = field(default_factory=dict)  # By lab. None until marked.
    total: float | None = None  # None after a fault of the grader, or until all is marked.
    uploaded: UploadedScore | None = None

    @property
    def unmarked(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.points is None]

    def is_outdated(self, decision: Decision) -> bool:
        """Whether the lab's file has changed since the decision was made."""
        file = self.files.get(decision.lab)
        return decision.made_for not in ("", version_of(file))

    def line_of(self, row: Decision) -> str | None:
        """Return the line of code that a comment is on, if the file still has it."""
        if not (row.line and row.lab in self.files) or self.is_outdated(row):
            return None
        lines = self.files[row.lab].text.rstrip().split("\n")[:LISTED_LINES]
        return lines[row.line - 1] if row.line <= len(lines) else None

    def line_comments(self, lab: str) -> dict[int, list[Decision]]:
        """Return the comments that can stand beside a line, by its number."""
        comments: dict[int, list[Decision]] = {}
        for row in self.adjustments:
            if row.lab == lab and row.line and self.line_of(row) is not None:
                comments.setdefault(row.line, []).append(row)
        return comments

    def checked_score(self, override: Decision) -> float:
        """Return what the checks gave the exercise that an override is for."""
        exercises = (
            e for lab in self.result.labs if lab.name == override.lab for e in lab.exercises
        )
        return sum(each.score for each in exercises if each.name == override.exercise)


@dataclass(frozen=True)
class Change:
    """A total that differs from the last run's."""

    grade: Grade
    old_total: float | None
    why: str  # Such as "other work on cards, lateness -2".


@dataclass
class Overview:
    """What there is to say about the class as a whole."""

    notices: Notices = field(default_factory=dict)
    absent: list[Person] = field(default_factory=list)  # Listed in a sheet, with no submission.
    changes: list[Change] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)  # A few words on each that is in force.
    next_steps: list[str] = field(default_factory=list)  # What to do on the platform.
