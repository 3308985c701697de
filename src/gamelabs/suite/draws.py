"""Statistical checks of code that should draw at random. See `docs/lab-fixture.md` for bounds."""

import math
import operator
import re
from collections import Counter
from collections.abc import Hashable, Sequence

from gamelabs.remote.call import Call
from gamelabs.remote.caller import current_caller
from gamelabs.remote.requests import CallBatch, Calls
from gamelabs.remote.values import show
from gamelabs.results import Mistake
from gamelabs.suite.lab import Lab

DRAWS = 3000
ENOUGH_DRAWS = 250  # Of a slow function.
LOOKS = 5  # At the rates, at most. The draws are doubled between one look and the next.
LOOKS_UNEVEN = 0.013  # A choice's rate that is this far from its chance calls for another look.
FALSE_ALARM = 1e-8  # For each test: of the rates, for a cycle, and for a typed list.

SAME_DRAW = Mistake(
    "draws only once",
    "The answer never changes, as happens when a draw is made outside the function, or after "
    "random.seed(). Does each call make a new draw, and return it?",
)
LAST_NEVER_DRAWN = Mistake(
    "last choice never drawn",
    "The highest choice never comes up. Some functions of `random` can give their upper bound, and "
    "some stop just below it. What is the highest number that yours can give?",
)
NEVER_DRAWN = Mistake(
    "a choice is never drawn",
    "One of the choices never comes up. Which numbers can your code give?",
)
OUT_OF_RANGE = Mistake(
    "draws outside the range",
    "Its answers do not cover exactly the right range. What are the lowest and the highest number "
    "that your code can give?",
)
UNEVEN = Mistake(
    "uneven draws",
    "The choices are not equally likely at every call. Does your code have the same number of "
    "ways to reach each one, whatever came before?",
)
PATTERN = Mistake(
    "answers follow a pattern",
    "The answers come in a fixed order. Each call should make a new draw with `random`.",
)


def expect_fair_draws(lab: Lab, name: str, choices: range) -> None:
    """Require that the function `name` draws evenly and afresh from 2 to 20 `choices`."""
    draws, last = _draw(name, choices, DRAWS, ENOUGH_DRAWS)
    _expect_even_rates(last, draws, choices)
    expect_no_cycle(lab, draws, 1 / len(choices))
    sources = current_caller().process.program.sources.values()
    _expect_not_typed(last, draws, choices, "".join(source.text for source in sources))
    for look in range(LOOKS - 1):
        is_slow = len(draws) < DRAWS * 2**look
        if is_slow or not _looks_uneven(draws, choices):
            return
        more, last = _draw(name, choices, len(draws), enough=1)
        draws += more
        _expect_even_rates(last, draws, choices)


def expect_no_cycle(lab: Lab, answers: Sequence[Hashable], chance: float) -> None:
    """Require that the answers of the latest calls do not go round in a cycle.

    `chance` is the most that right code gives to any one answer, whatever came before.
    """
    length = _telling_length(len(answers), chance)
    letters = {answer: chr(number) for number, answer in enumerate(set(answers))}
    text = "".join(map(letters.__getitem__, answers))
    if (earlier := text[:-1].rfind(text[-length:])) >= 0 and len(text) > length:
        period = len(text) - length - earlier
        what = f"goes round in a cycle: the same answers come again every {period:,} calls."
        current_caller().calls[-1].fail(what, PATTERN)


def tail_chance(count: int, trials: int, chance: float) -> float:
    """Return Chernoff's one-sided bound on the chance of a count this far from the mean or more."""
    sides = ((count, trials * chance), (trials - count, trials * (1 - chance)))
    return math.exp(-sum(seen * math.log(seen / expected) for seen, expected in sides if seen))


def _draw(name: str, choices: range, count: int, enough: int) -> tuple[list[int], Call]:
    """Call a function up to `count` times, and return its answers and the last call.

    The check fails if an answer is not one of `choices`.
    """
    caller, draws = current_caller(), list[int]()
    for batch in caller.batches(Calls("invoke", name, count=count, enough=enough)):
        if set(map(type, batch.values)) != {int} or not set(batch.values).issubset(choices):
            _fail_on_stray(batch, choices)
        draws += batch.values
    caller.calls.append(batch.last)
    return draws, batch.last


def _looks_uneven(draws: list[int], choices: range) -> bool:
    rates = [draws.count(choice) / len(draws) for choice in choices]
    return any(abs(rate - 1 / len(choices)) > LOOKS_UNEVEN for rate in rates)


def _expect_even_rates(call: Call, draws: list[int], choices: range) -> None:
    counts, made, chance = Counter(draws), len(draws), 1 / len(choices)
    if len(counts) == 1:
        call.fail(f"returned {draws[0]} in every one of {made:,} calls.", SAME_DRAW)
    # In fair draws, the steps round the choices from each answer to the next are fair draws too.
    steps = Counter[int]()
    for difference, times in Counter(map(operator.sub, draws[1:], draws)).items():
        steps[difference // choices.step % len(choices)] += times
    events = {f"returned {choice}": (counts[choice], made) for choice in choices}
    events["repeated its last answer"] = steps[0], made - 1
    for step in range(1, len(choices)):
        events[f"returned the choice {step} after its last answer, wrapping round at the end,"] = (
            steps[step],
            made - 1,
        )
    too_rare = FALSE_ALARM / (2 * len(events) * LOOKS)
    missing = [choice for choice in choices if choice not in counts]
    if missing and tail_chance(0, made, chance) < too_rare:
        has_gap = any(min(counts) < choice < max(counts) for choice in missing)
        is_last = missing == [choices[-1]]
        mistakes = {NEVER_DRAWN: has_gap, LAST_NEVER_DRAWN: is_last, OUT_OF_RANGE: True}
        call.fail(f"never returned {missing[0]} in {made:,} calls.", mistakes)
    for event, (count, trials) in events.items():
        if tail_chance(count, trials, chance) < too_rare:
            rate = f"{count / trials:.0%} of {made:,} calls"
            call.fail(f"{event} in {rate}, but should do so in about {chance:.0%}.", UNEVEN)


def _expect_not_typed(call: Call, draws: list[int], choices: range, source: str) -> None:
    """Fail if the latest draws are typed out as digits in the student's source.

    Such a list may be too long to show as a cycle.
    """
    digits = bytes(map(int, re.findall("[0-9]", source)))
    last = draws[-_telling_length(2 * len(digits) + 1, 1 / len(choices)) :]
    for run in (last, [*map(choices.index, last)]):
        if set(run) <= set(range(10)) and bytes(run) in digits:
            call.fail("gave answers that are typed out in the file, in that order.", PATTERN)


def _telling_length(places: int, chance: float) -> int:
    """Return how many draws match a run at one of `places` with a chance below `FALSE_ALARM`."""
    return math.ceil(math.log(FALSE_ALARM / max(places, 1), chance))


def _fail_on_stray(batch: CallBatch, choices: range) -> None:
    for call in batch:
        if type(call.value) is not int or call.value not in choices:
            wanted = f"a whole number from {choices[0]} to {choices[-1]}"
            call.fail(
                f"returned {show(call.returns_a(int))}, but should return {wanted}.", OUT_OF_RANGE
            )
