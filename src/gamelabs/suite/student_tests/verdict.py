"""`Verdict`: whether a student's examples of one function are valid, and how thorough they are."""

from dataclasses import dataclass, field

from gamelabs.text import counted


@dataclass(frozen=True)
class JudgedExample:
    source: str
    line: int
    valid: bool | None  # None where we cannot tell.
    message: str = ""  # Why it is not valid, or why we cannot tell.


@dataclass(frozen=True)
class JudgedVersion:
    name: str
    caught: bool
    hint: str


@dataclass(frozen=True)
class Verdict:
    name: str
    examples: list[JudgedExample]
    # A function that cannot be judged has none.
    wrong_versions: list[JudgedVersion] = field(default_factory=list)

    @property
    def invalid(self) -> list[JudgedExample]:
        return [each for each in self.examples if each.valid is False]

    @property
    def unjudged(self) -> list[JudgedExample]:
        return [each for each in self.examples if each.valid is None]

    @property
    def missed(self) -> list[JudgedVersion]:
        return [each for each in self.wrong_versions if not each.caught]

    @property
    def is_good(self) -> bool:
        return not (self.invalid or self.missed)

    def thoroughness(self, noun: str) -> str:
        """Say how many wrong versions are caught. The `noun` is "example" or "test"."""
        caught = len(self.wrong_versions) - len(self.missed)
        return (
            f"Your {noun}s catch {caught} of {counted(len(self.wrong_versions), 'wrong version')}."
        )
