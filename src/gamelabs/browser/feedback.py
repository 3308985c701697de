"""Feedback as the page lays it out."""

from dataclasses import dataclass

from gamelabs.render.feedback import Part, parts
from gamelabs.results import Feedback


@dataclass
class ShownFeedback:
    parts: list[Part]
    line: int | None


def shown_feedback(why: Feedback) -> ShownFeedback:
    return ShownFeedback(parts(why), why.line)
