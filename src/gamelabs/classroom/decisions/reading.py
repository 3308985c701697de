"""Reading all of the instructor's sheets, before anything is graded."""

from collections.abc import Sequence
from pathlib import Path

from gamelabs.classroom.decisions.adjustments import read_adjustments, sheet_names
from gamelabs.classroom.decisions.overrides import check_still_possible, read_overrides
from gamelabs.classroom.decisions.rows import Scope
from gamelabs.classroom.lateness import read_extensions
from gamelabs.classroom.roll.members import Member
from gamelabs.classroom.state import Decisions


def decide(
    members: Sequence[Member],
    scope: Scope,
    overrides: Path | None,
    adjustments: Sequence[Path],
    extensions: Path | None,
) -> None:
    """Gives each member their decisions.

    In an update they have earlier ones. A sheet replaces its own earlier rows, for a student whom
    it names or who is graded again.
    """
    scores = read_overrides(overrides, scope) if overrides else {}
    points = read_adjustments(adjustments, scope)
    dates = read_extensions(extensions, scope) if extensions else {}
    sheets = {name for path in adjustments for name in sheet_names(path)}
    for member in members:
        old, new = member.decisions, points.get(member, [])
        replaced = sheets if member.counted else {a.sheet for a in new}
        member.decisions = Decisions(
            scores.get(member, [] if overrides and member.counted else old.overrides),
            [*(a for a in old.adjustments if a.sheet not in replaced and a not in new), *new],
            dates.get(member, {} if extensions and member.counted else old.extensions),
        )
        if member.counted and not overrides:
            check_still_possible(member)
