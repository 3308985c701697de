"""Small edits of one logical line. The one that makes Python accept the line names the cause."""

import builtins
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import islice

from gamelabs.explain.syntax.kinds import SyntaxFinding, SyntaxMistake
from gamelabs.explain.syntax.lines import LimitedCompiler, Line

MOST_SLIPS = 4  # In one line.
MOST_DRAFTS = 40  # Partly mended forms of one line.
MOST_PLACES = 30  # For one pattern.


@dataclass(frozen=True)
class PatternMatch:
    """Where a pattern has matched."""

    line: Line
    found: re.Match[str]
    names: Collection[str]  # The words in the code of the file's other lines.

    def text(self, group: int | str = 0) -> str:
        return self.line.text[slice(*self.found.span(group))]

    def knows(self, word: str) -> bool:
        return word in self.names or hasattr(builtins, word)

    @property
    def bracket(self) -> str:
        """The innermost bracket that is open here, after the character before it."""
        opened: list[str] = []
        for found in re.finditer(r"[(\[{]|[)\]}]", self.line.code[: self.found.start()]):
            if found[0] in "([{":
                opened.append(f" {self.line.code}"[found.start() : found.end() + 1])
            elif opened:
                opened.pop()
        return opened[-1] if opened else ""


Replacement = str | Callable[[PatternMatch], str | list[str]]  # Of a list, each is tried.


@dataclass(frozen=True)
class Fix(SyntaxMistake):
    """A cause, with patterns for the slip and what would take its place.

    Patterns see the line without its comments and with its strings masked, unless `in_strings`.
    The details are `$found`, which is the match, the line's first `$word`, and named groups.
    """

    edits: Mapping[str, Replacement]
    _: KW_ONLY
    when: Callable[[PatternMatch], object] = lambda place: True
    in_strings: bool = False
    is_certain: bool = False  # The pattern is never Python, so it counts even if more is wrong.

    def places(self, line: Line, names: Collection[str]) -> list[tuple[PatternMatch, str]]:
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
        """The line mended in each place by itself, and then in all."""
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
    """For the fewest mendings of a line. So each is needed, and the first of them is named."""

    def __init__(self, line: Line, names: Collection[str], reader: LimitedCompiler) -> None:
        self.line, self.names, self.reader = line, names, reader
        self.drafts: dict[Line, tuple[SyntaxFinding, ...]] = {line: ()}

    def by_several(self, mendings: Sequence[Fix]) -> SyntaxFinding | None:
        waiting = [self.line]
        for draft in waiting:  # It grows on the way.
            for findings, mended in self._tries(draft, mendings):
                if self.reader.parses(mended.text):
                    return findings[0]
                if len(findings) < MOST_SLIPS and len(waiting) < MOST_DRAFTS:
                    self.drafts[mended] = findings
                    waiting.append(mended)
        return None

    def by_sight(self, mendings: Sequence[Fix]) -> SyntaxFinding | None:
        for mending in mendings:
            if mending.is_certain and (places := mending.places(self.line, self.names)):
                return mending.finding(places[0][0])
        return None

    def by_one(self, guesses: Sequence[Fix], draft: Line | None = None) -> SyntaxFinding | None:
        for findings, mended in self._tries(draft or self.line, guesses):
            if self.reader.parses(mended.text):
                return findings[0]
        return None

    def by_one_more(self, guesses: Sequence[Fix]) -> SyntaxFinding | None:
        """Guesses fit in so many places that two of them together would mend anything."""
        found = (self.by_one(guesses, draft) for draft in self.drafts if draft is not self.line)
        return next(filter(None, found), None)

    def _tries(
        self, draft: Line, mendings: Sequence[Fix]
    ) -> Iterator[tuple[tuple[SyntaxFinding, ...], Line]]:
        self.reader.charge(len(mendings) * len(draft.text))
        for mending in mendings:
            for finding, mended in mending.tries(draft, self.names):
                if mended not in self.drafts:
                    yield (*self.drafts[draft], finding), mended
