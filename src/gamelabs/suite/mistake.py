"""A misconception, and the ways in which a suite can point to one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from gamelabs.remote import active


@dataclass(frozen=True)
class Mistake:
    """A short name for class reports, and a hint that leads toward the fix."""

    name: str
    hint: str


@dataclass(frozen=True)
class MistakeRule:
    """A mistake, with a function that looks for it after one of some checks has failed."""

    mistake: Mistake
    symptom: Callable[..., object]
    where: Sequence[str]  # The names of checks, or of their exercises.


# One mistake, or several with their symptoms, of which the first that shows is meant.
# A function that gives the several is called only once scores are final, so it may make more calls.
Suspects = Mistake | Mapping[Mistake, object] | Callable[[], Mapping[Mistake, object]] | None


def likeliest(suspects: Suspects) -> Mistake | None:
    if callable(suspects):
        caller = active.caller()
        caller.can_name_mistake = True
        suspects = suspects() if caller.is_diagnosing else None
    if isinstance(suspects, Mapping):
        return next((mistake for mistake, shows in suspects.items() if shows), None)
    return suspects
