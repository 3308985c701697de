"""The seed that a class is graded with, and how a student repeats a failure that it gave."""

import secrets

from gamelabs.results import HIDDEN, LabResult


def draw_seed() -> int:
    """Return a seed of twelve digits: too many to guess, and few enough to type."""
    return secrets.SystemRandom().randrange(10**11, 10**12)


def how_to_repeat(lab: LabResult, seed: int) -> str:
    """Return advice on how to repeat the checks, or "" if no check in the handout failed."""
    shown = [exercise for exercise in lab.exercises if not exercise.name.endswith(HIDDEN)]
    if not any(exercise.status == "failed" and exercise.message for exercise in shown):
        return ""
    return (
        "To repeat your handout's checks with the same inputs, open a terminal as its README.md "
        f"says, and run `gamelabs check {lab.name} --seed {seed}`"
    )
