"""The report on the class as a whole: index.html."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gamelabs.classroom.names import unaccented
from gamelabs.classroom.reports.pages import render
from gamelabs.classroom.rows import Absent, Outcome, Overview, Row, Run
from gamelabs.classroom.tables import fold

BARS = 10
COMMON_SHARE = 0.05  # Of those who handed in. A mistake that fewer made is folded away.
FEWEST_SHOWN, MOST_SHOWN = 3, 8  # Mistakes that are not folded, however common they are.


class Misconception(NamedTuple):
    name: str
    exercises: list[str]
    students: list[Row]

    @property
    def example(self) -> tuple[Row, Outcome]:
        """A short case with a line of code, and with the hint that most of these students got."""
        cases = [
            (row, outcome)
            for row in self.students
            for outcome in _mistakes(row)
            if outcome.diagnosis == self.name
        ]
        hints = Counter(outcome.hint for _, outcome in cases)

        def rank(case: tuple[Row, Outcome]) -> tuple[bool, int, int]:
            _, outcome = case
            return not outcome.code, -hints[outcome.hint], len(outcome.hint + outcome.message)

        return min(cases, key=rank)


def write_index(folder: Path, run: Run, rows: Sequence[Row], overview: Overview) -> None:
    rows = sorted(rows, key=lambda row: _alphabetical(row.called))
    absent = sorted(overview.absent, key=lambda who: _alphabetical(who.name))
    everyone: list[Row | Absent] = [*rows, *absent]
    everyone.sort(key=lambda who: _alphabetical(who.called if isinstance(who, Row) else who.name))
    graded = [row for row in rows if row.total is not None]
    totals = [row.total for row in rows if row.total is not None]
    mistakes = misconceptions(rows)
    common = _how_many_are_common(mistakes, rows)
    page = render(
        "index",
        run=run,
        rows=rows,
        overview=overview,
        absent=absent,
        everyone=everyone,
        sections=sorted({who.section for who in everyone}, key=_alphabetical),
        details=_details(rows, absent),
        namesakes={name for name, n in Counter(row.called for row in rows).items() if n > 1},
        doubts=_doubts(rows),
        missing=_missing(run, graded),
        common=mistakes[:common],
        rare=mistakes[common:],
        totals=totals,
        median=statistics.median(totals or [0]),
        bars=_spread(run, totals),
        pass_rates={lab: _passes(lab, graded) for lab in run.labs},
    )
    (folder / "index.html").write_bytes(page.encode())


def doubtful(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if any(remark.doubt for remark in row.remarks)]


def misconceptions(rows: Sequence[Row]) -> list[Misconception]:
    """Each recognised mistake with its exercises and its students, the most common first."""
    where: dict[str, set[str]] = defaultdict(set)
    who: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        for outcome in _mistakes(row):
            where[outcome.diagnosis].add(outcome.exercise)
            who[outcome.diagnosis][row.page] = row
    order = sorted(who, key=lambda diagnosis: (-len(who[diagnosis]), diagnosis))
    return [Misconception(name, sorted(where[name]), list(who[name].values())) for name in order]


def _mistakes(row: Row) -> list[Outcome]:
    return [each for each in row.exercises if each.diagnosis and each.status == "failed"]


def _how_many_are_common(mistakes: Sequence[Misconception], rows: Sequence[Row]) -> int:
    enough = max(2, COMMON_SHARE * sum(bool(row.handed_in) for row in rows))
    common = sum(len(mistake.students) >= enough for mistake in mistakes)
    return min(max(common, FEWEST_SHOWN), MOST_SHOWN)


def _doubts(rows: Sequence[Row]) -> list[tuple[str, list[Row]]]:
    """Each doubt once, with whom it concerns. Blank scores come first, and then the lowest."""
    who: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(doubtful(rows), key=lambda row: -1 if row.total is None else row.total):
        who[" ".join(remark.text for remark in row.remarks if remark.doubt)].append(row)
    return list(who.items())


def _missing(run: Run, graded: Sequence[Row]) -> dict[str, list[Row]]:
    """Who lacks work, under a heading for each lab. Those who lack it all are named only once."""
    missing = {"A submission, but no work on any lab": [row for row in graded if not row.handed_in]}
    some_work = [row for row in graded if row.handed_in]
    for lab in run.labs:
        missing[f"No work on {lab}"] = [row for row in some_work if lab not in row.handed_in]
    return {heading: who for heading, who in missing.items() if who}


def _spread(run: Run, totals: Sequence[float]) -> list[int]:
    bars = Counter(min(int(total * BARS / run.max_score), BARS - 1) for total in totals)
    return [bars[bar] for bar in range(BARS)]


def _passes(lab: str, graded: Sequence[Row]) -> tuple[int, dict[str, int]]:
    """How many handed in `lab`, and how many of those passed each of its exercises."""
    handed_in = [row for row in graded if lab in row.handed_in]
    passed: dict[str, int] = defaultdict(int)
    for row in handed_in:
        for outcome in row.exercises:
            if outcome.lab == lab:
                passed[outcome.exercise] += outcome.status == "passed"
    return len(handed_in), passed


def _details(rows: Sequence[Row], absent: Sequence[Absent]) -> list[str]:
    """The further columns of the table in which this class has something to show."""
    is_used = {
        "Section": any(row.section for row in rows) or any(who.section for who in absent),
        "Team": any(row.team for row in rows),
        "Id": any(row.id != row.called for row in rows),
    }
    return [title for title in is_used if is_used[title]]


def _alphabetical(name: str) -> str:
    """A key that passes over case and accents, and puts 9 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), unaccented(fold(name)))
