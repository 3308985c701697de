"""Rules about an unknown name, for code that has no checks on which an edit could be tried."""

import ast
import builtins
import difflib
import re
from collections.abc import Iterator
from dataclasses import replace

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.edits import kinds
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.functions import called_name
from gamelabs.explain.evidence.raise_site import RaiseSite
from gamelabs.explain.rules.definitions import wrong_definition
from gamelabs.remote.run_errors import headline
from gamelabs.results import Mistake

UNKNOWN_NAME = r"NameError: name '(\w+)'"
LIKENESS = 0.75  # No check tests a guess, so it must be close.


def missing_definition(evidence: Evidence) -> Iterator[Diagnosis]:
    """Explain why the file lacks an exercise, or any function with a syntax error."""
    load, problem = evidence.load, evidence.failure.problem
    if problem and (found := re.match(UNKNOWN_NAME, headline(problem))):
        name = found[1]
        is_refused = any(name in error.names for error in load.program.syntax_errors)
        is_lacking = name in load.spec.definitions and name not in load.program.names.builders
        if (is_refused or is_lacking) and (diagnosis := wrong_definition(load, name)):
            yield replace(diagnosis, stands_alone=True)


def meant_name(site: RaiseSite, *, is_typed: bool) -> Iterator[Mistake]:
    """Ask whether an unknown name is text without its quotes, or is misspelt.

    `is_typed` says that it was typed at a prompt, where a stray word is most often text.
    """
    if found := site.says(r"AttributeError: .* has no attribute '(\w+)'"):
        yield from _misspelt(found[1], set(site.attributes))
    if not (found := site.says(UNKNOWN_NAME)):
        return
    name, known = found[1], {*site.load.program.names.builders}
    known.update(*(function.variables for function in site.functions))
    if name in known:  # It is spelt right, and has no value yet.
        return
    if name in map(called_name, site.nodes):
        yield from _misspelt(name, known | {*dir(builtins)})
        return
    is_dotted = any(
        isinstance(n, ast.Attribute) and ast.unparse(n.value) == name for n in site.nodes
    )
    is_quoted = re.search(rf"""(["']){name}\1""", site.source.text + site.load.spec.stub.text)
    if is_quoted and not is_dotted:
        yield _asking(kinds.UNQUOTED, name)
    yield from _misspelt(name, known)
    if is_typed and not is_dotted:
        yield _asking(kinds.UNQUOTED, name)


def _misspelt(name: str, known: set[str]) -> Iterator[Mistake]:
    spellings = {each.lower(): each for each in sorted(known - {name})}
    for close in difflib.get_close_matches(name.lower(), spellings, 1, LIKENESS):
        yield _asking(kinds.MISSPELT, spellings[close])


def _asking(kind: Mistake, meant: str) -> Mistake:
    return Mistake(kind.name, kind.hint.format(meant=meant))
