"""A student's work on one lab, in the form in which it is graded."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from gamelabs.program.names import Names, bound_by
from gamelabs.program.source import Definition, Source, is_given, to_write
from gamelabs.program.syntax_errors import SyntaxProblem, refusal, set_aside


@dataclass
class Program:
    source: Source  # The lab file, without the statements that have flaws.
    modules: dict[str, Source] = field(default_factory=dict)  # Those that it imports, likewise.
    syntax_errors: list[SyntaxProblem] = field(default_factory=list)

    @classmethod
    def of(cls, text: str, modules: Mapping[str, str]) -> "Program":
        """The lab file is taken to be sound, until loading it shows that it is not."""
        program = cls(Source(text))
        for path, written in modules.items():
            sound, flaws = set_aside(written) if refusal(written) else (written, [])
            program.modules[path] = Source(sound)
            program.syntax_errors += [replace(flaw, module=path) for flaw in flaws]
        return program

    def without_syntax_errors(self, stub: Source, exercises: Collection[str]) -> "Program":
        """Given code that has a flaw is put back, so that it costs no exercise."""
        text, flaws = set_aside(self.source.text, [*stub.definitions, *exercises])
        source = Source(text)
        for flaw in flaws:
            _put_back_method(source, stub, flaw)
            for name, given in given_code(stub, exercises).items():
                is_import = not isinstance(given, Definition)
                words = re.findall(r"\w+", flaw.statement.lower()) if is_import else []
                if name in (flaw.inside, *flaw.names) or {"import", name.lower()} <= {*words}:
                    _put_back(source, name, given, flaw)
        return Program(Source("\n".join(source.lines)), self.modules, [*flaws, *self.syntax_errors])

    @cached_property
    def names(self) -> Names:
        return Names(self.source)

    @property
    def sources(self) -> dict[str, Source]:
        """All the files. The lab's own has no path."""
        return {"": self.source, **self.modules}

    @property
    def module_texts(self) -> dict[str, str]:
        return {path: source.text for path, source in self.modules.items()}


def given_code(stub: Source, exercises: Collection[str]) -> dict[str, ast.stmt]:
    """What a stub imports or defines, other than what it leaves to the student."""
    imports = [node for node in stub.tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    given: dict[str, ast.stmt] = {name: node for node in imports for name in bound_by(node)}
    return given | {
        name: nodes[-1]
        for name, nodes in stub.definitions.items()
        if name not in exercises and not to_write(nodes[-1])
    }


def _put_back(source: Source, name: str, given: ast.stmt, flaw: SyntaxProblem) -> None:
    """On a single line, so that all others keep their numbers."""
    rest = source.definition(name) if name == flaw.inside else None
    if rest:
        for number in range(rest.lineno - 1, rest.end_lineno or 0):
            source.lines[number] = ""
    at = (rest.lineno if rest else flaw.line) - 1
    if not (flaw.inside and flaw.inside != name):
        source.lines[at] += f"exec({ast.unparse(given)!r});"


def _put_back_method(source: Source, stub: Source, flaw: SyntaxProblem) -> None:
    """Into a class whose other methods are the student's."""
    theirs, ours = source.definition(flaw.inside), stub.definition(flaw.inside)
    if isinstance(theirs, ast.ClassDef) and isinstance(ours, ast.ClassDef):
        indent = source.lines[theirs.body[0].lineno - 1][: theirs.body[0].col_offset]
        for method in filter(is_given, ours.body):
            if getattr(method, "name", "") in flaw.names and to_write(ours):
                source.lines[flaw.line - 1] = f"{indent}exec({ast.unparse(method)!r})"
