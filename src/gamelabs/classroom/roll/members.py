"""One student, as the download, the gradebook and earlier results each know them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from gamelabs.classroom.intake.download import Submission
from gamelabs.classroom.intake.finder import Findings
from gamelabs.classroom.names import Directory, Person
from gamelabs.classroom.platforms.gradebook import Seat
from gamelabs.classroom.remarks import Remark, some
from gamelabs.classroom.shelf import Shelved
from gamelabs.classroom.state import Address, Decisions, Student
from gamelabs.classroom.tables import fold
from gamelabs.classroom.times import Stamp
from gamelabs.errors import UsageError


@dataclass(eq=False)
class Work:
    """One submission, whether a student's or a team's."""

    submission: Submission
    findings: Shelved[Findings]
    digests: dict[str, str]  # By lab, of the files that are more than the stub.
    saved: float  # When its newest file was, in seconds.
    when: Stamp
    is_draft: bool = False


@dataclass(eq=False)
class Earlier:
    """A student in the results that are there already."""

    person: Person
    total: float | None
    key: str
    digests: dict[str, str]  # Of their file for each lab.
    decisions: Decisions
    address: Address | None
    is_resubmission: bool
    student: Shelved[Student]


@dataclass(eq=False)
class Member:
    person: Person
    seat: Seat | None = None
    earlier: Earlier | None = None
    own: list[Work] = field(default_factory=list)  # What is in the download for them.
    counted: Work | None = None
    base: Earlier | None = None  # What an update starts from: their own, or else their team's.
    may_be_group: bool = False  # The id from the download may not be a student's.
    remarks: list[Remark] = field(default_factory=list)
    decisions: Decisions = field(default_factory=Decisions)

    @property
    def has_row(self) -> bool:
        return self.base is not None or self.counted is not None

    @property
    def is_kept(self) -> bool:
        return self.base is not None and self.counted is None

    def join(self, team: str) -> None:
        self.person = replace(self.person, team=team)

    def sit(self, seat: Seat) -> None:
        self.seat, aliases = seat, (*self.person.aliases, seat.id, *seat.aliases)
        known = replace(self.person, name=seat.name, section=seat.section)
        self.person = replace(
            known, team=seat.team or known.team, aliases=(*dict.fromkeys(aliases),)
        )

    def share(self, group: "Member") -> None:
        """Takes over what was under the name of their group."""
        self.join(group.person.student)
        self.own += group.own
        if group.base and not self.base:
            self.earlier = self.base = group.base
            self.decisions = group.decisions


class Names:
    """Whom a row of the instructor's own sheet means."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._people: Directory[Member] = Directory()
        self._teams: Directory[Member] = Directory()
        for member in members:
            self.add(member)

    def add(self, member: Member) -> None:
        self._people.add_person(member, member.person)
        self._teams.add(member, [member.person.team], [])

    def student(self, name: str) -> Member | None:
        found = self._people.find(name)
        if found[1:]:
            ids = " or ".join(member.person.id for member in found)
            raise UsageError(f'several students are called "{name}". Give the id: {ids}.')
        return found[0] if found else None

    def student_or_team(self, name: str) -> list[Member]:
        """Canvas puts a team's name on one member's work. It still means the whole team."""
        member, members = self.student(name), self._teams.find(name)
        if member and members and (member not in members or name.isdecimal()):
            raise UsageError(f'"{name}" is both a student and a team. Use another name for one.')
        if member and (not members or fold(name) == fold(member.person.id)):
            return [member]
        if len(teams := {member.person.team for member in members}) > 1:
            raise UsageError(f'"{name}" could be any of the teams {some(sorted(teams))}.')
        return members
