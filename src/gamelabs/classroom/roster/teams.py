"""Putting students in their teams: those of their platform, and those of the sheets."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from gamelabs.classroom.platforms import PLATFORMS
from gamelabs.classroom.platforms.gradebook import Gradebook
from gamelabs.classroom.roster.students import Roster, Student, near_matches
from gamelabs.classroom.row_errors import at_row
from gamelabs.classroom.schema import Decision, Person, Sheet, Submission
from gamelabs.classroom.tables import fold
from gamelabs.errors import UsageError


def team_names(people: Sequence[Person], sheets: Sequence[Sheet]) -> set[str]:
    """Return the folded names of the teams, without any that is a student's too."""
    rows = [row for sheet in sheets if sheet.kind == "teams" for row in sheet.decisions]
    teams = {fold(each.team) for each in rows} | {fold(person.team) for person in people}
    return teams - {fold(row.student) for row in rows} - {""}


def form_teams(
    roster: Roster, team_work: Sequence[Submission], book: Gradebook | None, sheets: Sequence[Sheet]
) -> None:
    """Give each student their team, partners and share of `team_work`.

    `team_work` is what was handed in under the name of a team.
    """
    by_row = {student.row: student for student in roster.students}
    groups = [book.group_of(each.people[0]) if book else [] for each in team_work]
    for submission, rows in zip(team_work, groups, strict=True):
        for student in filter(None, map(by_row.get, rows)):
            student.person = replace(student.person, team=submission.people[0].student)
    for student in roster.students:
        student.team = student.person.team
        student.pools_work = not any(PLATFORMS[p.platform].lists_partners for p in student.known_as)
    for sheet in sheets:
        if sheet.kind == "teams":
            _follow_sheet(roster, sheet, has_everyone=book is not None)

    teams: dict[str, list[Student]] = defaultdict(list)
    called: dict[str, list[Student]] = defaultdict(list)  # By their platform or by a sheet.
    for student in roster.students:
        student.partners = teams[fold(student.team)] if student.team else []
        student.partners.append(student)
        student.team = student.partners[0].team  # One spelling of it.
        roster.teams.add(student, [student.team], [])
        for name in {fold(student.team), fold(student.person.team)}:
            called[name].append(student)
    for submission in team_work:
        person = submission.people[0]
        if not (members := called[fold(person.student)]):  # They have all moved to other teams.
            members.append(alone := roster.add(person))
            alone.partners.append(alone)
        roster.by_key.setdefault(person.key, members)
        for student in members:
            student.team_work.append(submission)


def _follow_sheet(roster: Roster, sheet: Sheet, *, has_everyone: bool) -> None:
    """Put students in the teams that a sheet names, moving them out of any earlier team."""
    found: list[Student | None] = []
    for row in sheet.decisions:
        with at_row(sheet, row):
            known = roster.by_key.get(row.person) if row.person else None
            found.append(known[0] if known else roster.find_student(row.student))
    named = {*found}
    others = [student for student in roster.students if student not in named]
    placed: dict[Student, str] = {}
    for row, student in zip(sheet.decisions, found, strict=True):
        with at_row(sheet, row):
            if not (student := student or roster.find_student(row.student)):
                if sheet.is_new:
                    _check_new_name(sheet, row, others, has_everyone=has_everyone)
                student = roster.add(Person(row.student, row.student))
            if placed.setdefault(student, fold(row.team)) != fold(row.team):
                raise UsageError(
                    f"an earlier row puts {row.student} in {student.team}. A student can be in "
                    "only one team."
                )
            student.team, student.pools_work = row.team, True
            row.person = student.person.key


def _check_new_name(
    sheet: Sheet, row: Decision, others: list[Student], *, has_everyone: bool
) -> None:
    """Raise `UsageError` unless an unknown name can be a partner who has handed in nothing."""
    question = near_matches(row.student, others)
    is_misread = "?" in row.student or (sheet.guessed_encoding and not row.student.isascii())
    if has_everyone:
        raise UsageError(
            f'"{row.student}" matches no submission and no row of the gradebook.{question}'
        )
    if question or is_misread:
        raise UsageError(
            f'no submission is called "{row.student}".{question} If this is a partner who handed '
            "in nothing, give --gradebook, or add an empty folder with their name."
        )
