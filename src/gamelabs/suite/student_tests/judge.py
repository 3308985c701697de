"""Judging a student's examples or pytest file, for feedback or for points."""

from collections.abc import Sequence

from gamelabs.errors import GraderFault
from gamelabs.remote.call import Failure
from gamelabs.remote.caller import Caller, current_caller
from gamelabs.results import INVALID_TEST, MISSED_VERSION, Mistake
from gamelabs.suite.student_tests.doctests import run_examples
from gamelabs.suite.student_tests.pytest_file import run_tests
from gamelabs.suite.student_tests.switch import Outcome, VersionSwitch
from gamelabs.suite.student_tests.verdict import JudgedExample, JudgedVersion, Verdict
from gamelabs.suite.student_tests.versions import WrongVersion, versions_of
from gamelabs.text import printable, reveal


def judge(
    caller: Caller, switch: VersionSwitch, name: str, wrong: Sequence[WrongVersion]
) -> Verdict:
    """Try the student's examples of `name` on the right versions, and then on each `wrong` one."""
    run = run_tests if caller.spec.is_test_file else run_examples
    try:
        switch.choose(None)
        on_right, judged = [*run(caller, switch, name)], []
        for version in wrong:
            switch.choose(version)
            caught = _is_caught(on_right, [*run(caller, switch, name)])
            judged.append(JudgedVersion(version.name, caught, version.hint))
    finally:
        caller.process.choose(caller.process.variant, anew=True)  # With the student's own code.
    examples = [
        JudgedExample(printable(each.source), each.line, each.passed, reveal(each.message))
        for each in on_right
    ]
    return Verdict(name, examples, judged)


def _is_caught(on_right: list[Outcome], on_wrong: list[Outcome]) -> bool:
    """Whether a valid example has failed, and the wrong version has given it cause to."""
    valid = {(each.source, each.line) for each in on_right if each.passed}
    return any(
        (each.source, each.line) in valid and each.passed is False and each.met_a_difference
        for each in on_wrong
    )


def expect_good_tests(name: str, *wrong_versions: str) -> None:
    """Require that the student's own examples or tests of a function are valid and thorough.

    With the names of `wrong_versions`, require only that valid ones catch those.
    """
    caller = current_caller()
    spec, noun = caller.spec, caller.spec.test_noun
    versions, file = versions_of(spec), spec.suite.versions_path.name
    if name not in versions:
        raise GraderFault(f'it needs `Versions("{name}", ...)` in {file}')
    known = {each.name: each for each in versions[name].wrong_versions}
    if unknown := [each for each in wrong_versions if each not in known]:
        raise GraderFault(f"it names the wrong version {unknown[0]!r}, which {file} lacks")
    wanted = [known[each] for each in wrong_versions] or versions[name].wrong_versions
    verdict = judge(caller, VersionSwitch(spec, versions.values()), name, wanted)
    if wrong_versions and not verdict.missed:
        return
    if verdict.invalid:
        hint = f"Fix or delete that {noun}. Each of your {noun}s must pass on a right program."
        first = verdict.invalid[0]
        raise Failure(first.message, Mistake(INVALID_TEST, hint), line=first.line)
    if verdict.missed:
        message = f"Your {noun}s still pass on a wrong version of {name}."
        if not wrong_versions:
            message += f" {verdict.thoroughness(noun)}"
        message += "".join(f"\n{each.message}" for each in verdict.unjudged[:1])
        definition = caller.process.program.source.definition(name)
        line = definition.lineno if definition else 1
        raise Failure(message, Mistake(MISSED_VERSION, verdict.missed[0].hint), line=line)
