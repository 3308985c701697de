"""Reading the names that learning platforms give to the files of a download."""

import re
from collections.abc import Collection
from dataclasses import dataclass

MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?")
BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
BRIGHTSPACE = re.compile(
    r"(\d+)-\d+ - (.+?) ?- ([^-]*\d{4}),? (\d\d?)[:_]?(\d\d)(?:\s?([AP])M)?(?: - (.+))?", re.I
)
CANVAS = re.compile(r"_(?:(LATE|late)_)?([1-9]\d*)_(?:(\d+)_(.+)|((?:text|link)\.html))")
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([^\W_]+)_(\d+)_(.+)")
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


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


def moodle(name: str) -> Label | None:
    found = MOODLE.fullmatch(name)
    return Label("Moodle", found[1], found[2], found[3] or "") if found else None


def blackboard(name: str) -> Label | None:
    """The student is "<assignment>_<username>" as yet, and a receipt has no file name."""
    if not (found := BLACKBOARD.fullmatch(name)):
        return None
    attempt = "{}-{}-{} {}:{}:{}".format(*found[2].split("-"))
    return Label("Blackboard", found[1], found[1], found[3] or "", attempt)


def brightspace(name: str) -> Label | None:
    if not (found := BRIGHTSPACE.fullmatch(name)):
        return None
    user, student, date, hour, minute, half, file = found.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "P") if half else int(hour)
    time = f"{hours:02}:{minute}"
    month = next((n for n, short in enumerate(MONTHS, 1) if short in date.lower()), 0)
    day = re.search(r"\b\d\d?\b", date)
    if not (month and day):
        doubt = "The dates are not in English, so the attempt graded may not be the newest."
        return Label("Brightspace", student, user, file, f"{date} {time}", doubt=doubt)
    return Label("Brightspace", student, user, file, f"{date[-4:]}-{month:02}-{day[0]:0>2} {time}")


def canvas(name: str, roster: Collection[str]) -> Label | None:
    """A student's name can end in a number and a file's can start with one: `roster` decides."""
    if found := CANVAS_ANONYMOUS.fullmatch(name):
        late, user, upload, file = found.groups("")
        return Label("Canvas", f"anon_{user}", user, file, upload=int(upload), late=bool(late))
    readings = [found for at in range(len(name)) if (found := CANVAS.fullmatch(name, at))]
    if readings and readings[0][1]:  # The late mark stands right before the id.
        del readings[1:]
    readings = [r for r in readings if r[2] in roster] or readings
    readings = [r for r in readings if len(r[2]) > 2] or readings
    if not readings:
        return None
    late, user, upload, file, entry = readings[0].groups("")
    doubt = f"The id in {name} was read as {user}, but may be another." if readings[1:] else ""
    student = name[: readings[0].start()] or user
    return Label("Canvas", student, user, file or entry, "", int(upload or 0), bool(late), doubt)
