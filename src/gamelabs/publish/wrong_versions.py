"""The proof that a lab's wrong versions are wrong: the solution's own examples catch each."""

from collections.abc import Iterator, Mapping
from functools import partial

from gamelabs.lab_spec import LabSpec
from gamelabs.pytest_adapter.collect import collect
from gamelabs.sandbox.connection import Launcher
from gamelabs.student_examples import judge_lab
from gamelabs.suite.student_tests.versions import versions_of


def count_wrong_versions(spec: LabSpec) -> int:
    with collect(spec.suite, spec.seed, only=[]).modules.importable():
        return sum(len(each.wrong_versions) for each in versions_of(spec).values())


def version_problems(
    spec: LabSpec, solution: str, modules: Mapping[str, str], launcher: Launcher
) -> Iterator[str]:
    """Yield whatever is wrong with a lab's versions, given its solution and further `modules`."""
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
                problem = (
                    f"No {noun} in {solved} fails on {which}, so it may not be wrong at all. "
                    "Add one that catches it."
                )
                for example in verdict.unjudged[:1]:
                    problem += (
                        f"\n{example.message}\nIf that call should raise, say so with `raises`."
                    )
                yield problem

    for verdict in judge(spec.stub.text, stub).exercises:
        yield from (f"In {stub}: {example.message}" for example in verdict.invalid)
        if verdict.wrong_versions and not verdict.missed:
            yield (
                f"The {noun}s in {stub} already catch every wrong version of {verdict.name}, so "
                f"students have none to add. Declare another, or move one {noun} to the solution."
            )
