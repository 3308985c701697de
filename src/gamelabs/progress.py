"""Telling a watcher which step of grading comes next.

In the browser, student code can take the whole grader down. The page then starts it again, with
the step that was under way among the `fatal` ones, which are not run.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Step(NamedTuple):
    kind: Literal["line", "exercise", "check", "hints"]
    name: str | int  # The line of a top-level statement, a name, or words for the page.


SUITE_RULES = Step("hints", "for mistakes")  # Running the suite's own diagnoses.
SEARCH = Step("hints", "for slips")  # Tracing a failed call, and trying edits.


@dataclass(frozen=True)
class Progress:
    report: Callable[[Step], None] = lambda step: None
    fatal: Collection[Step] = ()

    @property
    def fatal_lines(self) -> list[int]:
        return [int(step.name) for step in self.fatal if step.kind == "line"]


UNWATCHED = Progress()
