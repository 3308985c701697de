"""Finding the `>>>` examples in a student's file. A badly typed one does not hide the others."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gamelabs.program.names import bound_by
from gamelabs.program.source import Source, is_given, names_in
from gamelabs.program.syntax_errors import refusal

if TYPE_CHECKING:
    import doctest

PROMPT = re.compile(r"^[ \t]*>>", re.M)  # Two signs are a slip, and not prose.
TRAILING_SPACE = re.compile(r"[ \t]+$", re.M)
BAD_PROMPT = "An example starts with three > signs and a space: `>>> `."
BAD_INDENT = "The lines below an example must start in the same column as its `>>>`."


@dataclass(frozen=True)
class Example:
    source: str
    line: int  # In the file.
    want: str = ""  # What it shows below the code.
    error: str = ""  # The name of the exception that it expects, whose wording is the student's.
    flags: int = 0  # Those of doctest.
    flaw: str = ""  # Why it cannot be run, if it cannot.

    @property
    def statements(self) -> list[ast.stmt]:
        return Source(self.source).tree.body

    def shows(self, output: str) -> bool:
        """Whether the example shows this output. Nobody can see spaces at the end of a line."""
        import doctest  # It is slow to import, and most commands have no use for it.

        want, got = (TRAILING_SPACE.sub("", text) for text in (self.want, output))
        got += "\n" if got and not got.endswith("\n") else ""
        return doctest.OutputChecker().check_output(want, got, self.flags)


Docstring = list[Example]  # Its examples share their variables.


def docstrings_in(source: Source, exercises: Collection[str]) -> dict[str, list[Docstring]]:
    """Return the docstrings that have examples, by the name of the definition that they are in.

    One outside any definition goes by an exercise that it uses, or else by "".
    Given code is left out.
    """
    found: dict[str, list[Docstring]] = {}
    for statement in source.tree.body:
        for text in () if is_given(statement) else _strings_in(statement):
            if examples := [*_examples_in(text, source)]:
                used = {name for each in examples for name in names_in(each.statements)}
                names = [*bound_by(statement), *(name for name in exercises if name in used), ""]
                found.setdefault(names[0], []).append(examples)
    return found


def _strings_in(statement: ast.stmt) -> Iterator[ast.Constant]:
    for node in ast.walk(statement):
        match node:
            case ast.Expr(value=ast.Constant(value=str()) as text):
                yield text


def _examples_in(node: ast.Constant, source: Source) -> Iterator[Example]:
    import doctest

    text = str(node.value)
    # An escape such as \n makes the text longer than its lines in the file, so count the prompts.
    written = range(node.lineno, (node.end_lineno or node.lineno) + 1)
    lines = [number for number in written for _ in range(source.line(number).count(">>"))]
    starts = [found.start() for found in PROMPT.finditer(text)]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line = [*lines[text.count(">>", 0, start) :], node.lineno][0]
        piece = text[start:end]
        first_line = piece.strip().split("\n")[0]
        if not re.match(r">>>( |$)", first_line):
            yield Example(first_line.lstrip("> "), line, flaw=BAD_PROMPT)
            continue
        try:
            parsed = doctest.DocTestParser().get_examples(piece)
        except ValueError as error:
            flaw = BAD_INDENT if "whitespace" in str(error) else "Python cannot read this example."
            yield Example(first_line.lstrip("> "), line, flaw=flaw)
            continue
        yield from (_example(each, line) for each in parsed if not each.options.get(doctest.SKIP))


def _example(parsed: "doctest.Example", line: int) -> Example:
    import doctest

    flags = doctest.ELLIPSIS | doctest.DONT_ACCEPT_TRUE_FOR_1
    for flag, is_on in parsed.options.items():
        flags = flags | flag if is_on else flags & ~flag
    source = parsed.source.strip()
    error = re.split(r"[:\s]", parsed.exc_msg or "")[0].rpartition(".")[2]
    refused = refusal(source)
    flaw = f"Python cannot read this example: {refused.text.rstrip('.?')}." if refused else ""
    if flaw and not parsed.want:
        flaw += " Its answer belongs on the next line."
    return Example(source, line, parsed.want, error, flags, flaw)
