"""Gradescope's export, whose folders are only numbered. A file beside them says whose each is."""

import re
from typing import Any

from gamelabs.classroom.files import MB, Entry, tidy
from gamelabs.classroom.intake.platforms import Label
from gamelabs.classroom.names import Person
from gamelabs.classroom.times import Stamp
from gamelabs.course.saved import Unreadable
from gamelabs.errors import UsageError
from gamelabs.text import decode_source

METADATA = "submission_metadata.yml"
FOLDER = re.compile(r"submission_\d+")
TEAM = "Submission "  # With its number, the name of a team.


def gradescope_labels(tops: dict[str, list[Entry]]) -> dict[str, Label]:
    if METADATA not in tops or not any(map(FOLDER.fullmatch, tops)):
        return {}
    import yaml  # Students' copies of gamelabs go without it.

    try:
        text = decode_source(tops[METADATA][0].read(500 * MB))
        # This loader builds no objects, and leaves an id such as 007 as it is.
        records = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            top: _label(top, record) for top, record in records.items() if FOLDER.fullmatch(top)
        }
    except (Unreadable, yaml.YAMLError, AttributeError, TypeError) as error:
        raise UsageError(
            f"{METADATA} is damaged, so nothing says whose work is whose. Export it again."
        ) from error


def _label(top: str, record: dict[str, Any]) -> Label:
    submitters = record.get(":submitters") or []
    team = top.replace("submission_", TEAM) if submitters[1:] else ""
    first, *partners = [_person(each, team) for each in submitters] or [Person(top, top)]
    when = Stamp(tidy(record.get(":created_at", "")))
    return Label("Gradescope", first.student, first.id, when=when, submitters=(first, *partners))


def _person(submitter: dict[str, str], team: str) -> Person:
    name, number, email = (tidy(submitter.get(key, "")) for key in (":name", ":sid", ":email"))
    user = (number if number not in ("~", "null") else "") or email or name
    return Person(name or user, user, "Gradescope", team=team, aliases=(email,) if email else ())
