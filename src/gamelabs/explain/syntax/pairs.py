"""Finds unmatched brackets and quotes, and mistakes inside strings."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from gamelabs.explain.syntax.kinds import SyntaxFinding, SyntaxMistake
from gamelabs.explain.syntax.lines import LITERAL, ROW, LimitedCompiler, Line, lines_of, mask
from gamelabs.program.statement_spans import DEFINITION, indent_of

UNCLOSED_BRACKET = SyntaxMistake(
    "unclosed bracket",
    "the $opener on line $opened is never closed",
    "Each opening bracket needs a closing one of the same kind. Count them in this statement.",
)
EXTRA_BRACKET = SyntaxMistake(
    "extra bracket",
    "a $closer has no opening bracket to match it",
    "Either it is one too many, or an opening bracket is missing before it. Count them.",
)
MISMATCHED_BRACKETS = SyntaxMistake(
    "mismatched brackets",
    "the $opener on line $opened is closed by a $closer",
    "Brackets come in pairs of one kind, ( ), [ ] or { }, and the last opened is closed first.",
)
UNCLOSED_QUOTE = SyntaxMistake(
    "unclosed quote",
    "a quote on this line has no partner",
    "A string begins and ends with the same kind of quote, on the same line.",
)
UNCLOSED_TRIPLE = SyntaxMistake(
    "unclosed triple quote",
    "the $quote on line $opened is never closed, so the code below is taken for text",
    "A docstring ends with the same three quotes with which it begins. Put them after its text.",
)
UNOPENED_TRIPLE = SyntaxMistake(
    "unopened triple quote",
    "the text that ends with $quote on line $closed does not begin with them",
    "A docstring begins with the same three quotes with which it ends. Put them before its text.",
)
BAD_ESCAPE = SyntaxMistake(
    "backslash in a string",
    "`$found` begins a special code in a string",
    "In a string, write two backslashes for one. In a path, / works on Windows too.",
)
F_STRING_BRACE = SyntaxMistake(
    "unmatched brace in an f-string",
    "a brace in the f-string has no partner",
    "Each value goes between { and }. To show a brace itself, write it twice.",
)
F_STRING_FIELD = SyntaxMistake(
    "no value in an f-string's braces",
    "`$found` does not hold a value that Python can read",
    'Put one variable or expression between the braces, as in f"{name} wins".',
)
PARTNERS = {"(": ")", "[": "]", "{": "}"}
MOST_ROWS = 80  # How many rows are searched for the end of an unclosed docstring.


def of_quotes(line: Line) -> SyntaxFinding | None:
    """Detect a quote that has no partner."""
    alone = re.search("[\"']", re.sub('"~*"', lambda found: " " * len(found[0]), line.code))
    return UNCLOSED_QUOTE.at(line.row_of(alone.start())) if alone else None


def of_strings(line: Line, reader: LimitedCompiler) -> SyntaxFinding | None:
    """Detect a bad backslash escape in a string, or bad braces in an f-string."""
    for found in LITERAL.finditer(line.text):
        prefix = re.split(r"\W", line.text[max(0, found.start() - 3) : found.start()])[-1].lower()
        if found[0][0] in "#\\" or prefix not in ("", "f", "rf", "fr"):
            continue
        if reader.parses(prefix + found[0]):
            continue
        for escape in re.finditer(r"\\(?:N\{.*?\}|\w{1,9}|.)", found[0] * ("r" not in prefix)):
            if escape[0][1] in "NUux" and not reader.parses(f'"{escape[0]}"'):
                return BAD_ESCAPE.at(
                    line.row_of(found.start() + escape.start()), found=escape[0][:2]
                )
        if found[0].count("{") != found[0].count("}"):
            return F_STRING_BRACE.at(line.row_of(found.start()))
        for field in re.finditer(r"(?<!\{)\{[^{}]*\}", found[0]):
            if not reader.parses(f"f'''{field[0]}'''"):
                return F_STRING_FIELD.at(line.row_of(found.start() + field.start()), found=field[0])
    return None


def of_brackets(line: Line, reader: LimitedCompiler) -> SyntaxFinding | None:
    """Detect a bracket that is unclosed, extra, or closed by one of another kind."""
    surplus = sum(map(line.code.count, "([{")) - sum(map(line.code.count, ")]}"))
    # Each open bracket, with its row and that row's indentation.
    opened: list[tuple[str, int, int]] = []
    number = line.number
    for row in ROW.finditer(line.code):
        indent = indent_of(row[0] if row.start() else line.indent)
        if surplus > 0 and opened and indent + (row[1][0] in ")]}") <= opened[-1][2]:
            break  # By the layout, it should have been closed by now.
        for found in re.finditer(r"[()\[\]{}]", row[0]):
            sign, number = found[0], line.row_of(row.start() + found.start())
            if sign in PARTNERS:
                opened.append((sign, number, indent))
            elif opened and PARTNERS[opened[-1][0]] == sign:
                opened.pop()
            elif not opened or surplus < 0:
                return EXTRA_BRACKET.at(number, closer=sign)
            else:
                cause = UNCLOSED_BRACKET if surplus else MISMATCHED_BRACKETS
                return cause.at(number, opener=opened[-1][0], opened=opened[-1][1], closer=sign)
        number = line.row_of(row.end())
    if not opened:
        return None
    opener, first, _ = opened[-1]
    closed = line.text + "\n" + "".join(PARTNERS[each[0]] for each in reversed(opened))
    return UNCLOSED_BRACKET.at(
        number if reader.parses(closed) else first, opener=opener, opened=first
    )


def of_triple_quotes(text: str, refused: Line, reader: LimitedCompiler) -> SyntaxFinding | None:
    """Detect a missing triple quote, which makes Python read text as code and code as text.

    `refused` is the first line that does not parse. A repair counts only if parsing gets past it.
    """
    strings = [found for found in LITERAL.finditer(text) if found["long"]]
    is_open = bool(strings) and not strings[-1]["closed"]
    if not (is_open or text.count('"""') % 2 or text.count("'''") % 2):
        return None
    best, furthest = None, refused.number
    for finding in _repairs(text, strings, refused):
        if reader.compiles(finding.mended):
            return finding
        if (reach := _reach(finding.mended, reader)) > max(furthest, finding.line + 1):
            best, furthest = finding, reach  # There is another mistake as well.
    if is_open and not best and (opened := _row(text, strings[-1].start())) <= refused.last:
        return UNCLOSED_TRIPLE.at(opened, quote=strings[-1]["long"], opened=opened)
    return best


