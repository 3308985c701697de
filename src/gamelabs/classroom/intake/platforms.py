"""Reading the names that learning platforms give to the files of a download."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from gamelabs.classroom.names import Person, words
from gamelabs.classroom.times import Stamp

# Students in no group share a folder that has no number.
MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?")
BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
BRIGHTSPACE = re.compile(
    r"(\d+)-\d+ - (.+?) ?- ([^-]*\d{4}),? (\d\d?)[:_]?(\d\d)(?:\s?([AP])M)?(?: - (.+))?", re.I
)
CANVAS = re.compile(r"_(?:(LATE|late)_)?([1-9]\d*)_(?:(\d+)_(.+)|((?:text|link)\.html))")
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([^\W_]+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
UNCLEAR_DATE = "A date is unclear, so the attempt graded may not be the newest."


@dataclass(frozen=True)
class Label:
    """What the name of a file or folder says about it."""

    platform: str  # Empty for a plain folder or zip.
    student: str
    id: str
    file: str = ""  # The student's own name for it.
    attempt: str = ""  # A date and time that sorts as text.
    upload: int = 0
    late: bool = False
    doubt: str = ""
    when: Stamp = field(default_factory=Stamp)
    folder: str = ""  # How the names of this attempt's files begin, where feedback needs that.
    submitters: tuple[Person, ...] = ()  # Where the download lists them.


def moodle(name: str) -> Label | None:
    found = MOODLE.fullmatch(name)
    return Label("Moodle", found[1], found[2] or found[1], found[3] or "") if found else None


def blackboard(name: str) -> Label | None:
    """The student is "<assignment>_<username>" as yet, and a receipt has no file name."""
    if not (found := BLACKBOARD.fullmatch(name)):
        return None
    attempt = "{}-{}-{} {}:{}:{}".format(*found[2].split("-"))
    return Label("Blackboard", found[1], found[1], found[3] or "", attempt, when=Stamp(attempt))


def brightspace(name: str) -> Label | None:
    if not (found := BRIGHTSPACE.fullmatch(name)):
        return None
    user, student, date, hour, minute, half, file = found.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "P") if half else int(hour)
    when = Stamp(f"{date} {hours:02}:{minute}")
    folder = name.removesuffix(file) if file else f"{name}/"
    if moment := when.moment(None):
        attempt, doubt = f"{moment:%Y-%m-%d %H:%M}", ""
    else:
        attempt, doubt = when.text, UNCLEAR_DATE
    return Label("Brightspace", student, user, file, attempt, doubt=doubt, when=when, folder=folder)


def is_test_student(name: str) -> bool:
    """Canvas makes one for an instructor who looks at the course as a student."""
    return "".join(words(name)) in ("teststudent", "studenttest")


def canvas(name: str, roster: Collection[str]) -> Label | None:
    """A student's name can end in a number and a file's can start with one: `roster` decides."""
    if found := CANVAS_ANONYMOUS.fullmatch(name):
        return _canvas(f"anon_{found[2]}", found)
    readings = [found for at in range(len(name)) if (found := CANVAS.fullmatch(name, at))]
    if readings and readings[0][1]:  # The late mark stands right before the id.
        del readings[1:]
    readings = [r for r in readings if r[2] in roster] or readings
    readings = [r for r in readings if len(r[2]) > 2] or readings
    if not readings:
        return None
    best, *others = readings
    doubt = f"The id in {name} was read as {best[2]}, but may be another." if others else ""
    return _canvas(name[: best.start()] or best[2], best, doubt)


def _canvas(student: str, found: re.Match[str], doubt: str = "") -> Label:
    late, user, upload, file, entry = found.groups("")
    file, when = file or entry, Stamp(by_canvas=True)
    return Label("Canvas", student, user, file, "", int(upload or 0), bool(late), doubt, when)
