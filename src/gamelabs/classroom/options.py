"""The flags of `gamelabs grade`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gamelabs import course
from gamelabs.classroom.schema import SheetKind
from gamelabs.classroom.store import Store
from gamelabs.errors import UsageError


@dataclass(frozen=True)
class GradeOptions:
    labs: Sequence[str] = ()
    jobs: int | None = None
    seed: int | None = None
    gradebook: Path | None = None
    column: str | None = None
    teams: Sequence[Path] = ()
    extensions: Sequence[Path] = ()
    overrides: Sequence[Path] = ()
    adjustments: Sequence[Path] = ()
    drop_sheets: Sequence[str] = ()
    drop_students: Sequence[str] = ()
    show_hidden: bool = False
    unconfined: bool = False
    update: bool = False
    fresh: bool = False

    @property
    def sheets(self) -> list[tuple[SheetKind, Path]]:
        kinds: list[SheetKind] = ["teams", "extensions", "overrides", "adjustments"]
        return [(kind, path) for kind in kinds for path in getattr(self, kind)]

    def fixed_labs(self, store: Store) -> list[str]:
        """Return the labs of the stored results, if an update or a gradebook depends on them."""
        return store.header.labs if self.update or store.gradebook else []

    def check(self, out: Path, store: Store) -> None:
        if self.column and not self.gradebook:
            raise UsageError("--column names a column of the gradebook, so it needs --gradebook.")
        if self.update and not store.submissions:
            raise UsageError(f"There are no results in {out} to update. Grade the class first.")
        if store.header.has_course and not course.is_chosen():
            raise UsageError(
                f"The results in {out} were made with a course.toml, and its points and late "
                "policy would be lost without it. Name the course with --course."
            )
        fixed = self.fixed_labs(store)
        if self.gradebook and not (self.labs or fixed):
            raise UsageError(
                "--gradebook needs --lab, to say which labs the assignment is made of."
            )
        if self.labs:
            course.suites(self.labs)
        if self.labs and fixed and {*self.labs} != {*fixed} and (self.update or not self.gradebook):
            why = (
                "An update must be of the same"
                if self.update
                else "Other labs need --gradebook again"
            )
            raise UsageError(
                f"The results in {out} are of {', '.join(fixed)}. {why}. "
                "For another assignment, choose another --out."
            )
