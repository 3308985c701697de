"""What late work costs. Nothing is taken off without a time that the platform vouches for."""

import math
from collections import defaultdict
from datetime import datetime, timedelta, timezone, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

from gamelabs import course
from gamelabs.classroom.decisions.rows import Scope
from gamelabs.classroom.remarks import count
from gamelabs.classroom.roll.members import Member
from gamelabs.classroom.rows import Lateness
from gamelabs.classroom.tables import figure, read_table
from gamelabs.classroom.times import Stamp, UnclearTime, read_time
from gamelabs.course.settings_file import END_OF_DAY
from gamelabs.errors import UsageError
from gamelabs.records import LabResult

COLUMNS = ["student", "lab", "due"]
DAY = timedelta(hours=24)
NO_ZONE = "the platform's time has a time zone and the due date has none"
CANVAS = "Canvas applies its own late policy, so nothing was taken off here."


def read_extensions(path: Path, scope: Scope) -> dict[Member, dict[str, str]]:
    sheet = read_table(path, COLUMNS)
    extensions: dict[Member, dict[str, str]] = defaultdict(dict)
    for row in sheet.body:
        student, name, cell = (sheet.get(row, title) for title in COLUMNS)
        with sheet.at(row):
            if lab := scope.lab(name):
                due = _extended(lab, cell).isoformat(timespec="seconds")
                for member in scope.whose(student, even_without_work=True):
                    if extensions[member].setdefault(lab, due) != due:
                        raise UsageError(f"an earlier row gives {student} another date for {lab}.")
    return dict(extensions)


def is_enforced(lab: str) -> bool:
    settings = course.current().settings
    return bool(settings.percent_per_day and settings.of(lab).due)


def lateness(lab: LabResult, stamp: Stamp, extension: str) -> Lateness | None:
    """None if there is nothing to say."""
    if not is_enforced(lab.name):
        return None
    due = datetime.fromisoformat(extension or course.current().settings.of(lab.name).due)
    if stamp.by_canvas:
        return Lateness(lab.name, 0, CANVAS, due=due.isoformat())
    return deduction(lab, stamp.moment(_zone(lab.name)), due, is_extended=bool(extension))


def deduction(
    lab: LabResult, moment: datetime | None, due: datetime, *, is_extended: bool
) -> Lateness | None:
    """Apply the course's policy to work handed in at `moment`. None if there is nothing to say."""
    settings, zone = course.current().settings, _zone(lab.name)
    if moment is None or bool(moment.tzinfo) != bool(due.tzinfo):
        why = NO_ZONE if moment else "no trustworthy time of handing in is known"
        reason = f"Nothing was taken off for lateness, since {why}."
        return Lateness(lab.name, 0, reason, due=due.isoformat())
    overdue = _elapsed(due, moment)
    if overdue <= timedelta() and not is_extended:
        return None
    whose = "With your extension, it was" if is_extended else "It was"
    reason = f"Handed in on {_in_words(moment, zone)}. {whose} due on {_in_words(due, zone)}."
    times = due.isoformat(), moment.isoformat()
    if overdue <= timedelta(minutes=settings.grace_minutes):
        grace = f" That is within the {settings.grace_minutes:g} minutes' grace."
        return Lateness(lab.name, 0, reason + grace * (overdue > timedelta()), 0, *times)
    days = math.ceil(overdue / DAY)
    points = min(lab.score, round(lab.max_score * settings.percent_per_day * days / 100, 2))
    reason += (
        f" That counts as {count(days, 'day')} late, at {settings.percent_per_day:g}% of "
        f"{figure(lab.max_score)} points for each day or part of one."
    )
    return Lateness(lab.name, points, reason, days, *times)


def _extended(lab: str, cell: str) -> datetime:
    try:
        due = read_time(cell, END_OF_DAY)
    except UnclearTime as why:
        raise UsageError(f'the date "{cell}" {why}. Write it as 2026-10-07 23:59.') from None
    due = due if due.tzinfo else due.replace(tzinfo=_zone(lab))
    if usual := course.current().settings.of(lab).due:
        if due.tzinfo and not _zone(lab):
            raise UsageError(f'"{cell}" has a time zone, so course.toml needs its timezone too.')
        if _elapsed(datetime.fromisoformat(usual), due) < -timedelta(minutes=1):
            raise UsageError(f'"{cell}" is before {lab} is due for everyone, on {usual[:10]}.')
    return due


def _zone(lab: str) -> tzinfo | None:
    """The one that a time is in if it does not say."""
    settings = course.current().settings
    if settings.timezone:
        return ZoneInfo(settings.timezone)
    return datetime.fromisoformat(due).tzinfo if (due := settings.of(lab).due) else None


def _elapsed(start: datetime, end: datetime) -> timedelta:
    """Within one zone, Python would subtract the clocks' readings, across summer time too."""
    return end.astimezone(timezone.utc) - start if start.tzinfo else end - start


def _in_words(moment: datetime, zone: tzinfo | None) -> str:
    local = moment.astimezone(zone) if zone else moment
    clock = f"{local:%H:%M:%S}".removesuffix(":00")
    return f"{local:%A} {local.day} {local:%B %Y} at {clock} {local.tzname() or ''}".strip()
