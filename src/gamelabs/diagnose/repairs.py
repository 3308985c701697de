"""Trial repairs. A slip is to blame for a failure only if repairing it changes what happens."""

import ast
from collections.abc import Callable, Iterator, Sequence

from gamelabs.diagnose import mistakes
from gamelabs.source import Source
from gamelabs.suite import Mistake

Edit = tuple[ast.expr, ast.expr]  # A node, and what to write in its place.


def _is_as_equals(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Compare(comparators=[ast.Constant(value=None | True | False)]):
            pass
        case ast.Compare(left=left, ops=[ast.Is() | ast.IsNot() as op], comparators=right):
            yield (
                node,
                ast.Compare(left, [ast.Eq() if isinstance(op, ast.Is) else ast.NotEq()], right),
            )


def _or_as_choice(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Compare(
            left=left, ops=[ast.Eq() | ast.NotEq() as op], comparators=[ast.BoolOp(values=values)]
        ):
            among = ast.In() if isinstance(op, ast.Eq) else ast.NotIn()
            yield node, ast.Compare(left, [among], [ast.Tuple(values, ast.Load())])
        case ast.BoolOp(op=ast.Or(), values=values):
            compared = None
            for value in values:
                if compared and isinstance(value, ast.Constant):
                    yield value, ast.Compare(compared.left, compared.ops[:1], [value])
                inside = [inner for inner in ast.walk(value) if isinstance(inner, ast.Compare)]
                compared = inside[-1] if inside else compared


SLIPS: dict[Mistake, Callable[[ast.AST], Iterator[Edit]]] = {
    mistakes.IS_FOR_EQUALS: _is_as_equals,
    mistakes.OR_CONSTANT: _or_as_choice,
}


def repairs(source: Source, names: Sequence[str]) -> Iterator[tuple[Mistake, int, str]]:
    """For each slip in code that these definitions use: its first line, and the file without it."""
    nodes = [n for n in source.reachable(*names) if isinstance(n, ast.Compare | ast.BoolOp)]
    for mistake, find in SLIPS.items():
        edits = [
            edit for node in nodes for edit in find(node) if edit[0].lineno == edit[0].end_lineno
        ]
        if edits:
            yield mistake, min(old.lineno for old, _ in edits), _apply(source, edits)


def _apply(source: Source, edits: list[Edit]) -> str:
    lines = [line.encode(errors="replace") for line in source.lines]  # Columns count bytes.
    for old, new in sorted(edits, key=lambda edit: -edit[0].col_offset):
        line, text = lines[old.lineno - 1], f"({ast.unparse(new)})".encode(errors="replace")
        lines[old.lineno - 1] = line[: old.col_offset] + text + line[old.end_col_offset :]
    return b"\n".join(lines).decode(errors="replace")
