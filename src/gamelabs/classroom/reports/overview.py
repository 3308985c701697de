"""What there is to say about the class as a whole, once everyone has a grade."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from gamelabs.classroom.changes import last_grade, why_changed
from gamelabs.classroom.lateness import is_enforced
from gamelabs.classroom.plan import GradingPlan
from gamelabs.classroom.records import Change, Grade, Notices, Overview
from gamelabs.classroom.roster.students import Student
from gamelabs.classroom.schema import Key, Submission
from gamelabs.text import counted

Grades = Mapping[Student, Grade]

ALREADY_UPLOADED = (
    "If you have uploaded the earlier results already, upload {} instead. That covers only the "
    "students whose work you gave in this run, or whose results changed."
)
MAY_BE_GROUPS = (
    "If students handed in as groups, do not upload feedback yet: a group's feedback would go to "
    "the wrong student. First grade again with the grading worksheet as --gradebook."
)
TO_MARK = (
    "Open {} to give the marker's points, and save the sheet there. Then grade again, with that "
    "sheet as --adjustments."
)
OVER_THE_MAXIMUM = (
    "Adjustments take these students over the maximum. If those points are not extra credit, list "
    "them under `manual` in course.toml, and name the criterion in the sheet"
)
UNEVEN_GROUPS = (
    "Canvas gives a group one score, unless it is set to grade each member. In these teams, the "
    "members' scores differ"
)
OLD_GROUP_WORK = (
    "These students have older work under the same name as a new submission. If they are in a "
    "group that resubmitted, upload.csv would undo its new score"
)


def make_overview(plan: GradingPlan, grades: Grades, on_returning: Notices) -> Overview:
    notices = _on_students(plan, grades) | plan.roster.notices | on_returning
    notices |= _on_lateness(plan, grades) | _on_groups(plan, grades) | _on_encodings(plan)
    changes = [
        Change(grade, old.total, why_changed(old, last_grade(grade, plan.run.labs)))
        for student, grade in grades.items()
        if (old := plan.last_grades.get(student)) and old.total != grade.total
    ]
    absent = [student.person for student in plan.roster.students if student not in grades]
    sheets = [f"{s.name} ({s.kind}, {counted(len(s.decisions), 'row')})" for s in plan.store.sheets]
    if plan.store.gradebook:
        sheets.insert(0, f"{plan.store.gradebook.name} (gradebook)")
    return Overview(notices, absent, changes, sheets)


def next_steps(plan: GradingPlan, grades: Grades, folder: Path, shown_as: Path) -> list[str]:
    """Return what to do with the files in `folder`, which the instructor knows as `shown_as`."""
    platform, steps = plan.platform, []
    if any(grade.unmarked for grade in grades.values()):
        steps.append(TO_MARK.format(shown_as / "mark.html"))
    if plan.book and any(grade.uploaded for grade in grades.values()):
        steps += plan.book.next_steps(f"{shown_as / 'upload.csv'}")
    elif platform.which_gradebook and not plan.book:
        sheet = platform.which_gradebook
        steps.append(f"To get a file of grades to upload, grade again with {sheet} as --gradebook.")
    if (folder / "feedback.zip").exists():
        steps += [MAY_BE_GROUPS] if platform.id_may_be_a_groups and not plan.book else []
        steps.append(platform.how_to_return_feedback.format(shown_as / "feedback.zip"))
    updates = "upload-update.csv", "feedback-update.zip"
    if files := [name for name in updates if (folder / name).exists()]:
        steps.append(ALREADY_UPLOADED.format(" and ".join(f"{shown_as / name}" for name in files)))
    return steps


def _on_students(plan: GradingPlan, grades: Grades) -> Notices:
    run, notices, given = plan.run, defaultdict(list), defaultdict(list)
    for submission in plan.given:
        given[submission.people[0].key].append(submission)
    for student, grade in grades.items():
        is_scaled = grade.uploaded and grade.uploaded.max_score != run.max_score
        facts = {
            "Not yet marked, so they have no total and are left out of the upload": grade.unmarked,
            "New students, who were not in the earlier results": (
                plan.store.last_grades and student not in plan.last_grades
            ),
            "Kept from an earlier run, though not in this download (--drop-student removes one)": (
                student not in plan.given_now and not plan.options.update
            ),
            "The work in this run does not count, as it is older, a draft or a stub": (
                _is_passed_over(student, grade, given)
            ),
            "Not checked again, so their scores are from earlier checks or an earlier seed": (
                (grade.result.suites, grade.result.seed) != (run.suites, run.seed)
            ),
            "Named only in the teams sheet, so check the spelling": student.is_only_in_a_sheet,
            OVER_THE_MAXIMUM: is_scaled and (grade.total or 0) > run.max_score and not run.manual,
        }
        for why in filter(facts.get, facts):
            notices[why].append(grade.person.label)
    still_here = {old.person for student, old in plan.last_grades.items() if student in grades}
    if gone := [old.person[0] for old in plan.store.last_grades if old.person not in still_here]:
        notices["No longer in the results"] = gone
    if plan.store.header.strays:
        notices["Files that belong to no student"] = plan.store.header.strays
    return dict(notices)


def _is_passed_over(student: Student, grade: Grade, given: Mapping[Key, list[Submission]]) -> bool:
    """Whether this run had a file for some lab from their team, and a stored one counts instead."""
    keys = {each.people[0].key for each in student.submissions}
    theirs = [submission for key in keys for submission in given.get(key, [])]
    for lab, file in grade.files.items():
        versions = {each.files[lab].version for each in theirs if lab in each.files}
        if versions and file.version not in versions:
            return True
    return False


def _on_lateness(plan: GradingPlan, grades: Grades) -> Notices:
    whom = defaultdict(list)
    for grade in grades.values():
        for why in sorted({late.reason for late in grade.late if not late.handed_in}):
            whom[why.removesuffix(".")].append(grade.person.label)
    everyone = sum(bool(grade.handed_in) for grade in grades.values())
    notices = {why: who if len(who) < everyone else [] for why, who in whom.items()}
    settings = plan.run.course.settings
    extended = [
        grade.person.label
        for grade in grades.values()
        if any(late.due[:16] > settings.of(late.lab).due[:16] for late in grade.late)
    ]
    if extended:
        notices["Students with an extension, from a sheet, the platform or a partner"] = extended
    undated = [lab for lab in plan.run.labs if not is_enforced(settings, lab)]
    if settings.percent_per_day and undated:
        why = "No late penalty applies to these labs, as they have no due date in course.toml"
        notices[why] = undated
    if any(row.due for student in grades for row in student.decisions):
        if plan.platform.has_late_policy:
            notices[f"The extensions change nothing here, so set them in {plan.platform.name}"] = []
        elif not settings.percent_per_day:
            notices["The extensions change nothing, as the course has no [late] policy"] = []
    return notices


def _on_groups(plan: GradingPlan, grades: Grades) -> Notices:
    """Return notices on group scores that an upload could get wrong.

    Canvas gives one member's score to the whole group, and puts its name on that one's work.
    """
    if not plan.platform.has_group_grades:
        return {}
    uneven = {
        student.team
        for student, grade in grades.items()
        if student.shares_an_upload
        and any(grades[p].total != grade.total for p in student.partners)
    }
    names = {student.person.student for student in plan.given_now}
    left_behind = [s for s in grades if s.person.student in names and s not in plan.given_now]
    notices = {
        UNEVEN_GROUPS: sorted(uneven),
        OLD_GROUP_WORK: [student.person.label for student in left_behind],
    }
    return {why: who for why, who in notices.items() if who}


def _on_encodings(plan: GradingPlan) -> Notices:
    guesses = [f"{s.name} as {s.guessed_encoding}" for s in plan.store.sheets if s.guessed_encoding]
    if plan.book and plan.book.table.is_guess:
        guesses.append(f"{plan.book.table.name} as {plan.book.table.encoding}")
    why = "The encoding had to be guessed. If accents look wrong, save the sheet as CSV UTF-8"
    return {why: guesses} if guesses else {}
