"""Just enough SVG. A drawing about 360 units wide stays legible on a phone."""

import cmath
from collections.abc import Iterable
from html import escape

Point = tuple[float, float]


def tag(name: str, inside: str = "", /, **attributes: object) -> str:
    """An element. In an attribute's name, `_` stands for `-` and is dropped from the end."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_short(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{inside}</{name}>"


def drawing(width: int, height: int, description: str, parts: Iterable[str]) -> str:
    box, size = f"0 0 {width} {height}", f"max-width: {width * 1.25}px"
    return tag("svg", "".join(parts), viewBox=box, style=size, role="img", aria_label=description)


def text(x: float, y: float, words: object, look: str = "") -> str:
    """Text that is centred on the point, unless its look is `left` or `right`."""
    return tag("text", escape(str(words)), x=x, y=y, dy="0.35em", class_=look)


def rectangle(x: float, y: float, width: float, height: float, look: str, corner: int = 0) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, rx=corner, class_=look)


def line(points: Iterable[Point], look: str = "") -> str:
    return tag("polyline", points=_points(points), class_=look)


def polygon(points: Iterable[Point], look: str = "") -> str:
    return tag("polygon", points=_points(points), class_=look)


def arrow(points: list[Point], look: str = "") -> str:
    before, tip = complex(*points[-2]), complex(*points[-1])
    back = (before - tip) / abs(before - tip)
    head = [tip, *(tip + back * cmath.rect(10, angle) for angle in (-0.4, 0.4))]
    neck = tip + 6 * back
    shaft = line([*points[:-1], (neck.real, neck.imag)], look)
    return shaft + polygon([(corner.real, corner.imag) for corner in head], f"head {look}")


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _short(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)
