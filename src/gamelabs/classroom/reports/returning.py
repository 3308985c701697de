"""Writing what goes back to the students: their pages, feedback.zip and upload.csv."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from gamelabs.classroom.grades import work_out_grade
from gamelabs.classroom.newest_work import newest_submission
from gamelabs.classroom.plan import GradingPlan
from gamelabs.classroom.platforms.comments import as_comment
from gamelabs.classroom.platforms.gradebook import Gradebook
from gamelabs.classroom.records import Grade, Notices
from gamelabs.classroom.reports import plain_feedback
from gamelabs.classroom.reports.feedback_zip import FeedbackZip, feedback_file
from gamelabs.classroom.reports.pages import feedback_page
from gamelabs.classroom.roster.students import Student
from gamelabs.classroom.schema import Address, Remark
from gamelabs.classroom.tables import decimal, figure
from gamelabs.grading.hidden import for_student
from gamelabs.text import shorten

Grades = Mapping[Student, Grade]

TEAM_ONLY = Remark("This is the team's score. Your own, under Grades, may differ.")
LONGEST_DETAILS = 4000  # In a gradebook's cell.


def write_for_students(
    folder: Path, plan: GradingPlan, grades: Grades, updated: Collection[Student]
) -> Notices:
    """Write the students' pages and the uploads, and return notices for the instructor.

    The `updated` students also go in upload-update.csv and feedback-update.zip.
    """
    if not plan.options.show_hidden:
        grades = {student: _without_hidden(plan, student, each) for student, each in grades.items()}
    notices = _write_feedback(folder, plan, grades, updated)
    if plan.book:
        notices |= _write_upload(folder, plan, plan.book, grades, updated)
    return notices


def _without_hidden(plan: GradingPlan, student: Student, grade: Grade) -> Grade:
    labs = [for_student(lab) for lab in grade.result.labs]
    fault = grade.result.fault and "your instructor has the cause."  # It may quote a hidden check.
    if (result := replace(grade.result, labs=labs, fault=fault)) == grade.result:
        return grade
    return work_out_grade(plan.run, plan.book, student, plan.work[student], result)


def _write_feedback(
    folder: Path, plan: GradingPlan, grades: Grades, updated: Collection[Student]
) -> Notices:
    unreached, platform = [], plan.platform
    has_groups = any(student.team_work for student in grades)
    with (
        closing(FeedbackZip(folder / "feedback.zip")) as for_all,
        closing(FeedbackZip(folder / "feedback-update.zip")) as for_updated,
    ):
        for student, grade in grades.items():
            page = feedback_page(plan.run, grade)
            with (folder / grade.page).open("xb") as file:
                file.write(page.encode())
            if grade.total is None or not platform.how_to_return_feedback:
                continue
            if platform.has_group_grades and (shared := _as_for_the_group(plan, student, grade)):
                grade, page = shared, feedback_page(plan.run, shared)
            address = _address(plan, student, has_groups=has_groups)
            if not address or address.platform != platform.name or grade.total is None:
                unreached.append(grade.person.label)
                continue
            for_all.add(address, data := feedback_file(plan.run, grade, page, address.file))
            if student in updated:
                for_updated.add(address, data)
    came_from = {each.people[0].platform for each in plan.store.submissions}
    if unreached and platform.name in came_from:
        return {"Not in feedback.zip, so send these students their pages yourself": unreached}
    return {}


def _address(plan: GradingPlan, student: Student, *, has_groups: bool) -> Address | None:
    if plan.book and student.row and (address := plan.book.address_of(student.row)):
        return address
    if plan.platform.id_may_be_a_groups and (plan.book or has_groups) and not student.person.name:
        return None  # The number in their folder's name may be a group's.
    addressed = [w for w in student.own_work if w.address and w.people[0] in student.known_as]
    if plan.platform.has_group_grades and student.shares_an_upload:
        addressed = [each for each in student.submissions if each.address]
    newest = newest_submission(plan.run.course, addressed, plan.run.labs[0]) if addressed else None
    return newest.address if newest and newest.people[0] in student.known_as else None


def _as_for_the_group(plan: GradingPlan, student: Student, grade: Grade) -> Grade | None:
    """Return the grade with only the decisions that all members share, or None if none differ."""
    if not student.shares_an_upload:
        return None
    shared = [row for row in student.decisions if all(row in p.decisions for p in student.partners)]
    if all(len(partner.decisions) == len(shared) for partner in student.partners):
        return None
    anyone = replace(student, decisions=shared, remarks=[*student.remarks, TEAM_ONLY])
    return work_out_grade(plan.run, plan.book, anyone, plan.work[student], grade.result)


def _write_upload(
    folder: Path, plan: GradingPlan, book: Gradebook, grades: Grades, updated: Collection[Student]
) -> Notices:
    notices: Notices = defaultdict(list)
    lines: dict[Student, list[str]] = {}
    by_row = {student.row: student for student in grades}
    for row in book.rows:
        if not (student := by_row.get(row)):
            continue
        grade, old = grades[student], book.old_score(row)
        label = grade.person.label
        if why := book.why_not_entered(row):
            notices[why].append(label)
        elif grade.result.fault:
            notices["Left as it was, since the grader failed on their work"].append(label)
        elif grade.uploaded and grade.total is not None:
            new = grade.uploaded.score
            for why in book.warnings(row, grade.total / plan.run.max_score):
                notices[why].append(label)
            if any(map(str.isdigit, old)) and decimal(old) != new:
                notices["An earlier score was replaced"].append(f"{label} ({old} to {figure(new)})")
            lines[student] = book.enter(row, new, _comment(plan, book, grade))
    (folder / "upload.csv").write_bytes(book.upload([*lines.values()]))
    if plan.options.update:
        changed = [line for student, line in lines.items() if student in updated]
        (folder / "upload-update.csv").write_bytes(book.upload(changed))
    (folder / "gradebook.csv").write_bytes(book.table.to_bytes())
    return {f"Gradebook: {why}": who for why, who in notices.items()}


def _comment(plan: GradingPlan, book: Gradebook, grade: Grade) -> str:
    text = plain_feedback.summary(plan.run, grade)
    if not book.how_to_return_feedback:
        text += f"\n\n{shorten(plain_feedback.details(grade), LONGEST_DETAILS)}"
    return as_comment(text.strip())
