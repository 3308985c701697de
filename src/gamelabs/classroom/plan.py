"""Reading every input, and deciding whose work counts. Bad input stops the run here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gamelabs.classroom.decisions.applying import give_decisions, identify_students, note_versions
from gamelabs.classroom.decisions.comparing import tell_of_lost_rows, without_renamed
from gamelabs.classroom.inputs import add_sheets, add_work, drop_sheet, drop_student
from gamelabs.classroom.intake.download import read_download
from gamelabs.classroom.migrations import open_store
from gamelabs.classroom.newest_work import ChosenWork, choose_work, holds_work
from gamelabs.classroom.options import GradeOptions
from gamelabs.classroom.platforms import PLATFORMS
from gamelabs.classroom.platforms.base import Platform
from gamelabs.classroom.platforms.gradebook import Gradebook
from gamelabs.classroom.records import RunSettings
from gamelabs.classroom.roster.matching import make_roster
from gamelabs.classroom.roster.students import Roster, Student
from gamelabs.classroom.schema import (
    NO_FILE,
    Header,
    LastGrade,
    Person,
    Sheet,
    Submission,
    version_of,
)
from gamelabs.classroom.seeds import draw_seed
from gamelabs.classroom.store import Store
from gamelabs.course.course import Course
from gamelabs.errors import UsageError
from gamelabs.lab_spec import LabSpec
from gamelabs.results import total
from gamelabs.text import some


@dataclass
class GradingPlan:
    """A class that is ready to be graded."""

    options: GradeOptions
    run: RunSettings
    store: Store
    book: Gradebook | None
    roster: Roster
    work: dict[Student, ChosenWork]  # Of everyone who gets a grade.
    last_grades: dict[Student, LastGrade]
    given: list[Submission]  # All that this run's source holds.
    given_now: set[Student]  # Those for whom it holds something.
    broken: dict[str, Exception]  # By lab, why its suite cannot be loaded.

    @property
    def platform(self) -> type[Platform]:
        """Return the platform that the results go back to."""
        found = Counter(each.people[0].platform for each in self.store.submissions)
        named = [name for name, _ in found.most_common() if name]
        return type(self.book) if self.book else PLATFORMS[named[0] if named else ""]


def make_plan(course: Course, source: Path, out: Path, options: GradeOptions) -> GradingPlan:
    store = open_store(out)
    stored_sheets = store.sheets
    for name in options.drop_students:
        drop_student(store, name)
    for name in options.drop_sheets:
        drop_sheet(store, name)
    options.check(course, out, store)
    book = add_sheets(course, store, options)
    _, broken = course.usable_labs()
    given, strays = read_download(
        course, source, _known_people(store, book), options.chosen_labs(store)
    )
    run = _run(course, _choose_labs(course, options, store, given, broken), options, store)
    for each in given:
        each.graded_labs = run.labs
    add_work(store, given, source, book, is_update=options.update)

    relevant = [each for each in store.submissions if _is_relevant(each, run)]
    roster = make_roster(store.people, relevant, book, store.sheets)
    work = {s: choose_work(s, run) for s in roster.students if s.submissions}
    plan = GradingPlan(
        options,
        run,
        store,
        book,
        roster,
        work,
        last_grades={s: last for last in store.last_grades for s in roster.find_again(last.person)},
        given=given,
        given_now=_students_of(given, roster),
        broken={} if options.labs else broken,
    )
    _apply_sheets(plan, stored_sheets)
    _remember(plan, strays)
    return plan


def _remember(plan: GradingPlan, strays: list[str]) -> None:
    """Note in the store what this run has settled for the later ones."""
    store, options, old = plan.store, plan.options, plan.store.header
    store.header = Header(
        seed=plan.run.seed,
        labs=plan.run.labs,
        strays=[*dict.fromkeys([*old.strays, *strays])] if options.update else strays,
        has_course=plan.run.course.is_chosen,
    )
    known = {person.key for person in store.people}
    store.people = [
        student.person
        for student in plan.roster.students
        if student.person.key in known or (student.row and student in plan.work)
    ]


def _known_people(store: Store, book: Gradebook | None) -> list[Person]:
    people = [*store.people, *(person for each in store.submissions for person in each.people)]
    for sheet in store.sheets:
        people += [Person(r.student, r.student, team=r.team) for r in sheet.decisions if r.team]
    for row in book.rows if book else ():
        people.append(Person(row.name, row.id, aliases=row.aliases))
    return people


def _choose_labs(
    course: Course,
    options: GradeOptions,
    store: Store,
    given: Sequence[Submission],
    broken: dict[str, Exception],
) -> list[LabSpec]:
    if named := options.chosen_labs(store):
        return course.labs(named)
    for lab, fault in broken.items():
        if any(lab.lower() in name.lower() for each in given for name in each.other_files):
            raise fault
    found = {lab for each in [*store.submissions, *given] for lab in each.files}
    if not (labs := [lab for lab in course.lab_names() if lab in found]):
        doubts = (remark.text for each in given for remark in each.remarks if remark.doubt)
        students = some(dict.fromkeys(each.people[0].student for each in given))
        raise UsageError(f"No lab was found in the work of {students}. {next(doubts, '')}".strip())
    return course.labs(labs)


def _run(
    course: Course, specs: Sequence[LabSpec], options: GradeOptions, store: Store
) -> RunSettings:
    settings, seed = course.settings, options.seed
    seed = store.header.seed if seed is None else seed
    manual = {spec.name: points for spec in specs if (points := settings.of(spec.name).manual)}
    by_hand = [points for criteria in manual.values() for points in criteria.values()]
    return RunSettings(
        labs=[spec.name for spec in specs],
        titles=[spec.title for spec in specs],
        max_score=total([*(spec.full_score for spec in specs), *by_hand]),
        seed=draw_seed() if seed is None else seed,
        suites=course.suites_hash(hidden=True),
        course=course,
        manual=manual,
    )


def _is_relevant(submission: Submission, run: RunSettings) -> bool:
    """Whether a submission was given for one of the run's labs, or has work on one."""
    return any(
        lab in submission.graded_labs or holds_work(run.course, submission, lab) for lab in run.labs
    )


def _students_of(submissions: Sequence[Submission], roster: Roster) -> set[Student]:
    people = [person for each in submissions for person in each.people]
    students = [student for person in people for student in roster.by_key[person.key]]
    return {partner for student in students for partner in student.partners if partner.submissions}


def _apply_sheets(plan: GradingPlan, stored: list[Sheet]) -> None:
    def version_seen(student: Student, lab: str) -> str:
        """Return the version that a new row's author saw: the last run's, or else this run's."""
        if last := plan.last_grades.get(student):
            return last.versions.get(lab, NO_FILE)
        file = plan.work[student].findings.files.get(lab) if student in plan.work else None
        return version_of(file)

    roster, labs = plan.roster, plan.run.labs
    identify_students(plan.store.sheets, stored, roster, plan.run, strict=not plan.options.update)
    sheets = plan.store.sheets = without_renamed(plan.store.sheets, stored, roster, labs)
    give_decisions(sheets, roster, plan.run)
    note_versions(sheets, stored, roster, labs, version_seen)
    tell_of_lost_rows(sheets, stored, roster, labs)
