"""Students from results.json and their pages alone, as gamelabs 0.1 left them."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from gamelabs.classroom.intake.finder import LabFile
from gamelabs.classroom.names import Person
from gamelabs.classroom.remarks import Remark
from gamelabs.classroom.rows import Adjustment
from gamelabs.classroom.state import Decisions, Graded, Override, Student
from gamelabs.classroom.times import Stamp
from gamelabs.records import LabResult

LISTING = re.compile(
    r'<section id="([^"]+)">(?:(?!</section>).)*?<pre class="code">(.*?)</pre>', re.S
)
LINE = re.compile(r"<(?:span|mark)[^>]*>([^<]*)</(?:span|mark)>")
FAULT = re.compile(r"Not graded, through a fault of the grader: (.*)", re.S)
# These follow from the decisions, and are made again.
DERIVED = re.compile(r"\d+ scores? set by the|The override of|\w+ was \d+ days? late|Adjusted by")


def students_in_results(out: Path, results: dict[str, Any]) -> Iterator[Student]:
    for record in results["students"]:
        texts = _listings(out / "feedback" / Path(record["feedback"]).name)
        overrides = [Override(**override) for override in record["overrides"]]
        labs = [_as_checked(lab, overrides) for lab in record["labs"]]
        remarks = [Remark(**remark) for remark in record["remarks"]]
        fault = next((found[1] for each in remarks if (found := FAULT.match(each.text))), "")
        late = [each for each in record.get("late", []) if each["handed_in"]]
        known = {key: record.get(key, "") for key in ("name", "section", "team")}
        yield Student(
            Person(record["student"], record["id"], **known),
            {lab.name: LabFile(lab.file, texts[lab.name]) for lab in labs if lab.name in texts},
            {each["lab"]: Stamp(each["handed_in"]) for each in late},
            [r for r in remarks if not (DERIVED.match(r.text) or FAULT.match(r.text))],
            Graded(
                record["seed"],
                record["suites"],
                labs,
                fault=fault,
                python=record.get("python", ""),
                version=record["version"],
            ),
            decisions=Decisions(
                overrides,
                [Adjustment(**each) for each in record.get("adjustments", [])],
                {each["lab"]: each["due"] for each in late if "extension" in each["reason"]},
            ),
            total=record["score"],
        )


def _listings(page: Path) -> dict[str, str]:
    """The code of each lab, as the page lists it."""
    text = page.read_text(encoding="utf-8") if page.is_file() else ""
    return {
        lab: "".join(f"{html.unescape(line)}\n" for line in LINE.findall(lines))
        for lab, lines in LISTING.findall(text)
    }


def _as_checked(stored: dict[str, Any], overrides: list[Override]) -> LabResult:
    """Without the overrides, which the record has in its scores."""
    import cattrs  # Students' copies of gamelabs go without it.

    if stored["error"] and "errors" not in stored:
        stored |= {"errors": [stored["exercises"][0] | {"message": stored["error"]}]}
    lab = cattrs.structure(stored, LabResult)
    given = {each.exercise: each.grader_score for each in overrides if each.lab == lab.name}
    for exercise in lab.exercises:
        if (score := given.get(exercise.name)) is not None:
            exercise.score = score
            exercise.status = "passed" if score == exercise.max_score else "failed"
    return replace(lab)
