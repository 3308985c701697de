"""The wording of what `gamelabs examples` finds, for the terminal and the workbench alike."""

from collections.abc import Sequence

from gamelabs.results import Feedback
from gamelabs.suite.student_tests.verdict import Verdict

MOST_MESSAGES = 5


def summary(verdict: Verdict, noun: str) -> Feedback:
    """Say how valid and how thorough one function's examples are, with one next step."""
    examples, invalid = verdict.examples, verdict.invalid
    remarks = [each.message for each in (*invalid, *verdict.unjudged)]
    lines = remarks[:MOST_MESSAGES]
    if remarks[MOST_MESSAGES:]:
        lines.append(f"There are {len(remarks) - MOST_MESSAGES} more like these.")
    valid = sum(each.valid is True for each in examples)
    counts = f"Valid {noun}s: {valid} of {valid + len(invalid)}."
    if verdict.unjudged:
        counts += f" Not judged: {len(verdict.unjudged)}."
    elif not examples:
        counts = f"It has no {noun}s."
    lines.append(f"{counts} {verdict.thoroughness(noun)}")
    hint = verdict.missed[0].hint if verdict.missed else ""
    if invalid:
        hint = f"First fix line {invalid[0].line}. Only valid {noun}s catch wrong versions."
    return Feedback(message="\n".join(lines), hint=hint)


def cannot_judge(verdicts: Sequence[Verdict]) -> str:
    """Return a sentence on the exercises that have no versions, or "" if all have."""
    names = [each.name for each in verdicts if not each.wrong_versions]
    if verdicts and not names:
        return ""
    if len(names) == len(verdicts):
        return "This lab has no wrong versions to try examples on, so we cannot judge yours."
    return f"We cannot judge examples of {', '.join(names)}. The lab has no versions to try."
