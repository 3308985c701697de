"""What `gamelabs grade` says in the terminal."""

import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from gamelabs.classroom.plan import GradingPlan
from gamelabs.classroom.records import Change, Grade, Overview, RunSettings
from gamelabs.classroom.reports.class_report import doubtful
from gamelabs.classroom.reports.look_alikes import LookAlikes
from gamelabs.classroom.reports.mistakes import common_mistakes
from gamelabs.classroom.tables import figure
from gamelabs.cli.terminal import console
from gamelabs.text import counted, printable, some

MOST_CHANGES = 20


def announce(plan: GradingPlan, unchanged: int) -> None:
    for lab, fault in plan.broken.items():
        why = plan.run.course.with_own_paths(str(fault))
        say(
            f"{lab} is left out, since its suite cannot be loaded and no submitted file is named "
            f"after it. {why}"
        )
    layouts = Counter(each.people[0].platform or "a folder or zip each" for each in plan.given)
    layout = " and ".join(name for name, _ in layouts.most_common())
    students = f"{counted(len(plan.given_now), 'student')} ({layout})"
    say(f"Grading {students} on {', '.join(plan.run.labs)}, out of {figure(plan.run.max_score)}.")
    if others := len(plan.work) - len(plan.given_now):
        say(f"Keeping {counted(others, 'other student')} from earlier runs.")
    if unchanged:
        say(f"The work of {counted(unchanged, 'student')} has not changed, and is not run again.")


def summarise(
    out: Path,
    run: RunSettings,
    grades: Sequence[Grade],
    overview: Overview,
    look_alikes: LookAlikes,
) -> None:
    if overview.sheets:
        say(f"Sheets in use: {'; '.join(overview.sheets)}.")
    if totals := [grade.total for grade in grades if grade.total is not None]:
        median, full = figure(statistics.median(totals)), sum(t >= run.max_score for t in totals)
        say(f"Graded {len(totals)}: median {median}, full marks for {full}.")
    if common := [f"{each.name} ({len(each.students)})" for each in common_mistakes(grades)[:3]]:
        say(f"Common mistakes: {'; '.join(common)}.")
    lists = {
        "Late": [grade.person.called for grade in grades if any(late.days for late in grade.late)],
        "Worth a look": [grade.person.called for grade in doubtful(grades)],
        "No submission": [person.called for person in overview.absent],
    }
    for why, names in ({why: who for why, who in lists.items() if who} | overview.notices).items():
        say(f"{why}: {some(names)}." if names else f"{why}.")
    _list_changes(overview.changes)
    if look_alikes.pairs:
        pairs = counted(len(look_alikes.pairs), "pair")
        say(f"Look-alike work: {pairs} in the report. That is no proof of copying.")
    if faults := [grade for grade in grades if grade.result.fault]:
        blank = some(each.person.called for each in faults)
        say(f"Left blank: {blank}. {faults[0].remarks[0].text}")
    say(f"Report: {out / 'index.html'}")
    for step in overview.next_steps:
        say(f"Next: {step}")


def _list_changes(changes: Sequence[Change]) -> None:
    if changes:
        say("Scores that changed:")
    for change in changes[:MOST_CHANGES]:
        scores = f"{_score(change.old_total)} to {_score(change.grade.total)}"
        say(f"  {change.grade.person.called} ({scores}): {change.why}")
    if changes[MOST_CHANGES:]:
        say(f"  The report has the other {len(changes) - MOST_CHANGES}.")


def say(line: str) -> None:
    console().print(printable(line), soft_wrap=True)


def _score(score: float | None) -> str:
    return "blank" if score is None else figure(score)
