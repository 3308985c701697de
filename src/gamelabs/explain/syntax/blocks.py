"""Explains lines that are each valid, but do not fit together as blocks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gamelabs.explain.syntax.kinds import SyntaxFinding, SyntaxMistake
from gamelabs.explain.syntax.lines import LimitedCompiler, Line
from gamelabs.program.statement_spans import indent_of
from gamelabs.program.syntax_errors import refusal

TABS = SyntaxMistake(
    "inconsistent indentation",
    "tabs and spaces are mixed in the indentation, and this line has $kind",
    "A tab may look like spaces, but Python tells them apart. Replace each tab with four spaces.",
)
UNEVEN = SyntaxMistake(
    "inconsistent indentation",
    "this line does not line up with the others of its block",
    "The lines of a block must be indented alike. Use four spaces a level.",
)
UNEXPECTED = SyntaxMistake(
    "unexpected indent",
    "this line is indented, but the line above opens no block",
    "Indent further only after a line that ends with a colon. Line this one up with its block.",
)
NOT_INDENTED = SyntaxMistake(
    "block not indented",
    "this line is not indented under the `$above` on line $opened",
    "Indent the lines that belong to a block four spaces more than the line with the colon.",
)
AT_THE_MARGIN = SyntaxMistake(
    "body at the margin",
    "this line is at the left margin, which ends the function above",
    "A function's code is indented under its `def`. Indent this line and the rest of the function.",
)
EMPTY = SyntaxMistake(
    "empty block",
    "this `$word` has no code under it",
    "It needs an indented line of code, and a comment does not count. For now, `pass` will do.",
)
NOT_LINED_UP = SyntaxMistake(
    "else not lined up",
    "this `$word` is not lined up with the statement that it continues",
    "`elif` and `else` stand exactly under their `if`, and `except` under its `try`.",
)
CUT_OFF = SyntaxMistake(
    "line between if and else",
    "this line ends the block above, so the `$below` on line $refused is cut off from it",
    "Only indented lines may stand between `if` and its `elif` or `else`. Indent or move this one.",
)
WITHOUT_IF = SyntaxMistake(
    "else without if",
    "this `$word` has no `if` to belong to",
    "The order is one `if`, any number of `elif`, and at most one `else`, all indented alike.",
)
WITHOUT_TRY = SyntaxMistake(
    "except without try",
    "this `$word` has no `try` to belong to",
    "Put the code that may fail in a `try:` block, just above and indented alike.",
)
LONE_TRY = SyntaxMistake(
    "try without except",
    "this `try` has no `except`",
    "Below its block, and lined up with `try`, add a line such as `except ValueError:`.",
)
MATCH_AND_CASE = SyntaxMistake(
    "case outside match",
    "`match` and `case` do not fit together here",
    "Each `case` is indented under a `match`, and nothing else is. `case _:` takes all the rest.",
)
OUTSIDE_FUNCTION = SyntaxMistake(
    "return outside a function",
    "this `$word` is not inside a function",
    "It must be indented under a `def`, and so must every line between the two.",
)
OUTSIDE_LOOP = SyntaxMistake(
    "break outside a loop",
    "this `$word` is not inside a loop",
    "It must be indented under a `for` or a `while`. To leave a function, use `return`.",
)
NO_DEF = SyntaxMistake(
    "missing def",
    "this looks like the first line of a function, without `def` and the colon",
    "A function begins as in `def f(x):`.",
)
FOLLOWS = {
    "elif": ("if", "elif"),
    "else": ("if", "elif", "for", "while", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}
MOST_ABOVE = 30  # How many lines above an error are searched for its cause.


class LineShape(NamedTuple):
    """What block structure depends on: a line's indentation, first word and final colon."""

    width: int
    word: str
    opens: bool


class BlockError(NamedTuple):
    step: int
    cause: SyntaxMistake


class IndentChange(NamedTuple):
    start: int
    stop: int
    by: int


def of_blocks(text: str, lines: Sequence[Line], reader: LimitedCompiler) -> SyntaxFinding | None:
    """Detect wrong indentation, or a statement such as `else` or `return` that is out of place."""
    if tabs := _of_tabs(text, lines, reader):
        return tabs
    steps = [*map(_step, lines)]
    if (fault := _first_fault(steps)) is None:
        return None
    line = lines[min(fault.step, len(lines) - 1)]
    above = lines[max(0, fault.step - 1)]
    if fault.cause is NOT_INDENTED and _is_empty(text, lines, steps, fault.step):
        return EMPTY.at(above.number, word=above.word)
    if fault.cause is UNEXPECTED and _lacks_def(text, above, reader):
        return NO_DEF.at(above.number)
    if move := _best_move(steps, fault, reader):
        moved, before = lines[move.start], lines[max(0, move.start - 1)]
        mended = _moved_text(text, lines[move.start : move.stop], move.by)
        details = {"above": before.word, "opened": before.number, "below": line.word}
        cause = _cause_of(move, steps, fault)
        return cause.at(moved.number, mended, word=moved.word, refused=line.number, **details)
    if fault.cause is LONE_TRY:
        return LONE_TRY.at(_unanswered_try(lines[: fault.step]).number)
    return fault.cause.at(line.number, word=line.word, above=above.word, opened=above.number)


