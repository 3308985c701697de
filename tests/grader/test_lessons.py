"""What students read must hold in the browser as it does in a terminal."""

import ast
import doctest
import re
import runpy

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work

course = installed_course()

LABS = course.lab_names()
PAGES = [folders.ROOT / "docs" / "labs" / f"{lab}.md" for lab in LABS]
# Feedback is worded in these layers. Only the commands above them know of a terminal.
WORDING = [
    path
    for layer in (
        "program",
        "explain",
        "render",
        "grading",
        "remote",
        "runtime",
        "sandbox",
        "suite",
    )
    for path in sorted((folders.PACKAGE / layer).rglob("*.py"))
    if path.name not in ("canary.py", "pytest_file.py")  # They speak to instructors and to pytest.
]
COMMAND = re.compile(
    r"\bgamelabs (?:check|examples|hint|trace|play|grade|verify)\b|\bpip3? install\b|`pytest[ `]"
    r"|\b(?:python3?|py|pytest) (?:-\w|\S+\.py\b|labs\b)|(?<=[ `])--[a-z]+\b(?!--)|```console"
)


def prose(path):
    """All of a page, a stub or a suite. Of the grader, every string but its modules' docstrings."""
    text = read_work(path)
    if path not in WORDING:
        return text
    nodes = [node for top in ast.parse(text).body[1:] for node in ast.walk(top)]
    return "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))


@pytest.mark.parametrize(
    "text",
    [
        "then run `gamelabs check cards`.",
        "To see your chart, run `python labs/rpssl.py chart`.",
        "Try python -m doctest on it.",
        "Name it with --path.",
    ],
)
def test_a_command_would_be_found(text):
    assert COMMAND.search(text)


def test_no_text_for_students_names_a_terminal_command():
    paths = [*PAGES, *map(course.stub_path, LABS), *folders.suite_files(course.root), *WORDING]
    assert [(path.name, found) for path in paths for found in COMMAND.findall(prose(path))] == []


@pytest.mark.parametrize("page", PAGES, ids=LABS)
def test_each_example_works_alone_and_rebinds_no_name_of_the_lab(page):
    lab = runpy.run_path(str(course.stub_path(page.stem)))
    del lab["__builtins__"]
    blocks = re.findall(r"(?s)```pycon\n(.*?)```", read_work(page))
    assert blocks
    for block in blocks:
        example = doctest.DocTestParser().get_doctest(block, dict(lab), page.name, None, 0)
        assert doctest.DocTestRunner(verbose=False).run(example, clear_globs=False).failed == 0
        assert [name for name in lab if example.globs[name] is not lab[name]] == []
