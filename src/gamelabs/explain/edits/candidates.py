"""Chooses the code that may be edited after a failure, and ranks the edits to try on it."""

import ast
import builtins
import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any

from gamelabs.explain.edits import conditions, names, statements, values
from gamelabs.explain.edits.edit import Clues, Edit, EditableCode
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.grading.records import FailureRecord
from gamelabs.program.names import bound_by
from gamelabs.program.program import given_code
from gamelabs.program.source import is_stub
from gamelabs.runtime.library import PLAIN
from gamelabs.sandbox.student_process import LoadReport
from gamelabs.wire.messages import StepCount

MOST_NODES = 3000  # Listing the edits of more code would take too long.
BEYOND_MEMORY = {"open", "breakpoint", "exec", "eval", "__import__"}

# How much likelier the mistake is to be on a line, given what the failing test did there.
BLAMED = 3.0  # It raised, or a diagnosis points to it.
FEEDS_BLAMED = 2.0  # It sets a variable that the blamed line reads.
ONLY_AT_THE_END = 1.5  # It ran in the last call, and in none of those that went well.
EARLIER = 0.4
AT_LOADING = 0.8


def pieces(evidence: Evidence, passed: Collection[str]) -> list[EditableCode]:
    """Return the student's own top-level statements that a failed test uses, ready for editing.

    Given code, stubs, imports and the exercises that are `passed` are left out.
    """
    load, exercise = evidence.load, evidence.attempt.exercise
    spec, known = load.spec, load.program.names
    given = given_code(spec.stub, spec.definitions)
    kept = {*passed, *spec.given, *(name for name in given if load.source.is_like(name, spec.stub))}
    subjects = [exercise.name] if exercise.is_definition else spec.definitions or known.builders
    reached = known.reach(subjects, short_of={*passed, *spec.given})
    is_script = evidence.call is not None and evidence.call.operation == "run"
    rows = list[list[ast.stmt]]()
    for earlier, each in pairwise([None, *known.statements]):
        assert each
        is_used = is_script or (not each.is_guard and each.builds & reached)
        is_kept = each.builds and each.builds <= kept
        is_empty = isinstance(each.node, ast.FunctionDef) and is_stub(each.node)
        if not is_used or is_kept or is_empty or isinstance(each.node, ast.Import | ast.ImportFrom):
            continue
        # A script's lines stay together, so that an edit can move one into another's block.
        follows = earlier and rows and rows[-1][-1] is earlier.node and not earlier.is_definition
        if follows and is_script and not each.is_definition:
            rows[-1].append(each.node)
        else:
            rows.append([each.node])
    made = [EditableCode(load.source, row) for row in rows]
    return made if sum(len(piece.nodes) for piece in made) <= MOST_NODES else []


def reaches_out(load: LoadReport, suspects: list[EditableCode]) -> bool:
    """Whether an edit could make this code touch a file, or anything else outside its memory."""
    risky = set(BEYOND_MEMORY)
    for node in (node for each in load.program.sources.values() for node in ast.walk(each.tree)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                if (getattr(node, "module", "") or alias.name).partition(".")[0] not in PLAIN:
                    risky |= bound_by(alias)
    used = load.program.names.reach(name for piece in suspects for name in piece.reads)
    return "*" in risky or not risky.isdisjoint(used)


def ranked(
    failure: FailureRecord, suspects: list[EditableCode], blamed: int | None, ran: StepCount
) -> Iterator[Edit]:
    """Yield the edits of the lines that `ran`, the likeliest first, and each only once."""
    clues, found = _clues(failure.load, suspects, failure), list[Edit]()
    weights = dict.fromkeys(ran.lines, EARLIER) | dict.fromkeys(ran.loading, AT_LOADING)
    weights |= dict.fromkeys(ran.lately, 1.0) | dict.fromkeys(ran.only_lately, ONLY_AT_THE_END)
    for piece in suspects:
        near = {} if failure.call and failure.call.stopped_by else _near(piece, blamed)
        for edit in _edits(piece, clues):
            edit.line, edit.piece = edit.line or edit.at.lineno, piece
            weight = max(weights.get(each, 0) for each in _lines_of(piece, edit))
            edit.odds *= weight * near.get(edit.line, 1)
            found.append(edit)
    texts = set[str]()
    for edit in sorted(found, key=lambda each: -each.odds):
        if edit.odds and edit.piece and (text := edit.piece.text(edit.changes)) not in texts:
            texts.add(text)
            yield edit


def _near(piece: EditableCode, blamed: int | None) -> dict[int | None, float]:
    """Return weights for the blamed line and for the lines that set its variables."""
    found = [node for node in piece.nodes if isinstance(node, ast.Name)]
    read = {node.id for node in found if node.lineno == blamed}
    feeding = [node.lineno for node in found if isinstance(node.ctx, ast.Store) and node.id in read]
    return {**dict.fromkeys(feeding, FEEDS_BLAMED), blamed: BLAMED}


def _edits(piece: EditableCode, clues: Clues) -> Iterator[Edit]:
    for family in (conditions, statements, values, names):
        for edit in family.edits(piece, clues):
            if edit.at in piece.places and all(node in piece.places for node in edit.changes):
                yield edit


def _lines_of(piece: EditableCode, edit: Edit) -> list[int]:
    """Return the lines of which one must run for the edit to have any effect."""
    return [piece.statement(node).lineno for node in (edit.at, *edit.changes)]


def _clues(load: LoadReport, suspects: list[EditableCode], failure: FailureRecord) -> Clues:
    definitions, call, expected = load.source.definitions, failure.call, failure.expected
    functions = [name for name, nodes in definitions.items() if hasattr(nodes[-1], "args")]
    texts = [getattr(node, "value", None) for piece in suspects for node in piece.nodes]
    texts += call.args if call else ()
    error = call.problem.text if call and call.problem else ""
    unknown = re.search(r"'(\w+)' is not defined|has no attribute '(\w+)'", error)
    is_output = expected is not None and expected.kind == "output"
    has_value = expected is not None and expected.kind in ("value", "output")
    return Clues(
        functions=functions,
        constants=[name for name, nodes in definitions.items() if hasattr(nodes[-1], "value")],
        defined={*vars(builtins), *load.program.names.builders},
        texts=[*dict.fromkeys(text for text in texts if type(text) is str)],
        unknown=unknown[1] or unknown[2] if unknown else "",
        attributes=failure.post_mortem.attributes,
        got=expected.printed if expected and is_output else call.value if call else None,
        expected=_literal(expected.example) if expected and has_value else (),
        raised=bool(call and call.problem and call.problem.kind == "error"),
        changed_argument=bool(call and call.changed_args),
    )


def _literal(value: Any) -> tuple[Any, ...]:
    """Return `(value,)` if a student might have written it out in a `return`, and else `()`."""
    is_empty = type(value) in (list, tuple) and not value
    return (value,) if is_empty or type(value) in (bool, int, float, str) else ()
