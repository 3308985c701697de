"""Feedback as plain text, the same for the terminal, pytest and Gradescope."""

import textwrap

from gamelabs.records import ExerciseResult, Feedback

PRINTED_LINES = 12


def explanation(feedback: Feedback) -> str:
    parts = [feedback.message]
    if isinstance(feedback, ExerciseResult):
        if feedback.status == "not_started":
            return feedback.message
        if feedback.stand_ins:
            parts.append(f"(Checked with right stand-ins for {', '.join(feedback.stand_ins)}.)")
    parts += [f"    {frame}" for frame in feedback.traceback]
    if lines := feedback.printed.strip("\n").splitlines():
        more = ["..."] * (len(lines) > PRINTED_LINES)
        shown = "\n".join(lines[:PRINTED_LINES] + more)
        parts += ["Your code printed:", textwrap.indent(shown, "  | ", lambda _: True)]
    if feedback.hint:
        parts.append(f"Hint: {feedback.hint}")
    return "\n".join(parts)
