"""A student's work on one lab, in the form in which it is graded."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from gamelabs.program.names import Names, bound_by
from gamelabs.program.source import Definition, Source, is_given, to_write
from gamelabs.program.syntax_errors import SyntaxProblem, refusal, set_aside

FUNCTION_HEAD = re.compile(
    r"""def +(?P<name>\w+)(?P<parameters>.*?)(?P<docstring>\n[ \t]+r?("{3}|'{3}).*?\4)""", re.S
)


@dataclass
class Program:
    source: Source  # The lab file, without the statements that have syntax errors.
    modules: dict[str, Source] = field(default_factory=dict)  # Those that it imports, likewise.
    syntax_errors: list[SyntaxProblem] = field(default_factory=list)
    # If the lab file has syntax errors: `source`, with the docstrings of the functions it has lost.
    text_with_docstrings: str = ""

    @classmethod
    def of(cls, text: str, modules: Mapping[str, str]) -> "Program":
        """Make a program, setting aside the statements with syntax errors in its `modules`.

        The lab file itself is taken to be valid, until loading it shows that it is not.
        """
        program = cls(Source(text))
        for path, written in modules.items():
            valid, errors = set_aside(written) if refusal(written) else (written, [])
            program.modules[path] = Source(valid)
            program.syntax_errors += [replace(error, module=path) for error in errors]
        return program

    def without_syntax_errors(self, stub: Source, exercises: Collection[str]) -> "Program":
        """Return the program without the lab file's statements that have syntax errors.

        Given code that has one is restored from the stub, so that it costs no exercise.
        """
        text, errors = set_aside(self.source.text, [*stub.definitions, *exercises])
        source = Source(text)
        for error in errors:
            _put_back_method(source, stub, error)
            for name, given in given_code(stub, exercises).items():
                is_import = not isinstance(given, Definition)
                words = re.findall(r"\w+", error.statement.lower()) if is_import else []
                if name in (error.inside, *error.names) or {"import", name.lower()} <= {*words}:
                    _put_back(source, name, given, error)
        valid, every_error = Source("\n".join(source.lines)), [*errors, *self.syntax_errors]
        return Program(valid, self.modules, every_error, _with_docstrings(valid, errors))

    @cached_property
    def documented(self) -> Source:
        """The file to read examples from. A slip in a function's code must not cost those too."""
        return Source(self.text_with_docstrings) if self.text_with_docstrings else self.source

    @cached_property
    def names(self) -> Names:
        return Names(self.source)

    @property
    def sources(self) -> dict[str, Source]:
        """All the files by path. The lab file's path is ""."""
        return {"": self.source, **self.modules}

    @property
    def module_texts(self) -> dict[str, str]:
        return {path: source.text for path, source in self.modules.items()}


def given_code(stub: Source, exercises: Collection[str]) -> dict[str, ast.stmt]:
    """Return what a stub imports or defines, other than what it leaves to the student."""
    imports = [node for node in stub.tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    given: dict[str, ast.stmt] = {name: node for node in imports for name in bound_by(node)}
    return given | {
        name: nodes[-1]
        for name, nodes in stub.definitions.items()
        if name not in exercises and not to_write(nodes[-1])
    }


def _with_docstrings(valid: Source, errors: list[SyntaxProblem]) -> str:
    """Return the valid part of a file, with each invalid function cut down to its docstring."""
    lines = [*valid.lines]
    for error in errors:
        start = error.lines.start - 1
        written = error.file.written.split("\n")[start : error.lines.stop - 1]
        if head := FUNCTION_HEAD.match("\n".join(written)):
            between = "\n" * head["parameters"].count("\n")
            text = f"def {head['name']}():{between}{head['docstring']}"
            if not refusal(text):
                lines[start : start + text.count("\n") + 1] = text.split("\n")
    return "\n".join(lines)


def _put_back(source: Source, name: str, given: ast.stmt, error: SyntaxProblem) -> None:
    """Restore a given definition or import that a syntax error has removed.

    It goes on a single line, so that all other lines keep their numbers.
    """
    rest = source.definition(name) if name == error.inside else None
    if rest:
        for number in range(rest.lineno - 1, rest.end_lineno or 0):
            source.lines[number] = ""
    at = (rest.lineno if rest else error.line) - 1
    if not (error.inside and error.inside != name):
        source.lines[at] += f"exec({ast.unparse(given)!r});"


def _put_back_method(source: Source, stub: Source, error: SyntaxProblem) -> None:
    """Restore a given method that has a syntax error, in a class that the student completes."""
    theirs, ours = source.definition(error.inside), stub.definition(error.inside)
    if isinstance(theirs, ast.ClassDef) and isinstance(ours, ast.ClassDef):
        indent = source.lines[theirs.body[0].lineno - 1][: theirs.body[0].col_offset]
        for method in filter(is_given, ours.body):
            if getattr(method, "name", "") in error.names and to_write(ours):
                source.lines[error.line - 1] = f"{indent}exec({ast.unparse(method)!r})"
