"""The proof that a lab's wrong versions are wrong: the solution's own examples catch each."""

from collections.abc import Iterator, Mapping
from functools import partial

from gamelabs.lab_spec import LabSpec
from gamelabs.sandbox.connection import Launcher
from gamelabs.student_examples import judge_lab


def version_problems(
    spec: LabSpec, solution: str, modules: Mapping[str, str], launcher: Launcher
) -> Iterator[str]:
    """Yield whatever is wrong with a lab's versions, given its solution and further `modules`."""
    if not spec.suite.versions_path.is_file():
        return
    stub, solved = f"labs/{spec.name}.py", f"solutions/{spec.name}.py"
    file, noun = spec.suite.versions_path.name, spec.test_noun
    judge = partial(judge_lab, spec, launcher=launcher)

    for verdict in judge(solution, solved, modules=modules, on_own_code=True).exercises:
        for example in verdict.invalid:
            yield f"The {noun} on line {example.line} of {solved} fails on the solution itself."

    report = judge(solution, solved, modules=modules)
    yield from (f"{solved} cannot be judged: {error.message}" for error in report.errors)
    for verdict in report.exercises:
        for example in verdict.invalid:
            yield f"The right {verdict.name} in {file} disagrees with {solved}. {example.message}"
        for version in verdict.wrong_versions:
            which = f"the version {version.name!r} of {verdict.name}"
            if not version.hint:
                yield f"In {file}, {which} needs a docstring, which is the hint for students."
            if not version.caught:
                unjudged = [each.message for each in verdict.examples if each.valid is None]
                advice = f" {unjudged[0]} If it has a rule, give `covers`." if unjudged else ""
                yield (
                    f"Nothing shows that {which} is wrong. "
                    f"To {solved}, add one {noun} that fails on it.{advice}"
                )

    for verdict in judge(spec.stub.text, stub).exercises:
        yield from (f"In {stub}: {example.message}" for example in verdict.invalid)
        if verdict.wrong_versions and not verdict.missed:
            yield (
                f"The {noun}s in {stub} already catch every wrong version of {verdict.name}, so "
                f"students have none to add. Declare another, or move one {noun} to the solution."
            )
