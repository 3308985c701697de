"""Writing all that is made of one student after another, so that no more than one is in memory."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from gamelabs.classroom.checking.final import settle, without_hidden
from gamelabs.classroom.earlier.kept import Head, keep
from gamelabs.classroom.lateness import is_enforced
from gamelabs.classroom.plan import Plan
from gamelabs.classroom.platforms.comments import as_comment
from gamelabs.classroom.platforms.gradebook import Grade
from gamelabs.classroom.remarks import Remark
from gamelabs.classroom.reports import plain_feedback
from gamelabs.classroom.reports.feedback_zip import FeedbackZip
from gamelabs.classroom.reports.look_alikes import LookAlikes
from gamelabs.classroom.reports.results import Results, feedback_page
from gamelabs.classroom.roll.members import Member
from gamelabs.classroom.rows import LookAlike, Row, Run
from gamelabs.classroom.state import KEPT, Awaited, Decisions, Final, Student
from gamelabs.text import shorten

TEAM_ONLY = Remark("This is the team's score. Your own, under Grades, may differ.")
LONGEST_DETAILS = 4000  # In a gradebook's cell.


@dataclass
class Written:
    rows: dict[Member, Row] = field(default_factory=dict)
    similar: list[LookAlike] = field(default_factory=list)
    on_gradebook: dict[str, list[str]] = field(default_factory=dict)  # Who needs a word, by why.
    other_suites: list[str] = field(default_factory=list)  # Whose results are not of this run's.
    unreached: list[str] = field(default_factory=list)  # Who is not in feedback.zip.
    has_zip: bool = False
    has_news_zip: bool = False


def write_students(draft: Path, plan: Plan, students: Iterable[tuple[Member, Student]]) -> Written:
    run, written, grades = plan.run, Written(), []
    look_alikes = LookAlikes(run.labs, plan.shelf)
    with (
        _text_file(draft / "results.json") as file,
        _text_file(draft / KEPT) as kept,
        closing(FeedbackZip(draft / "feedback.zip", plan.platform)) as replies,
        closing(FeedbackZip(draft / "feedback-update.zip", plan.platform)) as news,
    ):
        results = Results(file, run, plan.strays)
        keep(kept, _head(plan))
        for member, student in students:
            final = settle(student)
            student.total, written.rows[member] = final.row.total, final.row
            is_news = plan.options.update and _is_news(member, student)
            student.is_resubmission |= plan.options.update and member.counted is not None
            results.add(final)
            keep(kept, student)
            look_alikes.add(final)
            shown = final if plan.options.show_hidden else settle(without_hidden(student))
            _feed_back(draft, plan, [replies, news] if is_news else [replies], member, shown)
            if plan.book:
                grade = _grade(run, member, shown, in_full=not replies.platform)
                grades.append(replace(grade, is_news=is_news))
            if (student.graded.suites, student.graded.seed) != (run.suites, run.seed):
                written.other_suites.append(member.person.label)
        written.similar = look_alikes.pairs()
        results.finish(written.similar)
    written.unreached, written.has_zip = replies.unreached, replies.exists
    written.has_news_zip = news.exists
    if plan.book:
        upload, news_only, written.on_gradebook = plan.book.fill(grades)
        (draft / "upload.csv").write_bytes(upload)
        if plan.options.update:
            (draft / "upload-update.csv").write_bytes(news_only)
        (draft / "gradebook.csv").write_bytes(plan.book.sheet.to_bytes())
    return written


def _head(plan: Plan) -> Head:
    labs, absent = plan.run.labs, [member for member in plan.roll.members if not member.has_row]
    return Head(
        labs=labs,
        max_score=plan.run.max_score,
        strays=plan.strays,
        with_late_policy=[*filter(is_enforced, labs)],
        awaited=[Awaited(member.person, member.decisions) for member in absent],
        seed=plan.run.seed,
    )


def _is_news(member: Member, student: Student) -> bool:
    if member.counted or not member.earlier:
        return True
    return (member.earlier.total, member.earlier.decisions) != (student.total, student.decisions)


def _text_file(path: Path) -> IO[str]:
    return path.open("w", encoding="utf-8", newline="")


def _feed_back(
    draft: Path, plan: Plan, zips: list[FeedbackZip], member: Member, final: Final
) -> None:
    page = feedback_page(plan.run, final)
    with (draft / final.row.page).open("xb") as file:
        file.write(page.encode())
    if final.row.total is None:
        return
    if plan.platform == "Canvas" and member.person.team:
        team = [other for other in plan.members if other.person.team == member.person.team]
        shared = _true_of_all(team)
        if not all(each.own for each in team) and any(each.decisions != shared for each in team):
            remarks = [*final.student.remarks, TEAM_ONLY]
            final = settle(replace(final.student, decisions=shared, remarks=remarks))
            page = feedback_page(plan.run, final)
    for archive in zips:
        archive.add(plan.run, final, page)


def _true_of_all(team: Sequence[Member]) -> Decisions:
    """Canvas shows the feedback on a group's work to every member."""
    first, *others = (member.decisions for member in team)
    return Decisions(
        [each for each in first.overrides if all(each in other.overrides for other in others)],
        [each for each in first.adjustments if all(each in other.adjustments for other in others)],
    )


def _grade(run: Run, member: Member, final: Final, *, in_full: bool) -> Grade:
    """`in_full` where no file of feedback can follow."""
    if final.row.total is None:
        return Grade(member.person.label, member.seat, None)
    text = plain_feedback.summary(run, final)
    if in_full:
        text += f"\n\n{shorten(plain_feedback.details(final), LONGEST_DETAILS)}"
    share = final.row.total / run.max_score
    return Grade(member.person.label, member.seat, share, as_comment(text.strip()))
