"""What runs on Gradescope: `python -m gamelabs.export.autograder ROOT LAB...`."""

import json
import sys
import traceback
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from gamelabs import __version__, course
from gamelabs.classroom.intake.finder import LabFile, find_in_folder
from gamelabs.classroom.marking.labs import grade_file, remarks_on
from gamelabs.classroom.remarks import Remark
from gamelabs.course.contents import WHOLE_COURSE
from gamelabs.diagnose.wording import explanation
from gamelabs.errors import GraderFault
from gamelabs.judge.engine import missing_lab
from gamelabs.judge.hidden import with_hidden
from gamelabs.records import HIDDEN, PYTHON, Feedback, LabResult, total
from gamelabs.sandbox.child import AS_ROOT
from gamelabs.sandbox.launch import open_launcher
from gamelabs.suite import Suite
from gamelabs.text import printable

FAULT = "The autograder failed on {}, so this is NOT your grade. Please tell your instructor."


def run(root: Path, labs: Sequence[str]) -> None:
    """The results are written after each lab, so that a time-out loses only what is left."""
    course.use(course.at((root / "source" / WHOLE_COURSE).resolve()))
    suites = course.suites(labs)
    findings = find_in_folder(root / "submission", suites)
    results: list[LabResult] = []  # All that students are told at once comes from these alone.
    whole_results: list[LabResult] = []
    for suite in suites:
        try:
            grade = partial(_grade, findings.files.get(suite.name))
            whole_results.append(with_hidden(result := grade(suite), suite, grade))
            results.append(result)
        except Exception:
            traceback.print_exc()
        ungraded = [s.name for s in suites if s.name not in (result.name for result in results)]
        remarks = [*findings.remarks, *remarks_on(findings, results)]
        document = _document(results, whole_results, ungraded, remarks)
        draft = root / "results" / "draft.json"
        draft.write_text(json.dumps(document, indent=1), encoding="utf-8")
        draft.replace(draft.with_name("results.json"))


def _grade(file: LabFile | None, suite: Suite) -> LabResult:
    if file is None:
        return missing_lab(suite, f"No file of yours holds this lab. Hand in {suite.name}.py.")
    with open_launcher() as launcher:
        if AS_ROOT in launcher.unenforced:
            raise GraderFault("Student code would run as root.")
        if launcher.unenforced:
            print("Not enforced here:", "; ".join(launcher.unenforced), file=sys.stderr)
        return grade_file(suite, file, launcher)


def _document(
    results: list[LabResult], whole: list[LabResult], ungraded: list[str], remarks: list[Remark]
) -> dict[str, Any]:
    lines = [FAULT.format(", ".join(ungraded))] if ungraded else []
    lines += [f"{_told(lab, error)}\n" for lab in results for error in lab.errors]
    lines += [f"{lab.name}: {lab.score:g}/{lab.max_score:g}" for lab in results]
    lines += [
        f"{lab.name}: hidden checks are worth {lab.hidden_points:g} more. "
        "You will see them when grades are published."
        for lab in results
        if lab.hidden_points
    ]
    lines += [remark.text for remark in remarks]
    lines += [f"Note on {lab.file}, {note}" for lab in results for note in lab.notes]
    lines += [f"Graded with Python {PYTHON}."]
    return {
        "score": total(lab.score for lab in whole),
        "output": printable("\n".join(lines)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [test for lab in whole for test in _tests(lab)],
        "extra_data": {
            "grader_fault": bool(ungraded),
            "worth_a_look": any(r.doubt for r in remarks) or any(lab.doubts for lab in whole),
            "version": __version__,
            "python": PYTHON,
            "suites": course.suites_hash(hidden=True),
            "seed": 0,
        },
    }


def _tests(lab: LabResult) -> Iterator[dict[str, Any]]:
    for exercise in lab.exercises:
        passed = exercise.status == "passed"
        yield {
            "name": f"{lab.name}: {exercise.name}",
            "score": exercise.score,
            "max_score": exercise.max_score,
            "status": "passed" if passed else "failed",
            "output": "" if passed else _told(lab, exercise),
            "visibility": "after_published" if exercise.name.endswith(HIDDEN) else "visible",
        }


def _told(lab: LabResult, feedback: Feedback) -> str:
    place = f"{lab.file}:{feedback.line}\n" if feedback.line else ""
    return place + explanation(feedback)


if __name__ == "__main__":
    run(Path(sys.argv[1]), sys.argv[2:])
