"""What a course says about itself and its labs, and how students are told of it."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime

from gamelabs.results import HIDDEN, total


@dataclass(frozen=True)
class LabSettings:
    due: str = ""  # ISO 8601, in the course's time zone if it has one.
    points: dict[str, float] = field(default_factory=dict)  # By exercise.
    files: list[str] = field(default_factory=list)  # From `labs/`.
    seconds: float | None = None
    hidden_points: float = 0  # Filled in for a copy that goes out without the hidden checks.
    manual: dict[str, float] = field(default_factory=dict)  # A marker's points, by criterion.
    same_process: bool = False  # Its tests run under plain pytest, beside the student's code.
    packages: list[str] = field(default_factory=list)  # As pip takes them.
    modules: list[str] = field(default_factory=list)  # Further stubs in `labs/`.
    # The functions whose examples earn points, each with its exercise in `points`.
    examples: dict[str, str] = field(default_factory=dict)

    @property
    def manual_points(self) -> float:
        return total(self.manual.values())

    @property
    def shown_points(self) -> dict[str, float]:
        return {name: number for name, number in self.points.items() if not name.endswith(HIDDEN)}


@dataclass(frozen=True)
class Settings:
    title: str = ""
    timezone: str = ""
    hand_in: str = ""
    percent_per_day: float = 0
    grace_minutes: float = 0
    order: list[str] = field(default_factory=list)  # If empty, the suites give the order.
    shared_imports: list[str] = field(default_factory=list)  # Labs that helpers of suites import.
    labs: dict[str, LabSettings] = field(default_factory=dict)

    def of(self, lab: str) -> LabSettings:
        return self.labs.get(lab) or LabSettings()

    def to_json(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode()

    @classmethod
    def from_json(cls, data: bytes) -> "Settings":
        stored = json.loads(data)
        labs = {name: LabSettings(**lab) for name, lab in stored["labs"].items()}
        return cls(**stored | {"labs": labs})

    def due_in_words(self, lab: str) -> str:
        """Return the due date as in "Monday 5 October 2026, 23:59 (Europe/Berlin)", or ""."""
        if not self.of(lab).due:
            return ""
        due = datetime.fromisoformat(self.of(lab).due)
        zone = self.timezone or due.tzname()
        return f"{due:%A} {due.day} {due:%B %Y, %H:%M}" + (f" ({zone})" if zone else "")

    def lateness_in_words(self) -> str:
        if not self.percent_per_day:
            return ""
        grace = f", after {self.grace_minutes:g} minutes' grace" if self.grace_minutes else ""
        return (
            f"Late work loses {self.percent_per_day:g}% of the lab's points "
            f"for each day or part of one{grace}."
        )

    def later_points_in_words(self, lab: str, hidden_points: float) -> str:
        """Describe the points that come after handing in: hidden checks' and a marker's."""
        sentences = []
        if hidden_points:
            sentences.append(f"Hidden checks are worth {_more_points(hidden_points)}.")
            sentences.append("They run only once you have handed in.")
        if self.of(lab).manual:
            sentences.append(self.manual_in_words(lab))
        return " ".join(sentences)

    def manual_in_words(self, lab: str) -> str:
        """Describe a lab's criteria, as in "A marker gives up to 5 more points for style."."""
        manual, most = self.of(lab).manual, _more_points(self.of(lab).manual_points)
        if len(manual) == 1:
            return f"A marker gives up to {most} for {next(iter(manual))}."
        shares = ", ".join(f"{points:g} for {name}" for name, points in manual.items())
        return f"A marker gives up to {most}: {shares}."


def _more_points(points: float) -> str:
    return "1 more point" if points == 1 else f"{points:g} more points"
