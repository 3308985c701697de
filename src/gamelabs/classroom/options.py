"""The flags of `gamelabs grade`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gamelabs.classroom.schema import SheetKind
from gamelabs.classroom.store import Store
from gamelabs.course.course import Course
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

    def chosen_labs(self, store: Store) -> Sequence[str]:
        """Return the labs that are named or must stay, or none if what was handed in decides."""
        return self.labs or (store.header.labs if self.update or store.gradebook else [])

    def check(self, course: Course, out: Path, store: Store) -> None:
        if self.column and not self.gradebook:
            raise UsageError("--column names a column of the gradebook, so it needs --gradebook.")
        if self.update and not store.header.labs:
            raise UsageError(f"There are no results in {out} to update. Grade the class first.")
        if store.header.has_course and not course.is_chosen:
            raise UsageError(
                f"The results in {out} were made with a course.toml, and its points and late "
                "policy would be lost without it. Name the course with --course."
            )
        if self.gradebook and not self.chosen_labs(store):
            raise UsageError("--gradebook needs --lab, to say which labs make up the assignment.")
        if self.labs and {*course.lab_names(self.labs)} != {*store.header.labs}:
            held = f"The results in {out} are for {', '.join(store.header.labs)}"
            advice = "For another assignment, choose another --out."
            if self.update:
                raise UsageError(f"{held}, and --update cannot change the labs. {advice}")
            if store.gradebook and not self.gradebook:
                raise UsageError(
                    f"{held}. To grade other labs into that folder, give --gradebook again. "
                    f"{advice}"
                )
