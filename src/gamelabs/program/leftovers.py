"""Finding the top-level statements that may be left over from trying things out.

These are guesses, so they are used only for a second attempt at an exercise that has failed.
"""

import ast
import builtins
import math
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from gamelabs.program.names import REMOVING, Names, Scope, Statement, changed_by, run_at_once
from gamelabs.program.source import is_placeholder, names_in

SELF_NAMED = ("random", "time", "copy", "datetime", "pprint")  # Each has a member of its name.


@dataclass
class Leftovers:
    lines: frozenset[int] = frozenset()
    taken: dict[str, int] = field(default_factory=dict)  # Names that they reuse, with the line.


def leftovers(names: Names, exercises: Collection[str], given: Collection[str]) -> list[Leftovers]:
    """Return sets of statements to try leaving out, the likeliest first.

    `given` are the names that the stub defines.
    """
    search = LeftoverFinder(names, exercises, given)
    for statement in names.statements:
        search.consider(statement)
    likely = Leftovers(frozenset(search.likely), search.taken)
    all_of_them = Leftovers(likely.lines | search.possible, search.taken)
    return [likely] * bool(search.likely) + [all_of_them] * bool(search.possible)


class LeftoverFinder:
    def __init__(self, names: Names, exercises: Collection[str], given: Collection[str]) -> None:
        self.names, self.exercises, self.given = names, exercises, given
        definitions = [each for each in names.statements if each.is_definition]
        self.code_lines = [each.line for each in definitions if isinstance(each.node, Scope)]
        self.code = {each.node.name for each in definitions if isinstance(each.node, Scope)}
        self.functions = {name for each in definitions for name in each.binds} & {*exercises}
        self.first: dict[str, Statement] = {}  # The statement so far that first built each name.
        self.likely: set[int] = set()
        self.possible: set[int] = set()
        self.taken: dict[str, int] = {}

    def consider(self, statement: Statement) -> None:
        if statement.is_guard or is_placeholder(statement.node):
            return
        if not statement.is_definition and not self._is_first_value(statement):
            self._classify(statement)
        elif name := self._hidden_by_import(statement):
            self.taken[name] = statement.line
            self.likely.add(statement.line)
        for name in statement.binds:
            self.first.setdefault(name, statement)

    def _is_first_value(self, statement: Statement) -> bool:
        """Whether a statement only gives a new name a value. Most do, and need no closer look."""
        if any(name in self.first or name in vars(builtins) for name in statement.binds):
            return False
        if statement.binds and all(name in self.given for name in statement.binds):
            return True
        calls = (node for node in run_at_once(statement.node) if isinstance(node, ast.Call))
        is_idle = not any(calls) or self.first.keys().isdisjoint(statement.reads)
        return is_idle and statement.builds == statement.binds

    @cached_property
    def needed(self) -> set[str]:
        """The exercises, what functions read, and what goes into the values of those names."""
        needed, waiting = set[str](), [*self.exercises, *self.code]
        while waiting:
            if (name := waiting.pop()) not in needed:
                needed.add(name)
                builders = self.names.builders.get(name, [])
                is_code = any(each.is_definition for each in builders)
                for each in builders:
                    waiting += each.reads if each.is_definition or not is_code else ()
        return needed

    def _classify(self, statement: Statement) -> None:
        names, line = self.names, statement.line
        taken = [name for name in statement.binds & self.needed if self._takes(statement, name)]
        self.taken |= dict.fromkeys(sorted(taken), line)
        called = self._called_by(statement)
        is_trial = not self.functions.isdisjoint(called)
        built = names.built_by(statement, self.exercises) & (self.needed | self._libraries())
        # A helper's result is kept or shown, where one that sets things up is merely called.
        tries_helper = not (self.code.isdisjoint(called) or _is_bare_call(statement.node))
        drawn = changed_by(run_at_once(statement.node), REMOVING)  # Perhaps under another name.
        is_idle = not built and (is_trial or tries_helper or drawn)
        if taken or is_idle or (built and built <= self._libraries()):
            self.likely.add(line)
        elif self._spoils(statement, built, is_trial):
            self.possible.add(line)
        for name in built:
            self.first.setdefault(name, statement)

    def _spoils(self, statement: Statement, built: set[str], is_trial: bool) -> bool:
        """Whether a statement changes what is already built, while trying something out."""
        node, nodes = statement.node, [*run_at_once(statement.node)]
        if not built and _is_bare_call(node):  # A helper may change what it is given.
            built = statement.reads & self.needed - self.code - self._libraries()
        if not (built := built & self.first.keys()):
            return False
        if is_trial or (isinstance(node, ast.Expr) and not _is_bare_call(node)):
            return True
        since = max(self.first[name].line for name in built)
        is_apart = any(since < line < statement.line for line in self.code_lines)
        if built <= changed_by(nodes, REMOVING) - changed_by(nodes, set()):
            return is_apart or not _is_bare_call(node)
        # Any other change is part of the answer, unless it sets the scene for a trial.
        end = next((line for line in self.code_lines if line > statement.line), math.inf)
        scene = [s for s in self.names.statements if statement.line <= s.line < end]
        signs = {"print", *self.functions}
        return is_apart and any(not s.is_guard and signs & self._called_by(s) for s in scene)

    def _called_by(self, statement: Statement) -> set[str]:
        """Return the names in a statement's calls, and in the functions that those reach."""
        calls = (node for node in run_at_once(statement.node) if isinstance(node, ast.Call))
        return self.names.reach(names_in(calls), only_calls=True)

    def _hidden_by_import(self, statement: Statement) -> str:
        """Return the student's function or the module that an import hides, or "" if none.

        For example, `from random import *` hides the module `random`.
        """
        if not isinstance(node := statement.node, ast.ImportFrom):
            return ""
        hidden = statement.binds & self.code
        if node.module in SELF_NAMED and {"*", node.module} & statement.binds:
            hidden.add(node.module)
        return min(hidden & self.first.keys(), default="")

    def _libraries(self) -> set[str]:
        imports = ast.Import | ast.ImportFrom
        return {name for name, first in self.first.items() if isinstance(first.node, imports)}

    def _takes(self, statement: Statement, name: str) -> bool:
        """Whether a statement reuses the name of a function, a module or a given object."""
        if name in self._libraries() or (name in self.given and name in self.first):
            return True
        value = getattr(statement.node, "value", None)
        if isinstance(value, ast.Lambda | ast.Attribute) or getattr(value, "id", "") in self.code:
            return False  # This is meant to be another function.
        earlier = self.first.get(name)
        was_function = earlier.is_definition if earlier else name in vars(builtins)
        return was_function and (name in self.exercises or self._is_called(name))

    def _is_called(self, name: str) -> bool:
        return any(
            isinstance(node, ast.Call) and getattr(node.func, "id", "") == name
            for statement in self.names.statements
            if statement.is_definition and name in statement.reads
            for node in ast.walk(statement.node)
        )


def _is_bare_call(node: ast.stmt) -> bool:
    """Whether a statement is just a call, other than of `print`. It may set something up."""
    match node:
        case ast.Expr(value=ast.Call(func=function)):
            return getattr(function, "id", "") != "print"
    return False
