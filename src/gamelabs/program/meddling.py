"""Finding code that could reach pytest or the grader, where tests run beside student code.

It shows a person where to look. Code that sets out to hide from it can.
"""

import ast
import re
from collections.abc import Collection, Iterator

from gamelabs.program.names import root
from gamelabs.program.source import Source

MODULES = {
    "pytest",
    "_pytest",
    "pluggy",
    "gamelabs",
    "conftest",
    "builtins",
    "ctypes",
    "gc",
    "importlib",
}
NAMES = {"__import__", "__builtins__", "exec"}
ATTRIBUTES = {
    *("_getframe", "_current_frames", "currentframe", "f_back", "f_globals", "tb_frame"),
    *("settrace", "setprofile", "meta_path", "__subclasses__"),
}
DOTTED = {"sys.modules", "inspect.stack", "os.write", "os.dup", "os.dup2", "os.fdopen"}
RUNNERS = {"unittest", "doctest", "TestCase"}  # Students may use these, and need not change them.
WORD = re.compile(r"\w+")
TEST_FILES = re.compile(r"\btests[/\\]|\btest_\w+\.py|^_?pytest\b|^gamelabs\.\w")


def first_meddling(
    source: Source, given: Source, suite: str, allowed: Collection[str]
) -> tuple[int, str] | None:
    """Return the first line that could reach the tests, with what it uses, unless it is `given`.

    `suite` is the module that has the tests, and the `allowed` modules are the lab's to import.
    """
    modules = {*MODULES, suite}.difference(allowed)
    own = {line.strip() for line in source.lines} - {line.strip() for line in given.lines}
    words = {*modules, *NAMES, *ATTRIBUTES, *RUNNERS, *(name.split(".")[1] for name in DOTTED)}
    if not any("test" in line or not words.isdisjoint(WORD.findall(line)) for line in own):
        return None  # Most files end here, and need not be parsed.
    return min(
        (each for each in _uses(source, modules) if source.line(each[0]) in own), default=None
    )


def _uses(source: Source, modules: Collection[str]) -> Iterator[tuple[int, str]]:
    docstrings = {node.value for node in ast.walk(source.tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((node.lineno, name) for name in _imported(node) if _is_risky(name, modules))
        elif isinstance(node, ast.Name) and node.id in NAMES:
            yield node.lineno, node.id
        elif isinstance(node, ast.Attribute):
            dotted, is_set = f"{root(node)}.{node.attr}", isinstance(node.ctx, ast.Store)
            if node.attr in ATTRIBUTES or dotted in DOTTED or (is_set and root(node) in RUNNERS):
                yield node.lineno, dotted.lstrip(".")
        elif isinstance(node, ast.Constant) and node not in docstrings and _names_tests(node.value):
            yield node.lineno, "the name of a test file or of the grader"


def _names_tests(value: object) -> bool:
    return type(value) is str and bool(TEST_FILES.search(value))


def _imported(node: ast.Import | ast.ImportFrom) -> list[str]:
    prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    return [prefix + alias.name for alias in node.names]


def _is_risky(name: str, modules: Collection[str]) -> bool:
    parts = name.split(".")
    return parts[0] in modules or name in DOTTED or parts[-1] in ATTRIBUTES
