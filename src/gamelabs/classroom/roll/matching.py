"""Putting together what the download, the gradebook and earlier results say of each student."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from gamelabs.classroom.intake.platforms import is_test_student
from gamelabs.classroom.names import Person
from gamelabs.classroom.platforms.gradebook import Gradebook, Seat
from gamelabs.classroom.remarks import Remark
from gamelabs.classroom.roll.members import Member, Work
from gamelabs.classroom.roll.updating import merged
from gamelabs.classroom.tables import fold


@dataclass
class Roll:
    members: list[Member] = field(default_factory=list)
    team_work: dict[str, list[Work]] = field(default_factory=dict)  # By the team's folded name.
    notices: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def match(
    works: Sequence[Work], book: Gradebook | None, known: Sequence[Member], teams: Collection[str]
) -> Roll:
    """`known` are the students whom an update starts from. `teams` are folded names."""
    roll = Roll()
    if 0 < len(real := [w for w in works if not _is_test(w.submission.people[0])]) < len(works):
        roll.notices["Canvas's Test Student is left out"], works = [], real
    teams = {*teams, *(fold(member.person.team) for member in known)} - {""}
    if book:
        everyone = [person for work in works for person in work.submission.people]
        book.prepare([*everyone, *(member.person for member in known if member.has_row)], teams)
    people: dict[tuple[str, str], Member] = {}
    groups = [member for member in known if book and book.team_of(member.person)]
    for work in works:
        first = work.submission.people[0]
        if book and book.team_of(first):
            groups.append(Member(first, own=[work]))
        elif fold(first.student) in teams and first.platform != "Canvas":  # Its id is a member's.
            roll.team_work.setdefault(fold(first.student), []).append(work)
        else:
            for person in work.submission.people:
                people.setdefault((person.student, person.id), Member(person)).own.append(work)
    roll.members = merged([*people.values()], [m for m in known if m not in groups], book)
    if book:
        _seat(roll, book, groups)
    is_of_groups = bool(book or roll.team_work) or _has_moodle_groups(works, known)
    for member in roll.members:
        member.may_be_group = is_of_groups and not member.seat
    return roll


def _is_test(person: Person) -> bool:
    return person.platform == "Canvas" and is_test_student(person.called)


def _has_moodle_groups(works: Sequence[Work], known: Sequence[Member]) -> bool:
    """Only students in no group have a folder without a number."""
    ids = [work.submission.id for work in works if work.submission.platform == "Moodle"]
    return not all(map(str.isdecimal, ids)) or any(m.person.team and m.person.name for m in known)


def _seat(roll: Roll, book: Gradebook, groups: Sequence[Member]) -> None:
    """Gives each member their row, where there is no doubt of it, and each other row a member."""
    found = {member: book.seats_of(member.person) for member in roll.members}
    if not groups and not roll.team_work and not any(found.values()):
        problem = "no student in it matches a submission. Is it the right sheet?"
        raise book.sheet.error(problem + book.sheet.encoding_advice)
    roll.members = [member for member in found if member.own or member.has_row or found[member]]
    seated = _without_doubt({member: found[member] for member in roll.members}, roll.notices)
    grouped = {seat for group in groups for seat in book.team_of(group.person)}
    disputed = {seat for seats in found.values() for seat in seats} - grouped
    for seat in book.seats:
        person = Person(seat.name or seat.id, seat.id, book.platform)
        if seat not in seated and seat not in disputed and not _is_test(person):
            roll.members.append(seated.setdefault(seat, Member(person)))
    for seat, member in seated.items():
        member.remarks += _other_name(member.person, seat)
        member.sit(seat)
    for group in groups:
        for seat in book.team_of(group.person):
            seated[seat].share(group)
    for seat, member in seated.items():
        for work in member.own:
            work.is_draft |= seat.is_draft
            if not work.when.text and any(map(str.isdigit, seat.handed_in.text)):
                work.when = seat.handed_in


def _without_doubt(
    found: dict[Member, list[Seat]], notices: dict[str, list[str]]
) -> dict[Seat, Member]:
    claims, seated = Counter(seats[0] for seats in found.values() if len(seats) == 1), {}
    for member, seats in found.items():
        label, rows = member.person.label, " and ".join(f"{seat.row + 1}" for seat in seats)
        if not seats:
            notices["Gradebook: Not entered, as no row matches"].append(label)
        elif seats[1:]:
            notices["Gradebook: Not entered, as several rows match"].append(
                f"{label} (rows {rows})"
            )
        elif claims[seats[0]] > 1:
            why = "Gradebook: Not entered, as several submissions match one row"
            notices[why].append(f"{label} (row {rows})")
        else:
            seated[seats[0]] = member
    return seated


def _other_name(person: Person, seat: Seat) -> list[Remark]:
    """A Moodle folder's number is a group's if the assignment has groups."""
    if person.platform != "Moodle" or seat.resembles(person.student):
        return []
    text = f'The folder is called "{person.student}", but its number is that of {seat.name}.'
    return [Remark(text, doubt=True)]
