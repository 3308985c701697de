"""What a results folder stores between runs.

Each field here is a key in the store's file. To rename or remove one, raise `FORMAT` and add a
migration. Any text may be a student's or a marker's, so escape it before showing it.
"""

import hashlib
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, cast

from gamelabs import __version__
from gamelabs.results import PYTHON, LabResult

FORMAT = 2
NO_FILE = "none"  # In place of the version of a file.

Key = tuple[str, str]  # A student's name and id, as in their submission.
SheetKind = Literal["teams", "extensions", "overrides", "adjustments"]


@dataclass(frozen=True)
class Person:
    """A student, as a download, a gradebook or a sheet names them."""

    student: str  # As the download calls them.
    id: str
    platform: str = ""  # The one that gave the id.
    name: str = ""  # As the gradebook calls them.
    section: str = ""
    team: str = ""
    aliases: tuple[str, ...] = ()  # Logins, addresses and other numbers.
    due: str = ""  # Their own due date, in the gradebook's words.

    @property
    def key(self) -> Key:
        return self.student, self.id

    @property
    def called(self) -> str:
        return self.name or self.student

    @property
    def label(self) -> str:
        """Return their name, with their id if it differs, to tell them from a namesake."""
        return self.called if self.called == self.id else f"{self.called} [{self.id}]"


@dataclass(frozen=True)
class Remark:
    """What the grader has to say about a submission, beside its score."""

    text: str
    doubt: bool = False  # The score may not be what the student deserves: a person should look.
    lab: str = ""  # Set if it is about the file for one lab.


class CompressedText:
    """A dataclass field that reads as a `str`, but is kept compressed."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = f"_compressed_{name}"

    def __get__(self, record: object, owner: type) -> str:
        if record is None:
            raise AttributeError("The field has no default.")  # `dataclass` asks the class for one.
        return zlib.decompress(getattr(record, self._key)).decode(errors="surrogatepass")

    def __set__(self, record: object, text: str) -> None:
        vars(record)[self._key] = zlib.compress(text.encode(errors="surrogatepass"), level=1)


@dataclass(frozen=True)
class LabFile:
    name: str  # The path within the student's folder, through any archives.
    text: str = cast(str, CompressedText())  # A run holds the code of the whole class.
    modules: dict[str, str] = field(default_factory=dict)  # The student's own that it imports.
    saved: float = field(default=0, compare=False)  # When, in seconds.

    @cached_property
    def version(self) -> str:
        """Return a hash of the code. It starts with a letter, so spreadsheets leave it alone."""
        code = [self.text.rstrip(), *sorted(self.modules.items())]
        return "v" + hashlib.sha256(ascii(code).encode()).hexdigest()[:16]


def version_of(file: LabFile | None) -> str:
    """Return the version of a lab's file, or NO_FILE if none was handed in."""
    return file.version if file else NO_FILE


@dataclass(frozen=True)
class Address:
    """Where a student's feedback goes, in the zip that their platform takes."""

    platform: str
    path: str
    file: str = ""  # The name of the student's own file, if the feedback is shown under it.


@dataclass
class Submission:
    """One attempt by a student or a team. Two are equal if they hold the same facts."""

    people: tuple[Person, ...]
    files: dict[str, LabFile]  # By lab.
    other_files: list[str] = field(default_factory=list)  # Names of those that hold no lab.
    remarks: list[Remark] = field(default_factory=list)
    time: str = ""  # Of handing in, in the platform's words.
    zone: str = ""  # An abbreviation such as EST, where that is given apart from the time.
    upload: int = 0  # Higher for a later one, where the platform numbers them.
    is_draft: bool | None = None  # None where the platform does not tell.
    address: Address | None = None
    fault: str = ""  # Why the machine could not read a file that may hold a lab.
    graded_labs: list[str] = field(default_factory=list)  # The labs being graded when it was given.
    runs: list[int] = field(default_factory=lambda: [0], compare=False)  # The runs it was given to.
    source: str = field(default="", compare=False)  # What `grade` was given. Empty if migrated.
    is_update: bool = False  # It came with --update.
    is_from_page: bool = False  # Its code was read back from feedback of release 0.1.

    @property
    def place(self) -> tuple[object, ...]:
        """Return where it was found. A later submission in the same place is an edit of it."""
        return self.source, self.is_update, self.people, self.time


@dataclass
class Decision:
    """One row of a sheet, with the fields that its kind has. Two are equal if they say the same."""

    student: str = field(compare=False)  # As the row names a student or a team.
    lab: str = ""
    exercise: str = ""
    criterion: str = ""
    line: int | None = None
    points: float | None = None  # An override's score, or an adjustment's points.
    comment: str = ""  # Or an override's reason.
    due: str = ""  # ISO 8601.
    team: str = ""
    sheet: str = field(default="", compare=False)
    row: int = field(default=0, compare=False)  # As a spreadsheet numbers it.
    # The student that `student` was matched to.
    person: Key | None = field(default=None, compare=False)
    made_for: str = field(default="", compare=False)  # The version of the lab's file at the time.


@dataclass
class Sheet:
    kind: SheetKind
    name: str
    decisions: list[Decision]
    guessed_encoding: str = ""
    is_new: bool = field(default=False, init=False)  # This run was given it. That is not stored.


@dataclass
class StoredGradebook:
    name: str
    data: bytes  # The file as it was given.
    column: str  # As --column named the one to fill.


@dataclass
class TraceLine:
    kind: str
    text: str
    place: str
    effects: list[str]
    bars: str


@dataclass
class ShortTrace:
    """The start of the first call that failed."""

    exercise: str
    rows: list[TraceLine]
    repeats: list[int]
    cut: bool


@dataclass
class Result:
    """What the checks gave for some files, whoever handed them in."""

    seed: int
    suites: str
    labs: list[LabResult]  # As in the public record, from which no key is ever taken away.
    traces: dict[str, ShortTrace] = field(default_factory=dict)  # By lab, and of one at most.
    fault: str = ""  # Of the grader. Then there are no `labs`.
    python: str = PYTHON
    version: str = __version__
    files_key: str = ""  # A hash of the files.
    grader_key: str = ""  # A hash of all else that decided it.


@dataclass
class LastGrade:
    """What the last run gave a student, so that the next run can report changes."""

    person: Key
    total: float | None
    versions: dict[str, str]  # By lab, of the file that counted.
    parts: dict[str, float]  # The points that each step of the score gave or took.
    comments: list[str]
    grader_key: str  # Of their result.


@dataclass
class Header:
    """The store's first line."""

    format: int = FORMAT
    seed: int | None = None
    labs: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # Files that belong to nobody.
    has_course: bool = False  # It was graded with a course of the instructor's own.
