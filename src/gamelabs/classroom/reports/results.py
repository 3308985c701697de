"""The records of a class: results.json, each student's page, and grades.csv."""

import csv
import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from gamelabs import __version__
from gamelabs.classroom.reports.pages import render
from gamelabs.classroom.rows import LookAlike, Row, Run
from gamelabs.classroom.state import Final
from gamelabs.classroom.tables import figure, inert
from gamelabs.records import FORMAT, next_step
from gamelabs.text import printable


def page_path(student: str, user: str) -> str:
    """A path that every file system takes, and that is this student's alone at every regrade."""
    name = student if student == user else f"{student}-{user}"
    if student == user and re.fullmatch(r"(?!(con|prn|aux|nul|(com|lpt)\d)$)[a-z0-9-]{1,50}", name):
        return f"feedback/{name}.html"
    digest = hashlib.sha256(f"{student}/{user}".encode()).hexdigest()[:8]
    words = "-".join(re.findall(r"\w+", name))
    return f"feedback/{words[:50]}_{digest}.html"


class Results:
    """Writes each student's record as it comes, a line each."""

    def __init__(self, file: IO[str], run: Run, strays: list[str]) -> None:
        self._file, self._run, self._comma = file, run, ""
        head = {"format": FORMAT, "version": __version__, **vars(run), "strays": strays}
        file.write(json.dumps(head).removesuffix("}") + ', "students": [')

    def add(self, final: Final) -> None:
        self._file.write(f"{self._comma}\n{json.dumps(_record(self._run, final), default=vars)}")
        self._comma = ","

    def finish(self, similar: Sequence[LookAlike]) -> None:
        pairs = [{"lab": pair.lab, "students": [row.id for row in pair.rows]} for pair in similar]
        self._file.write(f'\n], "similar": {json.dumps(pairs)}}}\n')


def _record(run: Run, final: Final) -> dict[str, object]:
    row, graded = final.row, final.student.graded
    overrides = [
        {key: value for key, value in vars(override).items() if key != "made_for"}
        for override in final.student.decisions.overrides
    ]
    return {
        "student": row.student,
        "id": row.id,
        "name": row.called,
        "section": row.section,
        "team": row.team,
        "format": FORMAT,
        "version": graded.version,
        "python": graded.python,
        "seed": graded.seed,
        "suites": graded.suites,
        "score": row.total,
        "max_score": run.max_score,
        "scores": row.scores,
        "labs": final.labs,
        "remarks": row.remarks,
        "overrides": overrides,
        "late": row.late,
        "adjustments": row.adjustments,
        "feedback": row.page,
    }


def feedback_page(run: Run, final: Final) -> str:
    student, graded = final.student, final.student.graded
    return render(
        "feedback",
        run=replace(run, seed=graded.seed, suites=graded.suites, python=graded.python),
        row=final.row,
        labs=final.labs,
        files=student.files,
        overrides=student.decisions.overrides,
        traces=graded.traces,
        next_step=next_step([lab for lab in final.labs if lab.file]),
    )


def write_grades(folder: Path, run: Run, rows: Sequence[Row]) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with (folder / "grades.csv").open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["student", "id", *run.labs, "total", "remarks"])
        for row in rows:
            scores = [*map(row.scores.get, run.labs), row.total]
            figures = ["" if score is None else figure(score) for score in scores]
            remarks = " ".join(printable(" ".join(r.text for r in row.remarks)).split())
            table.writerow([inert(row.student), inert(row.id), *figures, inert(remarks)])
