"""What runs on Gradescope: `python -m gamelabs.publish.autograder ROOT LAB...`."""

import json
import sys
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gamelabs import __version__
from gamelabs.classroom.checking.labs import grade_file, remarks_on
from gamelabs.classroom.intake.finder import FoundFiles, find_in_folder
from gamelabs.classroom.records import Lateness
from gamelabs.classroom.schema import LabFile
from gamelabs.course.contents import WHOLE_COURSE
from gamelabs.course.course import Course, course_at
from gamelabs.engine import missing_lab
from gamelabs.errors import GraderFault
from gamelabs.grading.hidden import for_student, hidden_failures, with_hidden
from gamelabs.lab_spec import LabSpec
from gamelabs.publish.gradescope_dates import Dates, lateness, read_dates
from gamelabs.render.feedback import explanation
from gamelabs.results import HIDDEN, PYTHON, Feedback, LabResult, total
from gamelabs.runtime import AS_ROOT
from gamelabs.sandbox.launch import open_launcher
from gamelabs.text import printable

SEED = "seed.txt"  # In the zip, whose folder is closed to student code.
FAULT = "The autograder failed on {}, so this is NOT your grade. Please tell your instructor."


@dataclass
class GradescopeRun:
    """A submission, and the results that it has so far."""

    course: Course
    specs: list[LabSpec]
    seed: int
    findings: FoundFiles
    dates: Dates | None
    results: dict[LabSpec, LabResult] = field(default_factory=dict)  # Of hidden suites too.

    @property
    def finished(self) -> list[LabSpec]:
        return [s for s in self.specs if s in self.results and (s.hidden or s) in self.results]

    @property
    def whole_results(self) -> list[LabResult]:
        return [with_hidden(self.results[s], s, self.results.__getitem__) for s in self.finished]


def run(root: Path, labs: Sequence[str]) -> None:
    """Grade the submission under `root`, and write Gradescope's `results.json`.

    The file is written again after each suite, so that a time-out loses only what is left.
    """
    course = course_at((root / "source" / WHOLE_COURSE).resolve())
    specs, seed = course.labs(labs), int((root / "source" / SEED).read_bytes())
    findings = find_in_folder(course, root / "submission", specs)
    grading = GradescopeRun(
        course, specs, seed, findings, read_dates(root / "submission_metadata.json")
    )
    # Hidden checks come last, so that code cannot save their inputs for another lab to print.
    for spec in [*specs, *(spec.hidden for spec in specs if spec.hidden)]:
        try:
            grading.results[spec] = _grade(findings.files.get(spec.name), spec, seed)
        except Exception:
            traceback.print_exc()
        draft = root / "results" / "draft.json"
        draft.write_text(json.dumps(_document(grading), indent=1), encoding="utf-8")
        draft.replace(draft.with_name("results.json"))
    for lab in grading.whole_results:
        _log_hidden(lab)


def _grade(file: LabFile | None, spec: LabSpec, seed: int) -> LabResult:
    if file is None:
        return missing_lab(spec, f"No file of yours holds this lab. Hand in {spec.name}.py.")
    with open_launcher() as opened:
        launcher = opened.with_setup(spec.setup)
        if AS_ROOT in launcher.unenforced:
            raise GraderFault("Student code would run as root.")
        if launcher.unenforced:
            print("Not enforced here:", "; ".join(launcher.unenforced), file=sys.stderr)
        return grade_file(spec, file, launcher, seed)[0]


def _log_hidden(lab: LabResult) -> None:
    """Print the failed hidden checks in full. Only instructors see what is printed."""
    for exercise in hidden_failures(lab):
        failed: list[Feedback] = [check for check in exercise.checks if not check.passed]
        for feedback in failed or [exercise]:
            print(printable(f"{lab.name}: {exercise.name}\n{_told(lab, feedback)}\n"))


def _document(grading: GradescopeRun) -> dict[str, Any]:
    whole = grading.whole_results
    late = [
        each for lab in whole if (each := lateness(grading.course.settings, lab, grading.dates))
    ]
    doubts = [remark.doubt for remark in grading.findings.remarks]
    doubts += [remark.doubt for remark in remarks_on(grading.course, grading.findings, whole)]
    doubts += [not each.handed_in for each in late]
    return {
        "score": total([*(lab.score for lab in whole), *(-each.points for each in late)]),
        "output": printable("\n".join(_told_at_once(grading, late))),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": [test for lab in whole for test in _tests(for_student(lab))],
        "extra_data": {
            "grader_fault": grading.finished != grading.specs,
            "worth_a_look": any(doubts),
            "version": __version__,
            "python": PYTHON,
            "suites": grading.course.suites_hash(hidden=True),
            "seed": grading.seed,
            "late": [vars(each) for each in late],
        },
    }


def _told_at_once(grading: GradescopeRun, late: list[Lateness]) -> Iterator[str]:
    """Yield the text above the tests, in which nothing may depend on the hidden checks."""
    settings = grading.course.settings
    results = [grading.results[spec] for spec in grading.finished]
    if ungraded := [spec.name for spec in grading.specs if spec not in grading.finished]:
        yield FAULT.format(", ".join(ungraded))
    yield from (f"{_told(lab, error)}\n" for lab in results for error in lab.errors)
    for lab in results:
        yield f"{lab.name}: {lab.score:g}/{lab.max_score:g}"
        if lab.hidden_points:
            yield (
                f"{lab.name}: hidden checks are worth {lab.hidden_points:g} more. "
                "You will see their points when grades are published."
            )
        if settings.of(lab.name).manual:
            yield f"{lab.name}: {settings.manual_in_words(lab.name)}"
        for each in late:
            if each.lab == lab.name:
                # A deduction stops at the lab's score, so its size could tell the hidden points.
                is_told = each.points and not lab.hidden_points
                cost = f" Your total is {each.points:g} lower for it." if is_told else ""
                yield f"{lab.name}: {each.reason}{cost}"
    yield from (remark.text for remark in grading.findings.remarks)
    yield from (remark.text for remark in remarks_on(grading.course, grading.findings, results))
    yield from (f"Note on {lab.file}, {note}" for lab in results for note in lab.notes)
    yield f"Graded with Python {PYTHON}."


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
