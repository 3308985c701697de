"""What `gamelabs grade` says in the terminal."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from gamelabs.classroom.plan import Plan
from gamelabs.classroom.remarks import count, some
from gamelabs.classroom.reports import class_report
from gamelabs.classroom.rows import Overview, Row, Run
from gamelabs.classroom.tables import figure
from gamelabs.commands.terminal import console
from gamelabs.course.choosing import in_own_words
from gamelabs.text import printable

MOST_CHANGES = 20


def announce(plan: Plan, unchanged: int) -> None:
    for lab, fault in plan.broken.items():
        say(f"{lab} is left out. No file is named after it. {in_own_words(str(fault))}")
    kept = sum(member.is_kept for member in plan.members)
    students = f"{count(len(plan.members) - kept, 'student')} ({plan.download.layout})"
    say(f"Grading {students} on {', '.join(plan.run.labs)}, out of {figure(plan.run.max_score)}.")
    if kept:
        say(f"Keeping {count(kept, 'other')}.")
    if unchanged:
        say(f"The work of {count(unchanged, 'student')} has not changed, and is not run again.")


def summarise(out: Path, run: Run, rows: Sequence[Row], told: Overview) -> None:
    if totals := [row.total for row in rows if row.total is not None]:
        median, full = figure(statistics.median(totals)), sum(t >= run.max_score for t in totals)
        say(f"Graded {len(totals)}: median {median}, full marks for {full}.")
    if common := class_report.misconceptions(rows)[:3]:
        say(f"Common mistakes: {'; '.join(f'{name} ({len(who)})' for name, _, who in common)}.")
    changes = [f"{row.called} ({_score(old)} to {_score(row.total)})" for row, old in told.changed]
    lists = {
        "Late": [row.called for row in rows if any(late.days for late in row.late)],
        "Worth a look": [row.called for row in class_report.doubtful(rows)],
        "No submission": [student.name for student in told.absent],
    }
    for why, names in ({why: who for why, who in lists.items() if who} | told.notices).items():
        say(f"{why}: {some(names)}." if names else f"{why}.")
    if changes:
        say(f"Scores that changed: {some(changes, MOST_CHANGES)}.")
    if told.similar:
        say(
            f"Look-alike work, which is no proof: {count(len(told.similar), 'pair')} in the report."
        )
    if faults := [row for row in rows if row.total is None]:
        say(f"Left blank: {some(row.called for row in faults)}. {faults[0].remarks[0].text}")
    say(f"Report: {out / 'index.html'}")
    for step in told.next_steps:
        say(f"Next: {step}")


def say(line: str) -> None:
    console().print(printable(line), soft_wrap=True)


def _score(score: float | None) -> str:
    return "blank" if score is None else figure(score)
