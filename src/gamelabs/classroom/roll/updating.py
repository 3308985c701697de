"""In an update, new work goes to the student who is there already, whatever it is called now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from gamelabs.classroom.names import Directory, Person, is_same_name
from gamelabs.classroom.platforms.gradebook import Gradebook, Seat
from gamelabs.classroom.platforms.gradescope import TEAM
from gamelabs.classroom.remarks import some
from gamelabs.classroom.roll.members import Member
from gamelabs.errors import UsageError

# A Moodle group's number may be a student's too, and Brightspace's sheet has numbers of its own.
UNSURE_IDS = ("Moodle", "Brightspace")


def merged(new: Sequence[Member], known: Sequence[Member], book: Gradebook | None) -> list[Member]:
    index, members = _Index(known, book), [*known]
    for member in new:
        found = index.find(member.person)
        if found[1:]:
            ids = some(other.person.id for other in found)
            raise UsageError(f"{member.person.student} could be any of {ids}. Name it by the id.")
        if found:
            found[0].person = _as_now(found[0], member.person)
            found[0].own += member.own
        else:
            members.append(member)
    return members


class _Index:
    def __init__(self, members: Sequence[Member], book: Gradebook | None) -> None:
        self._book = book
        self._names: Directory[Member] = Directory()
        self._ids: dict[str, list[Member]] = defaultdict(list)
        self._seats: dict[Seat | None, list[Member]] = defaultdict(list)
        for member in members:
            self._names.add_person(member, member.person)
            self._ids[member.person.id].append(member)
            if seat := self._seat(member.person):
                self._seats[seat].append(member)

    def find(self, person: Person) -> list[Member]:
        numbered = [m for m in self._ids[person.id] if m.person.platform in ("", person.platform)]
        found = [member for member in numbered if _is_borne_out(person, member.person)]
        if found := found or self._seats[self._seat(person)]:
            return found
        if numbered and person.platform == "Moodle" and not self._book:
            raise UsageError(
                f'The folder of "{person.student}" has the number of {numbered[0].person.label}, '
                "so it may be a group's. Give the grading worksheet as --gradebook."
            )
        named = self._names.find(person.student, loosely=False)
        if not person.platform:
            return named
        # With an id of their own they are a namesake, unless no download has had them yet.
        return [m for m in named if not m.person.platform and m.person.id == m.person.student] or [
            m for m in named if not m.has_row and person.platform == "Brightspace"
        ]

    def _seat(self, person: Person) -> Seat | None:
        seats = self._book.seats_of(person) if self._book else []
        return seats[0] if len(seats) == 1 else None


def _is_borne_out(new: Person, old: Person) -> bool:
    is_sure = new.platform not in UNSURE_IDS or old.student == old.id
    return is_sure or is_same_name(new.student, old.student)


def _as_now(member: Member, new: Person) -> Person:
    """One who has a row keeps its name and id. Gradescope's teams last for one submission."""
    old = member.person
    is_over = new.platform == "Gradescope" and old.team.startswith(TEAM)
    old = replace(old, team=new.team or ("" if is_over else old.team))
    if new.platform and not member.has_row:
        return replace(old, student=new.student, id=new.id, platform=new.platform)
    return replace(old, platform=old.platform or (new.platform if new.id == old.id else ""))
