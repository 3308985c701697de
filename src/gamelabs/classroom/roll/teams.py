"""Teams, and the one submission that counts for each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timezone
from pathlib import Path

from gamelabs.classroom.intake.finder import SAME_TIME
from gamelabs.classroom.names import Person
from gamelabs.classroom.remarks import Remark, some
from gamelabs.classroom.roll.matching import Roll
from gamelabs.classroom.roll.members import Member, Names, Work
from gamelabs.classroom.tables import Sheet, fold, read_table
from gamelabs.errors import UsageError

COLUMNS = ["team", "student"]
NO_TEAM = re.compile(r"\W*|none|n/?a", re.I)
NAME_ONLY = "Named in the list of teams, with no submission of their own."


@dataclass
class Teams:
    sheet: Sheet

    @classmethod
    def read(cls, path: Path) -> "Teams":
        return cls(read_table(path, COLUMNS))

    def names(self) -> set[str]:
        """Folded, and without any that is a student's too."""
        teams, students = ({fold(self.sheet.get(r, t)) for r in self.sheet.body} for t in COLUMNS)
        return teams - students

    def assign(self, roll: Roll, *, is_whole_class: bool) -> None:
        """`is_whole_class` if the roll has everyone, so that any other name is a slip."""
        names = Names(roll.members)
        given: dict[Member, str] = {}
        spelling: dict[str, str] = {}
        for row in self.sheet.body:
            team, student = self.sheet.get(row, "team"), self.sheet.get(row, "student")
            with self.sheet.at(row):
                if NO_TEAM.fullmatch(team) or not student:
                    raise UsageError(
                        "it needs both a team and a student. Leave out who works alone."
                    )
                if not (member := names.student(student)):
                    if is_whole_class:
                        raise UsageError(f'no submission or row of the gradebook is "{student}".')
                    member = Member(Person(student, student))
                    member.remarks.append(Remark(NAME_ONLY))
                    roll.members.append(member)
                    names.add(member)
                if given.setdefault(member, fold(team)) != fold(team):
                    raise UsageError(f"an earlier row puts {student} in {member.person.team}.")
                member.join(spelling.setdefault(fold(team), team))
        found = {team for member, team in given.items() if Remark(NAME_ONLY) not in member.remarks}
        if lost := [spelling[team] for team in spelling if team not in {*found, *roll.team_work}]:
            roll.notices["No submission matches a member of these teams. Check the names"] = lost


def count_work(roll: Roll) -> None:
    """Settles whose work counts for each member, and tells them."""
    teams: dict[str | Member, list[Member]] = defaultdict(list)
    for member in roll.members:
        teams[fold(member.person.team) or member].append(member)
    for key, members in teams.items():
        for member in members:
            member.base = member.base or next((m.base for m in members if m.base), None)
        named = roll.team_work.get(key, []) if isinstance(key, str) else []
        for work in named:
            times = (m.seat.handed_in for m in members if m.seat and m.seat.handed_in.text[1:])
            work.when = work.when if work.when.text else next(times, work.when)
        if not (works := [*dict.fromkeys([*(w for m in members for w in m.own), *named])]):
            continue
        counted, why = _newest(works)
        first = _first_of_its_kind(works, counted)
        remarks = _told(members, works, first, why)
        for member in members:
            member.counted = first
            member.remarks += remarks
    roll.members.sort(key=lambda m: (m.person.student.casefold(), m.person.student, m.person.id))


def _newest(works: list[Work]) -> tuple[Work, str]:
    """A partner's note, untouched stub or draft is no rival to work that was handed in."""
    begun = [work for work in works if work.digests] or works
    rivals = [work for work in begun if not work.is_draft] or begun
    if len(rivals) == 1:
        return rivals[0], "those are only a draft" if begun[1:] else "it alone has work in it"
    moments = [moment for work in rivals if (moment := work.when.moment(timezone.utc))]
    uploads = [max((e.upload for e in work.submission.entries), default=0) for work in rivals]
    if len(moments) == len(rivals) and moments.count(max(moments)) == 1:
        return rivals[moments.index(max(moments))], "it was handed in last"
    if all(uploads):
        return rivals[uploads.index(max(uploads))], "it was uploaded last"
    *_, second, last = sorted(rivals, key=lambda work: work.saved)
    if last.saved > second.saved + SAME_TIME:
        return last, "it was saved last"
    return rivals[0], "nothing tells which is newer, and it comes first by name"


def _first_of_its_kind(works: list[Work], newest: Work) -> Work:
    """Work that was on time does not become late when a partner hands in the same again."""
    same = [
        work for work in works if (work.digests, work.is_draft) == (newest.digests, newest.is_draft)
    ]
    times = {work: at for work in same if same[1:] and (at := work.when.moment(timezone.utc))}
    return min(times, key=times.__getitem__) if newest in times else newest


def _told(members: Sequence[Member], works: list[Work], counted: Work, why: str) -> list[Remark]:
    def whose(work: Work) -> str:
        owners = [member.person for member in members if work in member.own]
        return owners[0].called if len(owners) == 1 else work.submission.student

    remarks = []
    if members[1:]:
        names = some((member.person.called for member in members), 8)
        remarks.append(Remark(f"Graded as a team: {names}."))
        if counted.submission.platform == "Moodle" and not counted.submission.id.isdecimal():
            remarks.append(Remark("Students in no group share one submission.", doubt=True))
    if others := [work for work in works if work.digests != counted.digests]:
        text = f"The files of {whose(counted)} counted, not those of {some(map(whose, others))}"
        remarks.append(Remark(f"{text}: {why}.", doubt=any(work.digests for work in others)))
    return remarks
