"""Judging the examples or tests that a student has written for one lab, outside any check."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from gamelabs.explain.lab import describe_load_error
from gamelabs.explain.syntax import describe_syntax_errors
from gamelabs.grading.runner import Runner, open_runner
from gamelabs.lab_spec import LabSpec
from gamelabs.program.docstrings import docstrings_in
from gamelabs.pytest_adapter.collect import collect
from gamelabs.remote import active
from gamelabs.remote.call import Failure
from gamelabs.results import Feedback
from gamelabs.sandbox.student_process import Unloadable
from gamelabs.suite.student_tests.judge import judge
from gamelabs.suite.student_tests.switch import VersionSwitch
from gamelabs.suite.student_tests.verdict import JudgedExample, Verdict
from gamelabs.suite.student_tests.versions import versions_of
from gamelabs.text import printable


@dataclass(frozen=True)
class ExamplesReport:
    exercises: list[Verdict]
    errors: list[Feedback]  # Those of the file itself, such as syntax errors.

    @property
    def is_good(self) -> bool:
        return not self.errors and all(each.is_good for each in self.exercises)


def judge_lab(
    spec: LabSpec, source: str, filename: str, *, on_own_code: bool = False, **options: Any
) -> ExamplesReport:
    """Judge a file's examples. The `options` are those of `open_runner`.

    With `on_own_code`, the file's own functions count as the right versions.
    """
    spec = replace(spec, setup=replace(spec.setup, has_pytest=False))  # No check is run.
    with open_runner(spec, source, filename, **options) as runner:
        try:
            program = runner.retrying(runner.load_as_written).program
            verdicts = runner.retrying(lambda: [*_verdicts(runner, on_own_code)])
        except Unloadable as error:
            return ExamplesReport([], [describe_load_error(error)])
        except Failure as failure:  # A test file has taken its process down.
            return ExamplesReport([], [Feedback(message=printable(failure.message))])
    return ExamplesReport(verdicts, describe_syntax_errors(program.syntax_errors))


def _verdicts(runner: Runner, on_own_code: bool) -> Iterator[Verdict]:
    spec, caller = runner.spec, runner.test_caller("examples")
    with collect(spec.suite, spec.seed, only=[]).modules.importable(), active.running(caller):
        versions = versions_of(spec)
        switch = VersionSwitch(spec, versions.values(), on_own_code=on_own_code)
        docstrings = docstrings_in(runner.process.program.documented, spec.definitions)
        for name in dict.fromkeys([*(() if spec.is_test_file else spec.definitions), *versions]):
            if name in versions:
                yield judge(
                    caller, switch, name, [] if on_own_code else versions[name].wrong_versions
                )
            else:
                examples = [each for docstring in docstrings.get(name, []) for each in docstring]
                yield Verdict(
                    name, [JudgedExample(printable(e.source), e.line, None) for e in examples]
                )