def _unanswered_try(lines: Sequence[Line]) -> Line:
    """Return the last `try` that has no `except` or `finally` lined up below it."""
    tries = waiting = [line for line in lines if line.word == "try"]
    for line in lines:
        if line.word in ("except", "finally"):
            waiting = [t for t in waiting if t.number > line.number or t.indent != line.indent]
    return (waiting or tries)[-1]


def _step(line: Line) -> LineShape:
    opens = line.code.rstrip().endswith(":")
    is_name = line.word in ("match", "case") and not re.match(r"\w+ +[^=.].*:", line.code, re.S)
    return LineShape(indent_of(line.indent), "" if is_name else line.word, opens)


def _first_fault(steps: Sequence[LineShape]) -> BlockError | None:
    path: list[LineShape] = []  # The latest line of each block that is open.
    for index, step in enumerate([*steps, LineShape(0, "", False)]):
        is_deeper = step.width > (path[-1].width if path else 0)
        if is_deeper != bool(path and path[-1].opens):
            return BlockError(index, UNEXPECTED if is_deeper else NOT_INDENTED)
        ended = [each for each in path if each.width >= step.width]
        path = path[: len(path) - len(ended)]
        if ended and ended[0].width != step.width:
            return BlockError(index, UNEVEN)
        if cause := _misplaced(step.word, [each.word for each in path], [e.word for e in ended]):
            return BlockError(index, cause)
        path.append(step)
    return None


def _misplaced(word: str, around: list[str], ended: list[str]) -> SyntaxMistake | None:
    """Return the mistake, if a line that begins with `word` cannot stand here.

    `around` has the first words of the enclosing blocks. `ended` has those of the previous line at
    the same level, and of the last line at each level inside that.
    """
    before = ended[0] if ended else ""
    if word in FOLLOWS and before not in FOLLOWS[word]:
        return WITHOUT_IF if word in ("elif", "else") else WITHOUT_TRY
    if "try" in ended[word in ("except", "finally") :]:
        return LONE_TRY
    if (word == "case") != (around[-1:] == ["match"]):
        return MATCH_AND_CASE
    if word in ("return", "yield") and "def" not in around:
        return OUTSIDE_FUNCTION
    scopes = [each for each in around if each in ("def", "for", "while")]
    if word in ("break", "continue") and scopes[-1:] in ([], ["def"]):
        return OUTSIDE_LOOP
    return None


def _of_tabs(text: str, lines: Sequence[Line], reader: LimitedCompiler) -> SyntaxFinding | None:
    """Detect mixed tabs and spaces, where the block structure depends on the width of a tab."""
    for above, line in pairwise(lines):
        shared = min(len(above.indent), len(line.indent))
        if above.indent[:shared] != line.indent[:shared] or {*line.indent} >= {" ", "\t"}:
            kinds = Counter("\t" in each.indent for each in lines if each.indent)
            has_tabs = kinds[True] <= kinds[False]
            odd = above if ("\t" in above.indent) == has_tabs else line
            sizes = (text.expandtabs(size) for size in (4, 8, 2))
            if mended := next((each for each in sizes if reader.compiles(each)), ""):
                return TABS.at(odd.number, mended, kind="tabs" if "\t" in odd.indent else "spaces")
            if _is_tab_error(text):
                return TABS.at(odd.number, kind="tabs" if "\t" in odd.indent else "spaces")
    return None


def _is_tab_error(text: str) -> bool:
    error = refusal(text)
    return error is not None and error.kind == "TabError"


def _is_empty(text: str, lines: Sequence[Line], steps: list[LineShape], index: int) -> bool:
    """Whether a block is missing, rather than not indented."""
    if index == len(steps):
        return True
    head, step = steps[index - 1], steps[index]
    between = text.split("\n")[lines[index - 1].last : lines[index].number - 1]
    has_comment = any(row.strip() and indent_of(row) > head.width for row in between)
    has_slipped = step.opens and any(each.width > head.width for each in steps[index + 1 :][:1])
    is_apart = (step.width < head.width and not has_slipped) or step.word in (*FOLLOWS, "class")
    is_apart |= step.word == "def" and head.word != "class"
    is_apart |= step.word == head.word == "case" or "__name__" in lines[index].code
    fault = _first_fault([*steps[:index], LineShape(head.width + 1, "", False), *steps[index:]])
    return (has_comment or is_apart) and (fault is None or fault.step > index + 2)


