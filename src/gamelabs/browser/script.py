"""The statements that Run runs: the whole file, but not its game if there is more to do after it.

The lab's own last lines start its game. A `print` below them would have to wait for that to end.
"""

import ast
from collections.abc import Sequence

from gamelabs.interactive import ENTRY
from gamelabs.program.names import Defining, Names, is_main_guard, read_by


def without_game(statements: Sequence[ast.stmt], names: Names) -> list[ast.stmt] | None:
    """Return the top-level statements without the start of the game, or None to run them all."""
    for at, node in enumerate(statements):
        if is_main_guard(node) and _starts_game(node, names):
            added = _after_game(statements[at:], names)
            is_wanted = not all(isinstance(each, Defining) for each in added)
            return [*statements[:at], *added] if is_wanted else None
    return None


def _after_game(block: Sequence[ast.stmt], names: Names) -> list[ast.stmt]:
    """Return the statements after the one that starts the game, however far they are indented.

    Pressing Enter on the file's last line starts a line inside the `if` that is there.
    """
    for at, node in enumerate(block):
        if _starts_game(node, names):
            branches = [node.body, node.orelse] if isinstance(node, ast.If) else []
            inner = [each for branch in branches for each in _after_game(branch, names)]
            return [*inner, *block[at + 1 :]]
    return []


def _starts_game(node: ast.stmt, names: Names) -> bool:
    return not isinstance(node, Defining) and ENTRY in names.reach(read_by(node))
