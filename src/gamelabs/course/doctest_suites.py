"""Writing checks about `>>>` examples: a stub's, for a lab with no suite, and a student's own."""

import ast
import doctest
from collections.abc import Iterator, Mapping

from gamelabs.errors import UsageError
from gamelabs.program.source import Source, is_given
from gamelabs.program.syntax_errors import refusal

Documented = ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

HEAD = '''\
"""The examples in the lab's docstrings, as they were handed out. gamelabs wrote this file."""

import pytest

from gamelabs.suite import expect_examples
'''
TEST = '''

@pytest.mark.exercise({exercise!r})
def test_{test}():
    """The examples in the docstring of {name} hold."""
    expect_examples({text!r}, {module!r})
'''
OWN_HEAD = """

# gamelabs has added what follows, for `examples` in course.toml.

import pytest

from gamelabs.suite import expect_good_tests
"""
OWN_TEST = '''

@pytest.mark.exercise({exercise!r}, hints=[{hint!r}])
def test_own_{exercise}():
    """Your {noun} of {name} are valid, and catch every wrong version."""
    expect_good_tests({name!r})
'''


def checks_of_own_examples(lab: str, exercises: Mapping[str, str]) -> str:
    """Return tests to add to a lab's suite. `exercises` has the exercise for each function."""
    tests = []
    for name, exercise in exercises.items():
        noun, hint = "examples", f"Add `>>>` examples to the docstring of {name}."
        if lab.startswith("test_"):
            noun, hint = (
                "tests",
                f"Write functions whose names start with `test_`, and call {name}.",
            )
        hint += " Try each rule that it has, and the edges of each."
        tests.append(OWN_TEST.format(exercise=exercise, name=name, noun=noun, hint=hint))
    return OWN_HEAD + "".join(tests)


def suite_of_examples(lab: str, stubs: Mapping[str, str]) -> str:
    """Return a test file for a lab. `stubs` are its own and its further ones, by module name."""
    tests: dict[str, str] = {}
    for module, text in stubs.items():
        if error := refusal(text):
            raise UsageError(f"Line {error.line} of labs/{module}.py is not Python: {error.text}.")
        further = "" if module == lab else module
        for names, node in _documented(Source(text).tree, ()):
            if _has_examples(docstring := ast.get_docstring(node) or "", module, names):
                name = ".".join(filter(None, [further, *names])) or lab
                exercise = ".".join(filter(None, [further, *names[:1]])) or lab
                test = name.replace(".", "_")
                while test in tests:
                    test += "_"
                about = {"exercise": exercise, "name": name, "text": docstring, "module": further}
                tests[test] = TEST.format(test=test, **about)
    if not tests:
        raise UsageError(
            f"The lab {lab} has no checks. Write tests/suites/test_{lab}.py, or put `>>>` examples "
            f"into the docstrings of labs/{lab}.py."
        )
    return HEAD + "".join(tests.values())


def _documented(
    node: Documented, names: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Documented]]:
    """Yield all that doctest would look at, but for given code, each with its dotted name."""
    for inner in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(inner, Documented) and not is_given(inner):
            yield from _documented(inner, (*names, inner.name))
    yield names, node


def _has_examples(docstring: str, module: str, names: tuple[str, ...]) -> bool:
    where = f"In labs/{module}.py, an example of {'.'.join(names) or 'the file'}"
    try:
        examples = doctest.DocTestParser().get_examples(docstring, "its docstring")
        examples = [each for each in examples if not each.options.get(doctest.SKIP)]
        for example in examples:
            if not example.exc_msg:
                compile(example.source, "<example>", "single", dont_inherit=True)
    except (ValueError, SyntaxError) as error:
        raise UsageError(f"{where} cannot be read: {error}") from None
    return bool(examples)
