"""Feedback as the page lays it out."""

from dataclasses import dataclass

from gamelabs.render.feedback import Part, parts
from gamelabs.results import Feedback


@dataclass
class Told:
    parts: list[Part]
    line: int | None


def told(why: Feedback) -> Told:
    return Told(parts(why), why.line)
