"""Rules on how an exercise is written: without loops, by recursion, or without some function."""

import ast
from collections.abc import Iterator, Sequence

from gamelabs.program.program import given_code
from gamelabs.program.reach import Reach, Unit
from gamelabs.program.source import is_unwritten
from gamelabs.remote.call import Failure
from gamelabs.remote.caller import current_caller
from gamelabs.results import Mistake

FOR, WHILE, COMPREHENSION = (ast.For, ast.AsyncFor), (ast.While,), (ast.comprehension,)
SYNTAX: dict[str, tuple[type, ...]] = {
    "loops": (*FOR, *WHILE, *COMPREHENSION),
    "for": (*FOR, *COMPREHENSION),
    "while": WHILE,
    "comprehensions": COMPREHENSION,
    "if": (ast.If, ast.IfExp),
    "lambda": (ast.Lambda,),
    "try": (ast.Try,),
    "global": (ast.Global,),
}
NOT_ALLOWED = Mistake("uses what the exercise forbids", "How can you do that step without it?")
NOT_RECURSIVE = Mistake(
    "is not recursive", "Which smaller case of the same problem would help to solve this one?"
)


def expect_code(name: str = "", *, without: Sequence[str] = (), recursive: bool = False) -> None:
    """Require that a definition, with its helpers, is `recursive` and does `without` some things.

    Those are keys of `SYNTAX`, or names such as "sorted", "sort", "math.sqrt" or "math".
    With no name, the rule is for the whole file.
    """
    caller = current_caller()
    spec, sources = caller.spec, caller.process.program.sources
    caller.note_value()
    exercise, subject = name.partition(".")[0], name or "Your program"
    apart = {*spec.definitions, *given_code(spec.stub, spec.definitions)} - {exercise}
    imports = {n for n, node in given_code(spec.stub, ()).items() if not hasattr(node, "body")}
    reach = Reach(
        {p: each for p, each in sources.items() if p not in spec.given_modules}, apart - imports
    )
    own = reach.find(name)
    if all(isinstance(u.node, ast.FunctionDef | ast.Module) and is_unwritten(u.node) for u in own):
        raise Failure(f"{subject} is not written yet.")
    units = reach.closure(own)
    for word in [without] if isinstance(without, str) else without:
        for unit in units:
            for line, what in sorted(_uses_of(word, unit, reach))[:1]:
                place = f"Line {line} of {unit.path}" if unit.path else f"Line {line}"
                helper = "" if unit in own or not unit.name else f", in your helper {unit.name},"
                rule = f"{subject} must be written without {_in_words(word)}."
                message = f"{rule} {place}{helper} has {what}."
                raise Failure(message, NOT_ALLOWED, line=0 if unit.path else line)
    if recursive and not any(map(reach.is_recursive, units)):
        line = 0 if own[-1].path else getattr(own[-1].node, "lineno", 0)
        raise Failure(
            f"{subject} must be recursive, but neither it nor a helper calls itself.",
            NOT_RECURSIVE,
            line=line,
        )


def _in_words(word: str) -> str:
    return word if word in ("loops", "comprehensions") else f"`{word}`"


def _uses_of(word: str, unit: Unit, reach: Reach) -> Iterator[tuple[int, str]]:
    """Yield each line of a unit that has what a word forbids, and that thing in words."""
    if word in SYNTAX:
        for node, _ in unit.parts():
            if isinstance(node, ast.comprehension) and isinstance(node, SYNTAX[word]):
                yield node.target.lineno, "a comprehension, which is a `for` loop"
            elif isinstance(node, ast.stmt | ast.expr) and isinstance(node, SYNTAX[word]):
                keyword = type(node).__name__.lower().removeprefix("async").removesuffix("exp")
                yield node.lineno, f"`{keyword}`"
        return
    for node, meaning in reach.uses(unit):
        if isinstance(meaning, str) and f".{word}." in f".{meaning}.":
            yield node.lineno, f"`{ast.unparse(node)}`"
