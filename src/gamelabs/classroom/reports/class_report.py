"""The report on the class as a whole: index.html."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gamelabs.classroom.names import alphabetical
from gamelabs.classroom.records import Grade, Overview, RunSettings
from gamelabs.classroom.reports.look_alikes import LookAlikes
from gamelabs.classroom.reports.mistakes import CommonMistake, common_mistakes
from gamelabs.classroom.reports.pages import render
from gamelabs.classroom.reports.sections import split_sections
from gamelabs.classroom.schema import Person
from gamelabs.grading.hidden import hidden_failures
from gamelabs.results import ExerciseResult, total

BARS = 10
COMMON_SHARE = 0.05  # Of those who handed in. A mistake that fewer made is folded away.
FEWEST_SHOWN, MOST_SHOWN = 3, 8  # Mistakes that are not folded, however common they are.


class ScoreDistribution(NamedTuple):
    scores: list[float]
    max_score: float
    unmarked: int  # Students not yet marked. If there are any, the scores are the checks' alone.
    median: float
    bars: list[int]


def write_index(
    folder: Path,
    run: RunSettings,
    grades: Sequence[Grade],
    overview: Overview,
    look_alikes: LookAlikes,
) -> None:
    entries = [*((g.person, g) for g in grades), *((person, None) for person in overview.absent)]
    entries.sort(key=lambda entry: alphabetical(entry[0].called))
    grades = [grade for _, grade in entries if grade]
    checked = [grade for grade in grades if not grade.result.fault]
    sections_of = split_sections(person.section for person, _ in entries)
    sections = sorted({name for names in sections_of.values() for name in names}, key=alphabetical)
    in_section = [[g for g in checked if s in sections_of[g.person.section]] for s in sections]
    mistakes = common_mistakes(grades)
    uploads = [grade.uploaded for grade in grades if grade.uploaded]
    page = render(
        "index",
        run=run,
        grades=grades,
        overview=overview,
        look_alikes=look_alikes,
        everyone=entries,
        absent=[person for person, grade in entries if not grade],
        sections=sections,
        sections_of=sections_of,
        details=_details([person for person, _ in entries]),
        uploaded=next((each for each in uploads if each.max_score != run.max_score), None),
        namesakes={name for name, n in Counter(g.person.called for g in grades).items() if n > 1},
        doubts=_doubts(grades),
        missing=_missing(run, checked),
        hidden={grade: found for grade in grades if (found := _hidden(grade))},
        mistakes=mistakes,
        common=_how_many_are_common(mistakes, grades),
        spread=_spread(run, checked),
        passes=[_passes(some) for some in (checked, *in_section)],
    )
    (folder / "index.html").write_bytes(page.encode())


def doubtful(grades: Sequence[Grade]) -> list[Grade]:
    return [grade for grade in grades if any(remark.doubt for remark in grade.remarks)]


def _hidden(grade: Grade) -> list[tuple[str, ExerciseResult]]:
    return [(lab.name, each) for lab in grade.result.labs for each in hidden_failures(lab)]


def _how_many_are_common(mistakes: Sequence[CommonMistake], grades: Sequence[Grade]) -> int:
    enough = max(2, COMMON_SHARE * sum(bool(grade.handed_in) for grade in grades))
    common = sum(len(mistake.students) >= enough for mistake in mistakes)
    return min(max(common, FEWEST_SHOWN), MOST_SHOWN)


def _doubts(grades: Sequence[Grade]) -> list[tuple[str, list[Grade]]]:
    """Return each doubt with whom it concerns: grader faults first, then the lowest scores."""

    def lowest_first(grade: Grade) -> tuple[bool, float]:
        return not grade.result.fault, _points(grade) if grade.total is None else grade.total

    who: dict[str, list[Grade]] = defaultdict(list)
    for grade in sorted(doubtful(grades), key=lowest_first):
        who[" ".join(remark.text for remark in grade.remarks if remark.doubt)].append(grade)
    return list(who.items())


def _missing(run: RunSettings, checked: Sequence[Grade]) -> dict[str, list[Grade]]:
    """Return who has no work, under a heading for each lab. Those with none are named once."""
    missing = {
        "A submission, but no work on any lab": [grade for grade in checked if not grade.handed_in]
    }
    some_work = [grade for grade in checked if grade.handed_in]
    for lab in run.labs:
        missing[f"No work on {lab}"] = [grade for grade in some_work if lab not in grade.handed_in]
    return {heading: who for heading, who in missing.items() if who}


def _spread(run: RunSettings, checked: Sequence[Grade]) -> ScoreDistribution:
    """Return the distribution of the totals, or of the checks' points until all are marked.

    The first students to be marked are no fair sample.
    """
    scores, most = [grade.total or 0 for grade in checked], run.max_score
    if unmarked := sum(bool(grade.unmarked) for grade in checked):
        scores = [_points(grade) for grade in checked]
        most = total(lab.max_score for lab in checked[0].labs)
    bars = Counter(min(int(score * BARS / most), BARS - 1) for score in scores)
    median = statistics.median(scores or [0])
    return ScoreDistribution(scores, most, unmarked, median, [bars[bar] for bar in range(BARS)])


def _points(grade: Grade) -> float:
    """Return what the checks gave, after overrides."""
    return total(lab.score for lab in grade.labs)


def _passes(checked: Sequence[Grade]) -> tuple[Counter[str], dict[str, Counter[str]]]:
    """Count, by lab, how many handed it in and how many of those passed each exercise."""
    passed: dict[str, Counter[str]] = defaultdict(Counter)
    for grade in checked:
        for lab in grade.labs:
            for exercise in lab.exercises if lab.name in grade.handed_in else ():
                passed[lab.name][exercise.name] += exercise.status == "passed"
    return Counter(lab for grade in checked for lab in grade.handed_in), passed


def _details(people: Sequence[Person]) -> list[str]:
    """Return the titles of the optional columns in which this class has something to show."""
    is_used = {
        "Section": any(person.section for person in people),
        "Team": any(person.team for person in people),
        "Id": any(person.id not in ("", person.called) for person in people),
    }
    return [title for title in is_used if is_used[title]]
