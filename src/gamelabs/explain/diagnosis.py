"""`Diagnosis`, which is what every rule finds, and its wording as `Feedback`."""

from dataclasses import dataclass

from gamelabs.remote.values import ADDRESS
from gamelabs.results import Feedback, Mistake
from gamelabs.text import printable, shorten, tell_emoji_apart

LONGEST_FACT = 500
LONGEST_MESSAGE = 2000


@dataclass(frozen=True)
class Diagnosis:
    """Feedback has a message, which says what happened, and a hint, which says where to look."""

    mistake: Mistake | None  # None if what is said is true, but may not be the cause.
    line: int | None = None  # Where to look. Without one, the failure's own line is used.
    fact: str = ""  # The evidence, in whole sentences. It goes in front of the mistake's hint.
    message: str = ""  # It goes below the check's own message,
    stands_alone: bool = False  # or in its place, if the failed call is beside the point.
    is_symptom: bool = False  # The mistake may be on another line, so an edit can say better.


def as_feedback(diagnosis: Diagnosis, failure_message: str = "") -> Feedback:
    said = (failure_message, tell_emoji_apart(ADDRESS.sub("", diagnosis.message)))
    messages = [shorten(each, LONGEST_MESSAGE) for each in said]
    mistake = diagnosis.mistake
    hint = f"{shorten(diagnosis.fact, LONGEST_FACT)} {mistake.hint if mistake else ''}"
    return Feedback(
        message=printable("\n".join(filter(None, messages))),
        hint=printable(tell_emoji_apart(hint.strip())),
        diagnosis=mistake.name if mistake else "",
        line=diagnosis.line or None,
    )
