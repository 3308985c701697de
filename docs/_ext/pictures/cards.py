"""Shuffles measured, and a game of War that never ends."""

import random
from collections import Counter
from collections.abc import Callable
from itertools import permutations

from pictures.svg import arrow, drawing, line, rectangle, text

SHUFFLES = 3000
ACCEPTED = (11, 23)  # Percent of the shuffles, for each order.

Position = tuple[tuple[int, ...], tuple[int, ...]]  # Two hands, of cards that are only numbers.


def shuffles() -> str:
    draws = random.Random(0)
    fair = _bars("Fair: tags from a huge range", lambda _: draws.random(), "blue")
    biased = _bars("Biased: tags 0, 1 or 2", lambda _: draws.randrange(3), "orange")
    return fair + biased


def _bars(title: str, draw_tag: Callable[[str], float], colour: str) -> str:
    def height(percent: float) -> float:
        return 200 - 4 * percent

    counts = Counter(tuple(sorted("AKQ", key=draw_tag)) for _ in range(SHUFFLES))
    shares = {"".join(order): 100 * counts[order] / SHUFFLES for order in permutations("AKQ")}
    low, high = ACCEPTED
    parts = [text(140, 12, title, "strong")]
    parts.append(rectangle(5, height(high), 270, height(low) - height(high), "band"))
    for column, (order, share) in enumerate(shares.items()):
        x = 28 + 45 * column
        parts.append(rectangle(x - 15, height(share), 30, height(0) - height(share), colour))
        parts += [text(x, height(share) - 10, f"{share:.0f}%"), text(x, 214, order)]
    parts.append(line([(5, height(0)), (275, height(0))]))
    told = ", ".join(f"{order} {share:.0f}%" for order, share in shares.items())
    return drawing(280, 226, f"{title}. {told}", parts)


def circles() -> str:
    positions = _shortest_circle()
    parts = [text(56, 12, "Player 0", "left strong"), text(176, 12, "Player 1", "left strong")]
    for row, hands in enumerate(positions):
        y = 46 + 42 * row
        parts.append(text(0, y, f"trick {row + 1}", "left quiet"))
        winner = max(hands)
        for left, hand in zip((56, 176), hands, strict=True):
            for place, card in enumerate(hand):
                look = "shape marked" if hand is winner and place == 0 else "shape"
                parts.append(rectangle(left + 30 * place, y - 17, 26, 34, look, corner=4))
                parts.append(text(left + 30 * place + 13, y, f"{card}♠"))
    last = 46 + 42 * (len(positions) - 1)
    parts.append(arrow([(250, last), (285, last), (285, 46), (250, 46)]))
    told = f"Four cards are back in the same hands and order after {len(positions)} tricks."
    return drawing(290, last + 22, told, parts)


def _shortest_circle() -> list[Position]:
    games = [_play((cards[:2], cards[2:])) for cards in permutations(range(2, 6))]
    return min((game[:-1] for game in games if game[0] == game[-1]), key=len)


def _play(start: Position) -> list[Position]:
    """The positions, with tricks picked up in seat order, until a hand is empty or one repeats."""
    seen = [start]
    while all(seen[-1]) and seen[-1] not in seen[:-1]:
        (a, *first), (b, *second) = seen[-1]
        (first if a > b else second).extend([a, b])
        seen.append((tuple(first), tuple(second)))
    return seen
