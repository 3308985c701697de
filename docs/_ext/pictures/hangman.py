"""Simulated games closing in on the exact odds. Both come from the stub's given code."""

import math
import random
import runpy
from functools import cache
from itertools import accumulate
from statistics import mean
from typing import Any

from gamelabs.course.course import installed_course
from pictures.svg import Point, drawing, line, text

GAMES = 10_000
RUNS = ("blue", "orange", "green")
LOWEST = 85  # The percentage at the foot of the chart.


def odds() -> str:
    given = runpy.run_path(str(installed_course().stub_path("hangman")))
    exact = 100 * (1 - mean(_chance_to_guess(word, given) for word in given["WORDS"]))
    parts = _axes()
    for seed, colour in enumerate(RUNS, start=1):
        draws = random.Random(seed)
        wins = list(accumulate(_player1_wins(given, draws) for _ in range(GAMES)))
        shown = sorted({round(10 * (GAMES / 10) ** (step / 200)) for step in range(201)})
        parts.append(line([_place(n, 100 * wins[n - 1] / n) for n in shown], colour))
    parts.append(line([_place(10, exact), _place(GAMES, exact)], "dashed"))
    parts.append(text(*_place(GAMES, exact - 2.5), f"true odds: {exact:.1f}%", "right strong"))
    return drawing(400, 265, f"Three runs wander at first, then settle at {exact:.1f}%.", parts)


def _chance_to_guess(word: str, given: dict[str, Any]) -> float:
    @cache
    def chance(hidden: int, lives: int) -> float:
        if not hidden or not lives:
            return float(lives > 0)
        hit = hidden / len(given["ALPHABET"])
        return hit * chance(hidden - 1, lives) + (1 - hit) * chance(hidden, lives - 1)

    return chance(len(set(word)), given["MAX_MISSES"])


def _player1_wins(given: dict[str, Any], draws: random.Random) -> int:
    given["new_game"](draws.choice(given["WORDS"]))
    answer = ""
    while not answer.startswith("You"):
        answer = given["hangman_guess"](draws.choice(given["ALPHABET"]))
    return int(answer.startswith("You lose"))


def _place(games: int, percent: float) -> Point:
    across = math.log(games / 10, GAMES / 10)
    return 45 + 330 * across, 35 + 185 * (100 - max(percent, LOWEST)) / (100 - LOWEST)


def _axes() -> list[str]:
    parts = [text(0, 10, "Games won by player 1", "left strong")]
    for percent in range(LOWEST, 101, 5):
        left, right = _place(10, percent), _place(GAMES, percent)
        parts.append(line([left, right], "grid"))
        parts.append(text(left[0] - 6, left[1], f"{percent}%", "right quiet"))
    for games in (10, 100, 1_000, GAMES):
        parts.append(text(_place(games, LOWEST)[0], 235, f"{games:,}", "quiet"))
    return [*parts, text(210, 256, "games played so far", "quiet")]
