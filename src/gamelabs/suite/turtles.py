"""What student code has drawn with `turtle`. Points are the turtle's own, to six decimal places."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from gamelabs.remote.caller import current_caller

Point = tuple[float, float]


class Stroke(NamedTuple):
    """One straight stroke. A circle is many."""

    start: Point
    end: Point
    color: str
    width: float

    @property
    def length(self) -> float:
        return round(math.dist(self.start, self.end), 4)


class Dot(NamedTuple):
    position: Point
    color: str
    size: float


class Fill(NamedTuple):
    points: list[Point]
    color: str


class Text(NamedTuple):
    text: str
    position: Point


@dataclass(frozen=True)
class Drawing:
    lines: list[Stroke]
    dots: list[Dot]
    fills: list[Fill]
    texts: list[Text]


def drawing() -> Drawing:
    """Return what is on the screen. It is empty as a test begins, and as `lab.run` does."""
    marks = current_caller().operate("drawing", None, logged=False)
    return Drawing(
        [
            Stroke(ends[0], ends[1], colour, width)
            for kind, ends, colour, width in marks
            if kind == "line"
        ],
        [Dot(points[0], colour, size) for kind, points, colour, size in marks if kind == "dot"],
        [Fill(points, colour) for kind, points, colour, _ in marks if kind == "fill"],
        [Text(text, points[0]) for kind, points, _, text in marks if kind == "text"],
    )
