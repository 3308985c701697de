"""The records that describe a syntax error, and shared parts of the patterns that find one."""

import keyword
from dataclasses import dataclass
from string import Template

from gamelabs.text import reveal, shorten

NAME = r"[^\W\d]\w*"
END = r"(?=\s*$)"
REST = r"[\s\S]*"
KEYWORD = rf"\b(?:{'|'.join(keyword.kwlist)})\b"
OWN_NAME = rf"\b(?!{KEYWORD}){NAME}"
EQUALS = r"(?<![-+*/%&|^<>=!:])=(?![=<>])"
OPERATOR = r"(?:[-+*/%<>=!]=|\*\*|//|[-+*/%<>=]|\b(?:and|or|not|in|is)\b)"


@dataclass(frozen=True)
class SyntaxMistake:
    name: str  # The diagnosis.
    said: str  # What is wrong. It may hold details, as in `$found`.
    hint: str

    def at(self, line: int, mended: str = "", **details: object) -> "SyntaxFinding":
        """Return a finding of this mistake on a line, with `details` filled into its text."""
        shown = {key: reveal(shorten(str(each), 80)) for key, each in details.items()}
        return SyntaxFinding(self, line, Template(self.said).safe_substitute(shown), mended)


@dataclass(frozen=True)
class SyntaxFinding:
    cause: SyntaxMistake
    line: int  # Where the student must act.
    said: str
    mended: str = ""  # The whole file after the fix, if the mistake affects the lines below it.
    last: int = 0  # The last line of the statement, if the mistake is inside one.


UNKNOWN = SyntaxMistake(
    "syntax error",
    "invalid syntax",
    "Python cannot read this line. Compare it with one like it that works, or split it up.",
)