def _repairs(text: str, strings: list[re.Match[str]], refused: Line) -> Iterator[SyntaxFinding]:
    """Yield findings, each with the whole text after one way of restoring the triple quote."""
    rows = text.split("\n")
    first = bisect_left(strings, refused.number, key=lambda each: _row(text, each.end()))
    for each in strings[first : first + 1]:
        opened, quote = _row(text, each.start()), each["long"]
        yield from _openings(rows, refused, opened, quote)
        if opened <= refused.last:
            end = _row(text, each.end()) if each["closed"] else len(rows) + 1
            yield from _closings(rows, opened, end, quote)


def _row(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _reach(text: str, reader: LimitedCompiler) -> int:
    """Return the first row that does not parse, or a row past the end if all do."""
    reader.charge(len(text))
    refused = (line.number for line in lines_of(text) if not reader.parses(line.text))
    return next(refused, text.count("\n") + 2)


def _openings(rows: list[str], refused: Line, closed: int, quote: str) -> Iterator[SyntaxFinding]:
    """Yield a repair that adds opening quotes at `refused`, if a docstring may start there.

    It may at the top of a block or of the file, or where a part of the quotes is left.
    """
    first = refused.number
    above = mask("\n".join(rows[: first - 1])).rstrip()
    is_top = above[-1:] in ("", ":") or refused.text.startswith(quote[0])
    before, _, after = rows[closed - 1].partition(quote)
    if is_top and not after.strip() and (closed > first or before.strip()):
        row = refused.indent + quote + rows[first - 1].lstrip(" \t\"'")
        mended = "\n".join([*rows[: first - 1], row, *rows[first:]])
        yield UNOPENED_TRIPLE.at(first, mended, quote=quote, closed=closed)


def _closings(rows: list[str], opened: int, end: int, quote: str) -> Iterator[SyntaxFinding]:
    """Yield repairs that close the string after each row in turn.

    The quotes are never put between a doctest example and its answer.
    """
    lasts = range(opened, min(end, opened + MOST_ROWS))
    partial_quotes = [last for last in lasts if rows[last - 1].strip() in (quote[:1], quote[:2])]
    for last in partial_quotes or lasts:
        row, following = rows[last - 1], "".join(rows[last : last + 1]).strip()
        if DEFINITION.match(row) and indent_of(row) < indent_of(rows[opened - 1]):
            return
        is_answer = re.match(r"""[-\d\[({'"]|(?:True|False|None)$|>>>""", following)
        if row.strip() and not is_answer:
            mended = "\n".join([*rows[: last - 1], f"{row} {quote}", *rows[last:]])
            yield UNCLOSED_TRIPLE.at(last, mended, quote=quote, opened=opened)
