"""Finding whose each submission is, and each student's row in the gradebook."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timezone

from gamelabs.classroom.names import is_same_name
from gamelabs.classroom.platforms import PLATFORMS
from gamelabs.classroom.platforms.gradebook import Gradebook, GradebookRow
from gamelabs.classroom.roster.students import Roster, Student
from gamelabs.classroom.roster.teams import form_teams, team_names
from gamelabs.classroom.schema import Key, Person, Remark, Sheet, Submission
from gamelabs.classroom.tables import fold
from gamelabs.classroom.times import earliest_moment
from gamelabs.errors import UsageError
from gamelabs.text import some


def make_roster(
    people: Sequence[Person],
    submissions: Sequence[Submission],
    book: Gradebook | None,
    sheets: Sequence[Sheet],
) -> Roster:
    """Return the roster, with each student's submissions, gradebook row and team.

    `people` are as earlier gradebooks described them. `book` overrules that where it can.
    """
    unlisted = [person for person in people if not (book and book.lists(person))]
    teams = team_names(unlisted, sheets)
    if book:
        submitters = [person for each in submissions for person in each.people]
        book.prepare([*unlisted, *submitters], teams)
        # Whoever first got their name and id from a row keeps them when they hand in.
        names = [
            Person(*p.key, p.platform) for p in people if p.platform == book.name and book.lists(p)
        ]
        people = [*unlisted, *(person for person in names if len(book.rows_of(person)) == 1)]
    matcher, team_work = _Matcher(people, submissions, book), []
    for submission in submissions:
        first = submission.people[0]
        is_named_after_team = fold(first.student) in teams or (book and book.group_of(first))
        if is_named_after_team and not PLATFORMS[first.platform].has_group_grades:
            team_work.append(submission)
        else:
            matcher.give_to_its_students(submission)
    roster = matcher.roster
    if book:
        _give_rows(roster, book, has_team_work=bool(team_work))
    form_teams(roster, team_work, book, sheets)
    roster.students.sort(key=lambda each: (each.person.student.casefold(), each.person.key))
    return roster


class _Matcher:
    """A roster builder that gives new work to a known student, even under another name."""

    def __init__(
        self, people: Sequence[Person], submissions: Sequence[Submission], book: Gradebook | None
    ) -> None:
        self.roster, self._book = Roster(), book
        self._submitters = {person.key for each in submissions for person in each.people}
        self._by_id: dict[str, list[Student]] = defaultdict(list)
        self._by_row: dict[GradebookRow, list[Student]] = defaultdict(list)
        self._team_names: dict[frozenset[Key], str] = {}  # A team that resubmits keeps its name.
        for person in people:
            self._index(self.roster.add(person), person)

    def give_to_its_students(self, submission: Submission) -> None:
        for person in submission.people:
            if person.key not in self.roster.by_key:
                student = self._from_earlier_run(person, submission.runs[0])
                self._index(student or self.roster.add(person), person)
            (student,) = self.roster.by_key[person.key]
            if PLATFORMS[person.platform].lists_partners and _is_latest(submission, student):
                student.person = replace(student.person, team=self._team_name(submission))
            student.known_as.append(person)
            student.own_work.append(submission)

    def _team_name(self, submission: Submission) -> str:
        """Return the name of the submission's team, which stays the same when it resubmits.

        Someone who was taken off the team loses that name.
        """
        members = frozenset(person.key for person in submission.people)
        if members not in self._team_names:
            self._team_names[members] = name = submission.people[0].team
            for student in self.roster.students if name else ():
                if student.person.team == name:
                    student.person = replace(student.person, team="")
        return self._team_names[members]

    def _index(self, student: Student, person: Person) -> None:
        self.roster.add_name(student, person)
        self._by_id[person.id].append(student)
        if row := self._only_row(person):
            self._by_row[row].append(student)

    def _only_row(self, person: Person) -> GradebookRow | None:
        rows = self._book.rows_of(person) if self._book else []
        return rows[0] if len(rows) == 1 else None

    def _from_earlier_run(self, person: Person, run: int) -> Student | None:
        """Return the known student who is `person` under another name, or None.

        Within one download, two names are always two students.
        """
        row = self._only_row(person)
        alike = (row and self._by_row[row]) or self.roster.names.find(person.student, loosely=False)
        found = self._with_same_id(person) or [s for s in alike if self._may_be(person, s.person)]
        found = [
            s for s in dict.fromkeys(found) if all(run not in each.runs for each in s.own_work)
        ]
        if found[1:]:
            ids = some(student.person.id for student in found)
            raise UsageError(
                f"{person.student} could be any of {ids}. Rename the submission after the "
                "student's id."
            )
        return found[0] if found else None

    def _with_same_id(self, person: Person) -> list[Student]:
        platform = PLATFORMS[person.platform]
        found = [s for s in self._by_id[person.id] if s.person.platform in ("", person.platform)]
        if not (platform.id_may_be_a_groups or platform.gradebook_ids_differ):
            return found
        agreeing = [
            student
            for student in found
            if student.person.student == person.id
            or is_same_name(person.student, student.person.student)
        ]
        if found and not agreeing and platform.id_may_be_a_groups and not self._book:
            raise UsageError(
                f'The folder of "{person.student}" has the number of {found[0].person.label}, '
                "so it may be a group's. Give the grading worksheet as --gradebook."
            )
        return agreeing

    def _may_be(self, new: Person, old: Person) -> bool:
        """Whether the two can be one student. No student has two ids in a platform's downloads."""
        if not new.platform or old.id == old.student or old.platform not in ("", new.platform):
            return True
        return PLATFORMS[new.platform].gradebook_ids_differ and old.key not in self._submitters


