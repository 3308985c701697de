"""Working out every grade, and writing the whole results folder."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from gamelabs.classroom.changes import last_grade
from gamelabs.classroom.grades import work_out_grade
from gamelabs.classroom.plan import GradingPlan
from gamelabs.classroom.records import Grade, Overview
from gamelabs.classroom.reports.class_report import write_index
from gamelabs.classroom.reports.look_alikes import LookAlikes, find_look_alikes
from gamelabs.classroom.reports.mark_page import write_mark_page
from gamelabs.classroom.reports.overview import make_overview, next_steps
from gamelabs.classroom.reports.results import write_grades, write_results
from gamelabs.classroom.reports.returning import write_for_students
from gamelabs.classroom.roster.students import Student
from gamelabs.classroom.schema import Result
from gamelabs.classroom.store import STORE_FILE


def write_folder(
    draft: Path, out: Path, plan: GradingPlan, results: Mapping[Student, Result]
) -> tuple[list[Grade], Overview, LookAlikes]:
    """Write into `draft` what is to become `out`, and return what the summary is made from."""
    run, store = plan.run, plan.store
    by_student = {
        student: work_out_grade(run, plan.book, student, work, results[student])
        for student, work in plan.work.items()
    }
    grades = [*by_student.values()]
    for_next_run = {student: last_grade(grade, run.labs) for student, grade in by_student.items()}
    changed = {s for s, new in for_next_run.items() if new != plan.last_grades.get(s)}
    updated = changed | plan.given_now if plan.options.update else set()

    notices = write_for_students(draft, plan, by_student, updated)
    overview = make_overview(plan, by_student, notices)
    overview.next_steps = next_steps(plan, by_student, draft, Path())
    look_alikes = find_look_alikes(run, grades)
    write_results(draft, run, grades, store.header.strays, look_alikes.pairs)
    write_grades(draft, run, grades)
    write_index(draft, run, grades, overview, look_alikes)
    write_mark_page(draft, run, grades, [s for s in store.sheets if s.kind == "adjustments"])

    distinct = {id(grade.result): grade.result for grade in grades if not grade.result.fault}
    store = replace(store, results=[*distinct.values()], last_grades=[*for_next_run.values()])
    store.save(draft / STORE_FILE)
    overview.next_steps = next_steps(plan, by_student, draft, out)
    return grades, overview, look_alikes
