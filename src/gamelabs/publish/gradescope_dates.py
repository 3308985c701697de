"""Lateness on Gradescope, from the dates in a submission's `submission_metadata.json`."""

import json
import sys
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from pathlib import Path

from gamelabs.classroom.lateness import capped, deduction
from gamelabs.classroom.records import Lateness
from gamelabs.classroom.times import FRACTION
from gamelabs.course.settings import Settings
from gamelabs.results import HIDDEN, LabResult

FIRST_ZONE = timezone(timedelta(hours=14))  # The zone that reaches any time of day first.
UNKNOWN = "Nothing was taken off for lateness, since Gradescope's dates could not be read."


@dataclass(frozen=True)
class Dates:
    handed_in: datetime
    usual_due: datetime  # The assignment's.
    own_due: datetime  # The student's, or the latest in their group.


def read_dates(metadata: Path) -> Dates | None:
    """Return the submission's dates. If they cannot be read, log why and return None."""
    try:
        record = json.loads(metadata.read_bytes())
        usual = _moment(record["assignment"]["due_date"])
        own = [(user.get("assignment") or {}).get("due_date") for user in record.get("users", [])]
        latest = max((_moment(due) if due else usual for due in own), default=usual)
        return Dates(_moment(record["created_at"]), usual, latest)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        print(f"The dates in {metadata} cannot be read: {error!r}", file=sys.stderr)
        return None


def _moment(text: str) -> datetime:
    """Parse one of Gradescope's times, dropping any fraction of a second as `grade` does."""
    return datetime.strptime(FRACTION.sub("", text), "%Y-%m-%dT%H:%M:%S%z")


def lateness(settings: Settings, lab: LabResult, dates: Dates | None) -> Lateness | None:
    """Return what the lab loses, or None if there is nothing to say."""
    if not (late := _deduction(settings, lab, dates)):
        return None
    if any(exercise.name.endswith(HIDDEN) for exercise in lab.exercises):
        return replace(late, points=min(late.points, lab.score))  # `capped` would reveal the score.
    return capped(late, lab.score)


def _deduction(settings: Settings, lab: LabResult, dates: Dates | None) -> Lateness | None:
    """Return the late deduction, before it is capped at the score.

    Students were told both Gradescope's due date and the course's, so the later one counts.
    """
    if not (settings.percent_per_day and lab.file):
        return None
    if dates is None:
        return Lateness(lab.name, 0, UNKNOWN)
    if listed := settings.of(lab.name).due:
        due = datetime.fromisoformat(listed)
        if due.replace(tzinfo=due.tzinfo or FIRST_ZONE) > dates.own_due:
            return deduction(settings, lab, dates.handed_in, due, is_extended=False)
    is_extended = dates.own_due > dates.usual_due
    return deduction(settings, lab, dates.handed_in, dates.own_due, is_extended=is_extended)