def _is_latest(submission: Submission, student: Student) -> bool:
    if not student.own_work:
        return True
    new, *old = (earliest_moment(e.time, "", timezone.utc) for e in (submission, *student.own_work))
    return not (new and any(moment and moment > new for moment in old))


def _give_rows(roster: Roster, book: Gradebook, *, has_team_work: bool) -> None:
    """Give each student their row if it is unambiguous, and add a student for each unused row."""
    found = {
        student: next(filter(None, map(book.rows_of, [*student.known_as, student.person])), [])
        for student in roster.students
    }
    if not has_team_work and not any(found.values()):
        problem = "no student in this gradebook matches a submission. Is it the right file?"
        raise book.table.error(problem + book.table.encoding_advice)
    claims = Counter(rows[0] for rows in found.values() if len(rows) == 1)
    for student, rows in found.items():
        label, numbers = student.person.label, " and ".join(f"{row.index + 1}" for row in rows)
        if rows[1:]:
            why = "Gradebook: Not entered, as several rows match"
            roster.notices[why].append(f"{label} (rows {numbers})")
        elif rows and claims[rows[0]] > 1:
            why = "Gradebook: Not entered, as several submissions match one row"
            roster.notices[why].append(f"{label} (row {numbers})")
        elif rows:
            _give_row(roster, student, rows[0])
        elif student.own_work or student.person.team:
            roster.notices["Gradebook: Not entered, as no row matches"].append(label)
    claimed = {row for rows in found.values() for row in rows}
    for row in book.rows:
        person = Person(row.name or row.id, row.id, book.name)
        if row not in claimed and book.is_student(person):
            _give_row(roster, roster.add(person), row)


def _give_row(roster: Roster, student: Student, row: GradebookRow) -> None:
    old = student.person
    if (
        PLATFORMS[old.platform].id_may_be_a_groups
        and not row.team
        and not row.resembles(old.student)
    ):
        text = (
            f'The folder is called "{old.student}", but the number in its name belongs to '
            f"{row.name}."
        )
        student.remarks.append(Remark(text, doubt=True))
    student.row = row
    student.person = replace(
        old,
        name=row.name,
        section=row.section,
        team=row.team or old.team,
        aliases=tuple(dict.fromkeys([*old.aliases, row.id, *row.aliases])),
        due=row.due,
    )
    roster.add_name(student, student.person)
    roster.by_key.setdefault((row.name or row.id, row.id), [student])  # Before they handed in.
