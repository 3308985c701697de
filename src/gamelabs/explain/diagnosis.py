"""`Diagnosis`, which is what every rule finds, and its wording as `Feedback`."""

from dataclasses import dataclass

from gamelabs.results import Feedback, Mistake
from gamelabs.text import printable, shorten

LONGEST_FACT = 500
LONGEST_MESSAGE = 2000


@dataclass(frozen=True)
class Diagnosis:
    """Feedback has a message, which says what happened, and a hint, which says what to try."""

    mistake: Mistake | None  # It gives the hint. None if `message` is true, but shows no cause.
    line: int | None = None  # Where to look. Without one, the failure's own line is used.
    # The evidence, in whole sentences. It goes in front of the mistake's hint.
    # For a rule about an exception, `rule_list.with_fact_in_message` makes it the `message`.
    fact: str = ""
    message: str = ""  # It goes below the check's own message,
    stands_alone: bool = False  # or in its place, if the failed call is beside the point.


def as_feedback(diagnosis: Diagnosis, failure_message: str = "") -> Feedback:
    messages = [shorten(each, LONGEST_MESSAGE) for each in (failure_message, diagnosis.message)]
    mistake = diagnosis.mistake
    hint = f"{shorten(diagnosis.fact, LONGEST_FACT)} {mistake.hint}" if mistake else ""
    return Feedback(
        message=printable("\n".join(filter(None, messages))),
        hint=printable(hint.lstrip()),
        diagnosis=mistake.name if mistake else "",
        line=diagnosis.line or None,
    )
