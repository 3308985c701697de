"""Something that went wrong in student code, and how to put it to a beginner."""

import re
from dataclasses import dataclass, field
from typing import Any

from gamelabs import limits
from gamelabs.judge import mistakes
from gamelabs.judge.mistakes import Mistake

MEGABYTES = limits.MEMORY_BYTES // 10**6

# For each kind of problem but an exception: what the code did, and the likely mistake.
KINDS: dict[str, tuple[str, Mistake | None]] = {
    "time": ("ran past the time limit, probably in an endless loop", mistakes.ENDLESS_LOOP),
    "output": ("kept printing without end, and was stopped", mistakes.ENDLESS_PRINTING),
    "memory": (
        f"kept taking memory (the limit is {MEGABYTES} MB), and was stopped",
        mistakes.RUNAWAY_MEMORY,
    ),
    "slow": ("is too slow: this check's calls ran past their time limit", None),
    "idle": ("waited for something that never came, and was stopped", None),
    "os._exit": ("ended the whole program with os._exit()", mistakes.EXITS),
    "crash": ("crashed Python itself", None),
    "input": ("asked for input() that this exercise does not call for", mistakes.ASKS_FOR_INPUT),
    "stopped": ("was stopped by the check", None),
}
RUNAWAY = ("time", "output", "memory", "slow", "idle")

# A pattern for "Type: text", and the mistake that it points to.
ERRORS = {
    r"NotImplementedError": mistakes.UNFINISHED,
    r"UnboundLocalError": mistakes.UNBOUND_LOCAL,
    r"NameError: name '(raw_input|xrange|unicode|basestring|reduce)'": mistakes.PYTHON_2,
    r"NameError": mistakes.UNKNOWN_NAME,
    r"ModuleNotFoundError": mistakes.OUTSIDE_IMPORT,
    r"TypeError: .*\(\) (takes|missing) .*positional argument": mistakes.WRONG_PARAMETERS,
}


@dataclass
class Problem:
    kind: str  # "error", or one of KINDS
    types: list[str] = field(default_factory=list)  # The exception's class, then its bases.
    text: str = ""
    frames: list[tuple[int, str]] = field(
        default_factory=list
    )  # Line and function, outermost first.
    lost: bool = False  # The process had to be ended from outside, or died.

    @classmethod
    def read(cls, data: Any) -> "Problem | None":
        """Raises `LookupError`, `TypeError` or `ValueError` if `data` is no problem of ours."""
        if data is None:
            return None
        if data["kind"] != "error" and data["kind"] not in KINDS:
            raise ValueError(data["kind"])
        types = [str(data["types"][0]), *map(str, data["types"][1:])]
        frames = [(int(line), str(name)) for line, name in data["frames"]]
        return cls(data["kind"], types, str(data["text"]), frames)

    @property
    def runaway(self) -> bool:
        return self.kind in RUNAWAY

    def is_a(self, name: str) -> bool:
        return self.kind == "error" and name in self.types

    def explain(self) -> tuple[str, Mistake | None]:
        """What the code did, as the rest of a sentence, and the likely mistake."""
        if self.kind != "error":
            return KINDS[self.kind]
        if self.is_a("SystemExit"):
            return "ended the whole program with sys.exit(), exit() or quit()", mistakes.EXITS
        if self.is_a("RecursionError"):
            text = f"went over {limits.FRAMES:,} calls deep, in a recursion without end"
            return text, mistakes.ENDLESS_RECURSION
        error = f"{self.types[0]}: {self.text}" if self.text else self.types[0]
        known = (mistake for pattern, mistake in ERRORS.items() if re.match(pattern, error))
        return f"raised {error}", next(known, None)
