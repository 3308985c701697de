"""Finds the cause of each syntax error in a file. The causes are the same on every Python."""

import re
import sys
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from gamelabs.explain.syntax import everyday, forms, gaps, names, pairs, pasted
from gamelabs.explain.syntax.blocks import of_blocks
from gamelabs.explain.syntax.fixes import FixSearch
from gamelabs.explain.syntax.habits import HABITS
from gamelabs.explain.syntax.kinds import NAME, UNKNOWN, SyntaxFinding
from gamelabs.explain.syntax.lines import (
    LimitedCompiler,
    Line,
    SearchLimitReached,
    lines_of,
    whole_statement,
)
from gamelabs.explain.syntax.scopes import of_scopes
from gamelabs.program.portability import syntax_needs
from gamelabs.program.statement_spans import DEFINITION, FOREIGN
from gamelabs.program.syntax_errors import InvalidFile

MOST_ERRORS = 20
LONGEST_FILE = 200_000
LONGEST_LINE = 10_000
# Each matches in few places, so several may be combined. If two fix a line, the first is reported.
FIXES = [*pasted.CHARACTERS, *HABITS, *everyday.QUOTES, *everyday.SLIPS, *pasted.TEXT]
# These match in many places. The first that fixes the line is reported, so narrow ones come first.
GUESSES = [*names.GUESSES, *forms.GUESSES, *gaps.GUESSES]


@lru_cache(maxsize=8)
def findings(file: InvalidFile) -> dict[range, SyntaxFinding]:
    """Map the lines of each syntax error to its cause. Errors with one cause share a finding."""
    if whole := pasted.of_whole_file(file.written[:LONGEST_FILE]):
        return dict.fromkeys(file.error_lines, whole)
    if len(file.written) > LONGEST_FILE:
        return {}
    found: dict[range, SyntaxFinding] = {}
    blameless: list[range] = []  # Valid by themselves, but set aside because of a mistake below.
    reader, latest = LimitedCompiler(), None
    with suppress(SearchLimitReached):
        if len(file.error_lines) > 1:
            first = _of_lines(file.written, reader) or _of_structure(file.written, reader)
            if first and first.mended and reader.compiles(first.mended):
                return dict.fromkeys(file.error_lines, first)
        for lines in file.error_lines[:MOST_ERRORS]:
            if not (latest and lines.start <= latest.last):
                latest = _of_error(file, lines, reader)
            if latest:
                found |= dict.fromkeys([*blameless, lines], latest)
                blameless.clear()
            else:
                blameless.append(lines)
    return found


def _of_error(file: InvalidFile, lines: range, reader: LimitedCompiler) -> SyntaxFinding | None:
    """Return the cause of the syntax error in `lines`, or None if they are valid by themselves."""
    written, valid = file.written.split("\n"), file.valid_text.split("\n")
    for other in file.error_lines:
        if len(other) == 1 and other != lines and FOREIGN.match(written[other.start - 1]):
            written[other.start - 1] = ""
        elif other.start == lines.stop and not DEFINITION.match(written[other.start - 1]):
            lines = range(lines.start, other.stop)  # It may be the rest of this statement.
    above, own = valid[: lines.start - 1], written[lines.start - 1 : lines.stop - 1]
    onward = "\n".join([*above, *written[lines.start - 1 :]])
    alone = "\n".join([*above, *own, *valid[lines.stop - 1 :]])
    return _of_lines(onward, reader, lines) or _of_structure(alone, reader)


def _of_lines(
    text: str, reader: LimitedCompiler, suspects: range = range(1, sys.maxsize)
) -> SyntaxFinding | None:
    """Return the cause for the first logical line among `suspects` that is invalid by itself."""
    reader.charge(len(text))
    lines = [*lines_of(text)]
    for line in lines:
        is_suspect = suspects.start <= line.last and line.number < suspects.stop
        if is_suspect and not _is_right(line, reader):
            if finding := pairs.of_triple_quotes(text, line, reader):
                return finding
            finding = _of_line(line, lines, reader)
            is_session = finding.cause is pasted.PROMPT  # Python's answer may follow.
            return replace(finding, last=suspects.stop if is_session else line.last)
    return None


def _of_structure(text: str, reader: LimitedCompiler) -> SyntaxFinding | None:
    """Return the cause of an error in how lines fit together: their blocks or their scopes."""
    reader.charge(len(text))
    return of_blocks(text, [*lines_of(text)], reader) or of_scopes(text)


def _is_right(line: Line, reader: LimitedCompiler) -> bool:
    """Whether a line is valid by itself, on this Python or a newer one."""
    if line.has_block and re.match(r"else *:[^=]*(?:[<>]|[=!]=)", line.code):
        return False  # It parses, but was meant as a condition.
    return reader.parses(line.text) or bool(syntax_needs(whole_statement(line.text)))


def _of_line(line: Line, lines: list[Line], reader: LimitedCompiler) -> SyntaxFinding:
    if len(line.text) > LONGEST_LINE:
        raise SearchLimitReached
    others = [each for each in lines if each is not line]
    fields = re.findall(r"\{[^{}]*\}", " ".join(each.text for each in lines if 'f"' in each.code))
    words = {*re.findall(NAME, " ".join([*(each.code for each in others), *fields]))}
    search = FixSearch(line, words, reader)
    return (
        search.by_sight(pasted.FOREIGN)
        or _of_split(line, lines, reader)
        or search.by_several(FIXES)
        or pairs.of_quotes(line)
        or search.by_sight(FIXES)
        or pairs.of_strings(line, reader)
        or pairs.of_brackets(line, reader)
        or search.by_one([*GUESSES, *gaps.LAST_RESORTS])
        or search.by_one_more(GUESSES)
        or search.by_sight([pasted.STRAY])
        or UNKNOWN.at(line.number)
    )


def _of_split(line: Line, lines: list[Line], reader: LimitedCompiler) -> SyntaxFinding | None:
    """Detect a condition that continues on the lines below, without brackets around it."""
    below = lines[lines.index(line) + 1 :]
    rest = [*takewhile(lambda each: each.word in ("and", "or"), below)]
    if rest and reader.parses(" ".join(each.code for each in [line, *rest])):
        return everyday.SPLIT.at(line.last)
    return None
