"""Who beats whom, as a circle and as a table."""

import cmath

from pictures.svg import arrow, drawing, tag, text

NAMES = dict(enumerate(("rock", "spock", "paper", "lizard", "scissors"), start=1))
WINNERS = ("tie", "computer", "computer", "human", "human")  # By remainder.


def circle() -> str:
    places = {n: 180 + 178j + cmath.rect(135, cmath.tau * ((n - 1) / 5 - 1 / 4)) for n in NAMES}
    wins = [(a, b) for a in NAMES for b in NAMES if (a - b) % 5 in (1, 2)]
    parts = []
    for winner, loser in wins:
        way = places[loser] - places[winner]
        margin = 41 * way / abs(way)
        ends = places[winner] + margin, places[loser] - margin
        parts.append(arrow([(end.real, end.imag) for end in ends]))
    for number, place in places.items():
        x, y = place.real, place.imag
        parts.append(tag("circle", cx=x, cy=y, r=37, class_="shape"))
        parts += [text(x, y - 11, number, "strong"), text(x, y + 8, NAMES[number])]
    return drawing(360, 330, "; ".join(f"{NAMES[a]} beats {NAMES[b]}" for a, b in wins), parts)


def outcomes() -> str:
    corner = tag("td", "computer →<br>human ↓")
    rows = [corner + "".join(_heading(computer, "col") for computer in NAMES)]
    for human in NAMES:
        remainders = [(computer - human) % 5 for computer in NAMES]
        rows.append(_heading(human, "row") + "".join(map(_cell, remainders)))
    return tag("table", "".join(tag("tr", row) for row in rows), class_="outcomes")


def _heading(number: int, scope: str) -> str:
    return tag("th", tag("b", str(number)) + NAMES[number], scope=scope)


def _cell(remainder: int) -> str:
    winner = WINNERS[remainder]
    return tag("td", tag("b", str(remainder)) + winner, class_=winner)
