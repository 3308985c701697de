"""The report on the class as a whole: index.html."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from gamelabs.classroom.names import unaccented
from gamelabs.classroom.records import Grade, Overview, Run
from gamelabs.classroom.reports.look_alikes import LookAlikes
from gamelabs.classroom.reports.mistakes import Mistake, common_mistakes
from gamelabs.classroom.reports.pages import render
from gamelabs.classroom.schema import Person
from gamelabs.classroom.tables import fold
from gamelabs.judge.hidden import hidden_failures
from gamelabs.records import ExerciseResult

__all__ = ["common_mistakes", "doubtful", "write_index"]

BARS = 10
COMMON_SHARE = 0.05  # Of those who handed in. A mistake that fewer made is folded away.
FEWEST_SHOWN, MOST_SHOWN = 3, 8  # Mistakes that are not folded, however common they are.


def write_index(
    folder: Path, run: Run, grades: Sequence[Grade], overview: Overview, look_alikes: LookAlikes
) -> None:
    grades = sorted(grades, key=lambda grade: _alphabetical(grade.person.called))
    absent = sorted(overview.absent, key=lambda who: _alphabetical(who.called))
    everyone = [*((grade.person, grade) for grade in grades), *((who, None) for who in absent)]
    everyone.sort(key=lambda entry: _alphabetical(entry[0].called))
    graded = [grade for grade in grades if not grade.result.fault]
    totals = [grade.total for grade in grades if grade.total is not None]
    mistakes = common_mistakes(grades)
    common = _how_many_are_common(mistakes, grades)
    page = render(
        "index",
        run=run,
        grades=grades,
        overview=overview,
        look_alikes=look_alikes,
        hidden={grade: found for grade in grades if (found := _hidden(grade))},
        absent=absent,
        everyone=everyone,
        sections=sorted({who.section for who, _ in everyone}, key=_alphabetical),
        details=_details(grades, absent),
        namesakes={
            name for name, n in Counter(grade.person.called for grade in grades).items() if n > 1
        },
        doubts=_doubts(grades),
        missing=_missing(run, graded),
        common=mistakes[:common],
        rare=mistakes[common:],
        totals=totals,
        median=statistics.median(totals or [0]),
        bars=_spread(run, totals),
        pass_rates={lab: _passes(lab, graded) for lab in run.labs},
    )
    (folder / "index.html").write_bytes(page.encode())


def doubtful(grades: Sequence[Grade]) -> list[Grade]:
    return [grade for grade in grades if any(remark.doubt for remark in grade.remarks)]


def _hidden(grade: Grade) -> list[tuple[str, ExerciseResult]]:
    return [(lab.name, each) for lab in grade.result.labs for each in hidden_failures(lab)]


def _how_many_are_common(mistakes: Sequence[Mistake], grades: Sequence[Grade]) -> int:
    enough = max(2, COMMON_SHARE * sum(bool(grade.handed_in) for grade in grades))
    common = sum(len(mistake.students) >= enough for mistake in mistakes)
    return min(max(common, FEWEST_SHOWN), MOST_SHOWN)


def _doubts(grades: Sequence[Grade]) -> list[tuple[str, list[Grade]]]:
    """Each doubt once, with whom it concerns. Blank scores come first, and then the lowest."""
    who: dict[str, list[Grade]] = defaultdict(list)
    for grade in sorted(
        doubtful(grades), key=lambda grade: -1 if grade.total is None else grade.total
    ):
        who[" ".join(remark.text for remark in grade.remarks if remark.doubt)].append(grade)
    return list(who.items())


def _missing(run: Run, graded: Sequence[Grade]) -> dict[str, list[Grade]]:
    """Who lacks work, under a heading for each lab. Those who lack it all are named only once."""
    missing = {
        "A submission, but no work on any lab": [grade for grade in graded if not grade.handed_in]
    }
    some_work = [grade for grade in graded if grade.handed_in]
    for lab in run.labs:
        missing[f"No work on {lab}"] = [grade for grade in some_work if lab not in grade.handed_in]
    return {heading: who for heading, who in missing.items() if who}


def _spread(run: Run, totals: Sequence[float]) -> list[int]:
    bars = Counter(min(int(total * BARS / run.max_score), BARS - 1) for total in totals)
    return [bars[bar] for bar in range(BARS)]


def _passes(lab: str, graded: Sequence[Grade]) -> tuple[int, dict[str, int]]:
    """How many handed in `lab`, and how many of those passed each of its exercises."""
    handed_in = [grade for grade in graded if lab in grade.handed_in]
    passed: dict[str, int] = defaultdict(int)
    for grade in handed_in:
        for result in grade.labs:
            for exercise in result.exercises if result.name == lab else ():
                passed[exercise.name] += exercise.status == "passed"
    return len(handed_in), passed


def _details(grades: Sequence[Grade], absent: Sequence[Person]) -> list[str]:
    """The further columns of the table in which this class has something to show."""
    is_used = {
        "Section": any(grade.person.section for grade in grades)
        or any(who.section for who in absent),
        "Team": any(grade.person.team for grade in grades),
        "Id": any(grade.person.id != grade.person.called for grade in grades),
    }
    return [title for title in is_used if is_used[title]]


def _alphabetical(name: str) -> str:
    """A key that passes over case and accents, and puts 9 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), unaccented(fold(name)))