def _lacks_def(text: str, line: Line, reader: LimitedCompiler) -> bool:
    rows = text.split("\n")
    if line.indent or line.word == "print" or not re.fullmatch(r"\w+\(.*\)\s*", line.code):
        return False
    if line.number > 1 and indent_of(rows[line.number - 2]) and rows[line.number - 2].strip():
        return False  # It may as well have slipped out of the function above.
    without = "\n".join([*rows[: line.number - 1], "if _:", *rows[line.number :]])
    rows[line.number - 1] = f"def {line.code}:"
    return reader.compiles("\n".join(rows)) and not reader.compiles(without)


def _best_move(
    steps: list[LineShape], fault: BlockError, reader: LimitedCompiler
) -> IndentChange | None:
    """Return the re-indentation that gets past the error and leaves the file most regular."""
    if fault.cause is OUTSIDE_LOOP or fault.step == len(steps):
        return None
    rises = Counter(b.width - a.width for a, b in pairwise(steps) if a.opens and b.width > a.width)
    unit = 4 if 4 in rises else max((4, 2, 3, 8), key=lambda rise: rises[rise] - rise % 2)
    ranked = []
    for move in _moves(steps, fault.step, unit):
        reader.charge(2 * len(steps))
        moved = [
            step._replace(width=step.width + move.by) for step in steps[move.start : move.stop]
        ]
        after = [*steps[: move.start], *moved, *steps[move.stop :]]
        left = _first_fault(after)
        if (left and left.step <= fault.step + 2) or _dead(after) > _dead(steps):
            continue
        odd = sum(a.opens and b.width - a.width != unit for a, b in pairwise(after))
        reach = left.step if left else len(steps) + 1
        is_far = abs(move.by) > unit and steps[move.start].width > 0
        ranked.append((-reach, odd, len(moved), is_far, -move.start, abs(move.by), move))
    return min(ranked)[-1] if ranked else None


def _dead(steps: Sequence[LineShape]) -> int:
    """Count the lines that directly follow a `return` in its block, which no student intends."""
    return sum(a.word == "return" and a.width == b.width > 0 for a, b in pairwise(steps))


def _moves(steps: list[LineShape], fault: int, unit: int) -> Iterator[IndentChange]:
    """Yield ways to re-indent a line: alone, with its block, or with what follows at its level."""
    for start in range(fault, max(-1, fault - MOST_ABOVE), -1):
        width, near = steps[start].width, steps[max(0, start - 4) : start + 2]
        below = [*enumerate(steps[start + 1 :], start + 1), (len(steps), LineShape(-1, "", False))]
        block = next(n for n, step in below if step.width <= width and step.word not in FOLLOWS)
        run = next(n for n, s in below if s.width < width or (s.width, s.word) == (width, "def"))
        own = next(n for n, step in below if step.width <= width)
        targets = {0, width - unit, width + unit, *(step.width for step in near)}
        targets |= {step.width + unit for step in near if step.opens}
        for target in sorted(each for each in targets - {width} if each >= 0):
            for stop in sorted({start + 1, own, block, run, max(start, fault) + 1}):
                if min(step.width for step in steps[start:stop]) + target - width >= 0:
                    yield IndentChange(start, stop, target - width)
        if (width, steps[start].word) == (0, "def"):
            return


def _cause_of(move: IndentChange, steps: list[LineShape], fault: BlockError) -> SyntaxMistake:
    step, above = (
        steps[move.start],
        steps[move.start - 1] if move.start else LineShape(0, "", False),
    )
    if step.word in FOLLOWS:
        return NOT_LINED_UP
    if move.by < 0:
        return UNEXPECTED if step.width > above.width and not above.opens else UNEVEN
    top = next((each for each in reversed(steps[: move.start]) if not each.width), above)
    if not step.width and top.word == "def":
        return AT_THE_MARGIN
    if above.opens and step.width <= above.width:
        return NOT_INDENTED
    return CUT_OFF if fault.cause is WITHOUT_IF and move.start < fault.step else UNEVEN


def _moved_text(text: str, lines: Sequence[Line], by: int) -> str:
    rows = text.split("\n")
    for line in lines:
        rows[line.number - 1] = " " * (indent_of(line.indent) + by) + rows[line.number - 1].lstrip()
    return "\n".join(rows)
