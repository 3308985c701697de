"""What the instructor's sheets share: each row is about a student or a team, and a lab."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from gamelabs import course
from gamelabs.classroom.roll.members import Member, Names
from gamelabs.classroom.tables import fold
from gamelabs.errors import UsageError


@dataclass
class Scope:
    """The students and labs that are being graded."""

    names: Names
    labs: Sequence[str]
    is_update: bool = False
    passed_over: list[str] = field(default_factory=list)  # Names that an update does not know.

    def lab(self, cell: str) -> str:
        """Empty for a lab that is not being graded, so that one file can serve a whole course."""
        if not (lab := self._known.get(fold(cell).removesuffix(".py"))):
            choices = ", ".join(self._known.values())
            raise UsageError(f'the lab "{cell}" must be one of {choices}.')
        return lab if lab in self.labs else ""

    def whose(self, cell: str, *, even_without_work: bool = False) -> list[Member]:
        if not cell:
            raise UsageError("it names no student.")
        members = self.names.student_or_team(cell)
        found = [member for member in members if member.has_row or even_without_work]
        if not found and self.is_update:
            self.passed_over.append(cell)
        elif members and not found:
            raise UsageError(f"{cell} handed in nothing. To give them a row, add an empty folder.")
        elif not found:
            raise UsageError(f'no submission has the student or id "{cell}".')
        return found

    @cached_property
    def _known(self) -> dict[str, str]:
        return {fold(lab): lab for lab in course.lab_names()}
