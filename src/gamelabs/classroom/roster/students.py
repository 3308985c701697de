"""The students of a class, and whom a name in a sheet means."""

from collections import defaultdict
from dataclasses import dataclass, field

from gamelabs.classroom.names import Directory, is_nearly
from gamelabs.classroom.platforms.gradebook import GradebookRow
from gamelabs.classroom.schema import Decision, Key, Person, Remark, Submission
from gamelabs.classroom.tables import fold
from gamelabs.errors import UsageError
from gamelabs.text import some

AND = " + "  # Between several students in one cell.


@dataclass(eq=False)
class Student:
    person: Person  # As their platform knows them.
    known_as: list[Person] = field(default_factory=list)  # In their submissions.
    row: GradebookRow | None = None
    team: str = ""
    partners: list["Student"] = field(default_factory=list)  # Their whole team, themselves too.
    pools_work: bool = True  # False where each submission lists all whom it counts for.
    own_work: list[Submission] = field(default_factory=list)
    team_work: list[Submission] = field(default_factory=list)  # Under the name of their team.
    decisions: list[Decision] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)

    @property
    def submissions(self) -> list[Submission]:
        """Return every submission that could count for them, in the order they were given."""
        sources = self.partners if self.pools_work else [self]
        found = {id(each): each for s in sources for each in (*s.own_work, *s.team_work)}
        return sorted(found.values(), key=lambda submission: submission.runs[0])

    @property
    def shares_an_upload(self) -> bool:
        """Whether their team may be a group on a platform, which files its work under one name."""
        names = {each.known_as[0].student for each in self.partners if each.known_as}
        return len(names) < len(self.partners)

    def whose(self, submission: Submission) -> str:
        """Return the name of the partner who handed it in, or else the team's."""
        for student in self, *self.partners:
            if any(each is submission for each in student.own_work):
                return student.person.called
        return self.team

    @property
    def is_only_in_a_sheet(self) -> bool:
        return bool(self.team) and not (self.own_work or self.person.name or self.person.platform)


class Roster:
    def __init__(self) -> None:
        self.students: list[Student] = []
        self.notices: dict[str, list[str]] = defaultdict(list)
        self.names: Directory[Student] = Directory()
        self.teams: Directory[Student] = Directory()
        self.by_key: dict[Key, list[Student]] = {}  # A group's key has each of its members.

    def add(self, person: Person) -> Student:
        self.students.append(student := Student(person))
        self.add_name(student, person)
        return student

    def add_name(self, student: Student, person: Person) -> None:
        self.names.add_person(student, person)
        self.by_key.setdefault(person.key, [student])

    def find(self, name: str, key: Key | None = None) -> list[Student]:
        """Return the student or the team's members. `key` is who `name` was found to be before."""
        if key in self.by_key:
            return self.by_key[key]
        namesakes, members = self.names.find(name), self.teams.find(name)
        if not (namesakes or members) and AND in name:
            parts = [self.find(part, self.key_with_id(part)) for part in name.split(AND)]
            return [student for part in parts for student in part]
        # Canvas puts a team's name on its members' work. It still means the whole team.
        student = None if namesakes[1:] and {*namesakes} <= {*members} else self.find_student(name)
        if student and members and (student not in members or name.isdecimal()):
            raise UsageError(
                f'"{name}" is both a student and a team. Rename the team, or use another name for '
                "the student."
            )
        if student and (not members or fold(name) == fold(student.person.id)):
            return [student]
        if len(teams := {member.team for member in members}) > 1:
            raise UsageError(f'"{name}" could be any of the teams {some(sorted(teams))}.')
        return members

    def key_with_id(self, user: str) -> Key | None:
        keys = [each.person.key for each in self.names.find(user) if each.person.id == user]
        return keys[0] if len(keys) == 1 else None

    def find_again(self, key: Key) -> list[Student]:
        """Return who had this name and id in the last results."""
        if key in self.by_key:
            return self.by_key[key]
        name, user = key
        found = self.names.find(name) if name == user else []  # They were only in a sheet.
        return found if len(found) == 1 else []

    def find_student(self, name: str) -> Student | None:
        found = self.names.find(name)
        if found[1:]:
            ids = " or ".join(student.person.id for student in found)
            raise UsageError(f'several students are called "{name}". Give the id: {ids}.')
        return found[0] if found else None


def near_matches(name: str, students: list[Student]) -> str:
    """Return a question that names those of whom `name` could be a misspelling, or nothing."""
    near = [
        student.person.label
        for student in students
        for person in [student.person]
        if any(is_nearly(name, other) for other in {*person.key, person.name, *person.aliases})
    ]
    return f" Did you mean {some(near, 3)}?" if near else ""
