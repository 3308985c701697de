"""The records of a class: results.json and grades.csv."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path

from gamelabs import __version__
from gamelabs.classroom.records import Grade, RunSettings
from gamelabs.classroom.schema import Decision
from gamelabs.classroom.tables import figure, inert
from gamelabs.results import FORMAT
from gamelabs.text import printable


def write_results(
    folder: Path,
    run: RunSettings,
    grades: Sequence[Grade],
    strays: list[str],
    similar: Sequence[tuple[str, Grade, Grade]],
) -> None:
    """Write results.json, with a line for each student."""
    head = {"format": FORMAT, "version": __version__, **vars(run), "strays": strays}
    head["course"] = run.course.settings.title
    head["similar"] = [
        {"lab": lab, "students": [a.person.id, b.person.id]} for lab, a, b in similar
    ]
    with (folder / "results.json").open("w", encoding="utf-8", newline="") as file:
        file.write(json.dumps(head).removesuffix("}") + ', "students": [')
        for number, grade in enumerate(grades):
            file.write(f"{',' if number else ''}\n{json.dumps(_record(run, grade), default=vars)}")
        file.write("\n]}\n")


def _record(run: RunSettings, grade: Grade) -> dict[str, object]:
    person, result = grade.person, grade.result
    return {
        "student": person.student,
        "id": person.id,
        "name": person.called,
        "section": person.section,
        "team": person.team,
        "format": FORMAT,
        "version": result.version,
        "python": result.python,
        "seed": result.seed,
        "suites": result.suites,
        "score": grade.total,
        "max_score": run.max_score,
        "scores": grade.scores,
        "labs": grade.labs,
        "remarks": [{"text": each.text, "doubt": each.doubt} for each in grade.remarks],
        "overrides": [_override(grade, each) for each in grade.overrides],
        "marks": grade.marks,
        "late": grade.late,
        "adjustments": [_adjustment(each) for each in grade.adjustments],
        "uploaded": grade.uploaded,
        "feedback": grade.page,
    }


def _override(grade: Grade, row: Decision) -> dict[str, object]:
    return {
        "lab": row.lab,
        "exercise": row.exercise,
        "score": row.points,
        "reason": row.comment,
        "grader_score": None if grade.result.fault else grade.checked_score(row),
    }


def _adjustment(row: Decision) -> dict[str, object]:
    return {
        "lab": row.lab,
        "points": row.points,
        "comment": row.comment,
        "line": row.line,
        "criterion": row.criterion,
        "sheet": row.sheet,
    }


def write_grades(folder: Path, run: RunSettings, grades: Sequence[Grade]) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with (folder / "grades.csv").open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["student", "id", *run.labs, "total", "remarks"])
        for grade in grades:
            scores = [*map(grade.scores.get, run.labs), grade.total]
            figures = ["" if score is None else figure(score) for score in scores]
            remarks = " ".join(printable(" ".join(each.text for each in grade.remarks)).split())
            table.writerow([*map(inert, grade.person.key), *figures, inert(remarks)])
