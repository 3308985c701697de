"""Small edits of one logical line. The edit that makes Python accept the line names the cause."""

import builtins
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import islice

from gamelabs.explain.syntax.kinds import SyntaxFinding, SyntaxMistake
from gamelabs.explain.syntax.lines import LimitedCompiler, Line

MOST_SLIPS = 4  # The most fixes that are combined in one line.
MOST_DRAFTS = 40  # The most partly fixed forms of one line that are kept.
MOST_PLACES = 30  # The most matches of one pattern that are tried.


@dataclass(frozen=True)
class PatternMatch:
    """One match of a fix's pattern in a line."""

    line: Line
    found: re.Match[str]
    names: Collection[str]  # The words in the code of the file's other lines.

    def text(self, group: int | str = 0) -> str:
        return self.line.text[slice(*self.found.span(group))]

    def knows(self, word: str) -> bool:
        """Whether a word is a built-in name or appears in the code of another line."""
        return word in self.names or hasattr(builtins, word)

    @property
    def bracket(self) -> str:
        """The innermost open bracket with the character before it, such as "f(", or else ""."""
        opened: list[str] = []
        for found in re.finditer(r"[(\[{]|[)\]}]", self.line.code[: self.found.start()]):
            if found[0] in "([{":
                opened.append(f" {self.line.code}"[found.start() : found.end() + 1])
            elif opened:
                opened.pop()
        return opened[-1] if opened else ""


Replacement = str | Callable[[PatternMatch], str | list[str]]  # Each text in a list is tried.


@dataclass(frozen=True)
class Fix(SyntaxMistake):
    """A syntax mistake, with patterns that find it and the text that would replace each.

    Patterns see the line without its comments and with its strings masked, unless `in_strings`.
    `said` may use `$found` (the match), `$word` (the line's first word) and any named group.
    """

    edits: Mapping[str, Replacement]
    _: KW_ONLY
    when: Callable[[PatternMatch], object] = lambda place: True
    in_strings: bool = False
    is_certain: bool = False  # A match is never valid Python, so it counts even if more is wrong.

    def places(self, line: Line, names: Collection[str]) -> list[tuple[PatternMatch, str]]:
        """Return each match in the line that `when` accepts, paired with its replacement."""
        seen = line.text if self.in_strings else line.code
        places = [
            (PatternMatch(line, found, names), new)
            for pattern, new in self.edits.items()
            for found in islice(re.finditer(pattern, seen), MOST_PLACES)
        ]
        return [
            (place, text)
            for place, new in places
            if self.when(place)
            for text in _texts(new, place)
        ]

    def tries(self, line: Line, names: Collection[str]) -> Iterator[tuple[SyntaxFinding, Line]]:
        """Yield the line with each match fixed by itself, and then with all of them fixed."""
        places = self.places(line, names)
        for place, new in places:
            yield self.finding(place), _edited(line, [(place, new)])
        if len(places) > 1:
            places.sort(key=lambda each: each[0].found.start())
            yield self.finding(places[0][0]), _edited(line, places)

    def finding(self, place: PatternMatch) -> SyntaxFinding:
        details = {name: place.text(name) for name in place.found.groupdict()}
        row = place.line.row_of(place.found.start())
        return self.at(row, **{"found": place.text().strip(" "), "word": place.line.word} | details)


def _edited(line: Line, edits: Sequence[tuple[PatternMatch, str]]) -> Line:
    text, done = "", 0
    for place, new in edits:
        if place.found.start() >= done:
            text += line.text[done : place.found.start()] + new
            done = place.found.end()
    return replace(line, text=(text + line.text[done:]).lstrip(" "))


def _texts(new: Replacement, place: PatternMatch) -> list[str]:
    if callable(new):
        texts = new(place)
        return [texts] if isinstance(texts, str) else texts
    return [re.sub(r"\\(\d)", lambda group: place.text(int(group[1])), new)]


class FixSearch:
    """Searches for the fewest fixes that make a line parse, and reports the first of them."""

    def __init__(self, line: Line, names: Collection[str], reader: LimitedCompiler) -> None:
        self.line, self.names, self.reader = line, names, reader
        self.drafts: dict[Line, tuple[SyntaxFinding, ...]] = {line: ()}

    def by_several(self, fixes: Sequence[Fix]) -> SyntaxFinding | None:
        """Try combinations of fixes, breadth first, until the line parses."""
        waiting = [self.line]
        for draft in waiting:  # The list grows during the loop.
            for findings, mended in self._tries(draft, fixes):
                if self.reader.parses(mended.text):
                    return findings[0]
                if len(findings) < MOST_SLIPS and len(waiting) < MOST_DRAFTS:
                    self.drafts[mended] = findings
                    waiting.append(mended)
        return None

    def by_sight(self, fixes: Sequence[Fix]) -> SyntaxFinding | None:
        """Report the first `is_certain` fix that matches, whether or not the line then parses."""
        for fix in fixes:
            if fix.is_certain and (places := fix.places(self.line, self.names)):
                return fix.finding(places[0][0])
        return None

    def by_one(self, guesses: Sequence[Fix], draft: Line | None = None) -> SyntaxFinding | None:
        """Report the first guess that is enough to make the line, or `draft`, parse."""
        for findings, mended in self._tries(draft or self.line, guesses):
            if self.reader.parses(mended.text):
                return findings[0]
        return None

    def by_one_more(self, guesses: Sequence[Fix]) -> SyntaxFinding | None:
        """Try one guess on each partly fixed line that `by_several` has left.

        Guesses match in so many places that two of them together would make anything parse.
        """
        found = (self.by_one(guesses, draft) for draft in self.drafts if draft is not self.line)
        return next(filter(None, found), None)

    def _tries(
        self, draft: Line, fixes: Sequence[Fix]
    ) -> Iterator[tuple[tuple[SyntaxFinding, ...], Line]]:
        self.reader.charge(len(fixes) * len(draft.text))
        for fix in fixes:
            for finding, mended in fix.tries(draft, self.names):
                if mended not in self.drafts:
                    yield (*self.drafts[draft], finding), mended
