"""Gradescope's export, whose folders are only numbered. A file beside them says whose each is."""

import re
from collections.abc import Collection
from typing import Any

from gamelabs.classroom.files import MB, tidy
from gamelabs.classroom.platforms.base import Label, Platform, Tops
from gamelabs.classroom.schema import Person
from gamelabs.errors import UsageError
from gamelabs.program.files import Unreadable
from gamelabs.text import decode_source

FOLDER = re.compile(r"submission_\d+")


class Gradescope(Platform):
    name = "Gradescope"
    index_file = "submission_metadata.yml"
    lists_partners = True
    which_gradebook = "your learning platform's export of grades"

    @classmethod
    def labels(cls, tops: Tops, ids: Collection[str]) -> dict[str, Label]:
        if cls.index_file not in tops or not any(map(FOLDER.fullmatch, tops)):
            return {}
        import yaml  # Students' copies of gamelabs go without it.

        try:
            text = decode_source(tops[cls.index_file][0].read(500 * MB))
            # This loader builds no objects, and leaves an id such as 007 as it is.
            records = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            return {
                top: _label(top, each) for top, each in records.items() if FOLDER.fullmatch(top)
            }
        except (Unreadable, yaml.YAMLError, AttributeError, TypeError) as error:
            raise UsageError(
                f"{cls.index_file} is damaged, so the submissions cannot be matched to students. "
                "Export the submissions from Gradescope again."
            ) from error


def _label(top: str, record: dict[str, Any]) -> Label:
    submitters = record.get(":submitters") or []
    team = top.replace("submission_", "Submission ") if submitters[1:] else ""
    people = [_person(each, team) for each in submitters] or [Person(top, top)]
    return Label(tuple(people), time=tidy(record.get(":created_at", "")))


def _person(submitter: dict[str, str], team: str) -> Person:
    name, number, email = (tidy(submitter.get(key, "")) for key in (":name", ":sid", ":email"))
    user = (number if number not in ("~", "null") else "") or email or name
    aliases = (email,) if email else ()
    return Person(name or user, user, Gradescope.name, team=team, aliases=aliases)
