"""What late work costs. Nothing is taken off without a time that the platform vouches for."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from gamelabs.classroom.platforms import PLATFORMS
from gamelabs.classroom.records import Lateness
from gamelabs.classroom.schema import Submission
from gamelabs.classroom.tables import figure
from gamelabs.classroom.times import UnclearTime, earliest_moment, moments
from gamelabs.course.settings import Settings
from gamelabs.course.settings_file import END_OF_DAY
from gamelabs.errors import UsageError
from gamelabs.results import LabResult
from gamelabs.text import counted

NO_TIME = "no trustworthy time of handing in is known"
NO_ZONE = "the platform's time has a time zone and the due date has none"
UNCLEAR_EXTENSION = "the platform gives a due date of their own, which cannot be read"


def is_enforced(settings: Settings, lab: str) -> bool:
    return bool(settings.percent_per_day and settings.of(lab).due)


def course_zone(settings: Settings, lab: str) -> tzinfo | None:
    """Return the zone that a time is in if it does not say."""
    if settings.timezone:
        return ZoneInfo(settings.timezone)
    return datetime.fromisoformat(due).tzinfo if (due := settings.of(lab).due) else None


def read_extension(settings: Settings, lab: str, cell: str) -> str:
    """Return the date in a sheet's cell, in ISO 8601."""
    try:
        due = moments(cell, course_zone(settings, lab), END_OF_DAY, one_zone=True)[-1]
    except UnclearTime as why:
        raise UsageError(f'the date "{cell}" {why}. Write it as 2026-10-07 23:59.') from None
    if usual := settings.of(lab).due:
        if due.tzinfo and not course_zone(settings, lab):
            raise UsageError(
                f'"{cell}" has a time zone, but the course has none. Set `timezone` in '
                "course.toml, or leave the zone out."
            )
        if _elapsed(datetime.fromisoformat(usual), due) < -timedelta(minutes=1):
            raise UsageError(
                f'"{cell}" is before {lab} is due for everyone, on {usual[:10]}. An extension must '
                "be later than that."
            )
    return due.isoformat(timespec="seconds")


def lateness(
    settings: Settings,
    lab: LabResult,
    submission: Submission,
    extensions: Sequence[str],
    own_dates: Sequence[str],
) -> Lateness | None:
    """Return a lab's lateness by the latest due date, or None if there is nothing to say.

    `extensions` are from the sheets, and `own_dates` are in the platform's words.
    """
    zone = course_zone(settings, lab.name)
    usual = datetime.fromisoformat(settings.of(lab.name).due)
    if (platform := PLATFORMS[submission.people[0].platform]).has_late_policy:
        reason = f"{platform.name} applies its own late policy, so nothing was taken off here."
        return Lateness(lab.name, 0, reason, due=usual.isoformat())
    dates = [datetime.fromisoformat(extension) for extension in extensions]
    try:
        dates += [moments(text, zone, END_OF_DAY)[-1] for text in own_dates]
    except UnclearTime:
        return _no_deduction(lab, UNCLEAR_EXTENSION, usual)
    dates = [date.replace(tzinfo=zone and (date.tzinfo or zone)) for date in dates]
    due = max([usual, *dates], key=lambda date: _elapsed(usual, date))
    moment = earliest_moment(submission.time, submission.zone, zone)
    return deduction(settings, lab, moment, due, is_extended=due != usual)


def deduction(
    settings: Settings, lab: LabResult, moment: datetime | None, due: datetime, *, is_extended: bool
) -> Lateness | None:
    """Apply the course's policy to work handed in at `moment`. None if there is nothing to say."""
    zone = course_zone(settings, lab.name)
    if moment is None or bool(moment.tzinfo) != bool(due.tzinfo):
        return _no_deduction(lab, NO_ZONE if moment else NO_TIME, due)
    overdue = _elapsed(due, moment)
    if overdue <= timedelta() and not is_extended:
        return None
    whose = "With your extension, it was" if is_extended else "It was"
    reason = f"Handed in on {_in_words(moment, zone)}. {whose} due on {_in_words(due, zone)}."
    times = due.isoformat(), moment.isoformat()
    if overdue <= timedelta(minutes=settings.grace_minutes):
        grace = f" That is within the {settings.grace_minutes:g} minutes' grace."
        return Lateness(lab.name, 0, reason + grace * (overdue > timedelta()), 0, *times)
    days = max(
        1, math.ceil((_on_the_clock(moment, zone) - _on_the_clock(due, zone)) / timedelta(1))
    )
    worth = lab.max_score + settings.of(lab.name).manual_points
    reason += (
        f" That counts as {counted(days, 'day')} late, at {settings.percent_per_day:g}% of "
        f"{figure(worth)} points for each day or part of one."
    )
    points = round(worth * settings.percent_per_day * days / 100, 2)
    return Lateness(lab.name, points, reason, days, *times)


def capped(late: Lateness, score: float) -> Lateness:
    """Return the deduction, reduced if need be so that it cannot take `score` below 0."""
    if late.points <= score:
        return late
    why = f" That would be {figure(late.points)}, but only the {figure(score)} earned can be lost."
    return replace(late, points=score, reason=late.reason + why)


def _no_deduction(lab: LabResult, why: str, due: datetime) -> Lateness:
    return Lateness(
        lab.name, 0, f"Nothing was taken off for lateness, since {why}.", 0, due.isoformat()
    )


def _elapsed(start: datetime, end: datetime) -> timedelta:
    """Return the real time from `start` to `end`.

    Within one zone, Python would subtract the clock readings and ignore a change of summer time.
    """
    return end.astimezone(timezone.utc) - start if start.tzinfo else end - start


def _on_the_clock(moment: datetime, zone: tzinfo | None) -> datetime:
    """Return what the course's clock shows. By that clock, a day may have 23 or 25 hours."""
    return (moment.astimezone(zone or timezone.utc) if moment.tzinfo else moment).replace(
        tzinfo=None
    )


def _in_words(moment: datetime, zone: tzinfo | None) -> str:
    local = moment.astimezone(zone) if zone else moment
    clock = f"{local:%H:%M:%S}".removesuffix(":00")
    return f"{local:%A} {local.day} {local:%B %Y} at {clock} {local.tzname() or ''}".strip()
