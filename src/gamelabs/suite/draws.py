"""The statistical check of a function that should pick a number at random."""

import math
import operator
from collections import Counter

from gamelabs.suite import active
from gamelabs.suite.batches import Calls, Group
from gamelabs.suite.lab import Lab
from gamelabs.suite.mistake import Mistake
from gamelabs.suite.values import show

DRAWS = 3000
FALSE_ALARM = 1e-8

SAME_DRAW = Mistake(
    "draws only once",
    "The answer never changes. Is the random number drawn inside the function, at each call, "
    "and without a random.seed() that starts it over?",
)
LAST_NEVER_DRAWN = Mistake(
    "last choice never drawn",
    "Some ways of drawing a number include their upper bound, and some stop just short of it.",
)
OUT_OF_RANGE = Mistake(
    "draws outside the range",
    "Check both bounds. What are the lowest and the highest number that your draw can give?",
)
UNEVEN = Mistake(
    "uneven draws",
    "Every choice needs the same chance at every call, whatever came before. Rounding, or "
    "folding a spare number onto another, gives some choices more.",
)


def expect_fair_draws(lab: Lab, name: str, choices: range) -> None:
    """Require that the function `name` draws evenly and afresh from 2 to 20 `choices`."""
    draws: list[int] = []
    for group in Calls(active.caller(), "call", name, count=DRAWS).in_groups():
        if set(map(type, group.values)) != {int} or not set(group.values).issubset(choices):
            _fail_on_stray(group, choices)
        draws, call = draws + group.values, group.last
    counts, chance = Counter(draws), 1 / len(choices)
    if len(counts) == 1:
        call.fail(f"returned {draws[0]} in every one of {DRAWS:,} calls.", SAME_DRAW)
    if missing := [choice for choice in choices if choice not in counts]:
        suspects = {LAST_NEVER_DRAWN: missing == [choices[-1]], OUT_OF_RANGE: True}
        call.fail(f"never returned {missing[0]} in {DRAWS:,} calls.", suspects)
    # In fair draws, each one repeats the one before with the same chance, independently.
    events = {f"returned {choice}": counts[choice] for choice in choices}
    events["repeated its last answer"] = sum(map(operator.eq, draws, draws[1:]))
    for event, count in events.items():
        if _surprise(count / DRAWS, chance) > math.log(2 * len(events) / FALSE_ALARM):
            rate = f"{count / DRAWS:.0%} of {DRAWS:,} calls"
            call.fail(f"{event} in {rate}, but should do so in about {chance:.0%}.", UNEVEN)


def _fail_on_stray(group: Group, choices: range) -> None:
    for call in map(group.call, range(len(group.values))):
        if type(call.value) is not int or call.value not in choices:
            wanted = f"a whole number from {choices[0]} to {choices[-1]}"
            call.fail(
                f"returned {show(call.returns_a(int))}, but should return {wanted}.", OUT_OF_RANGE
            )


def _surprise(rate: float, chance: float) -> float:
    """By Chernoff's bound, a rate this far to one side has a chance below exp(-surprise).

    So two sides of each event, held to the threshold above, fail below `FALSE_ALARM` in all.
    """
    sides = ((rate, chance), (1 - rate, 1 - chance))
    return DRAWS * sum(seen * math.log(seen / due) for seen, due in sides if seen)
