"""Running a student's own pytest file on a version of the function that it tests."""

from gamelabs.remote.caller import Caller
from gamelabs.remote.requests import Calls
from gamelabs.remote.run_errors import WORDS
from gamelabs.suite.student_tests.switch import Outcome, VersionSwitch
from gamelabs.text import shorten


def run_tests(caller: Caller, switch: VersionSwitch, name: str) -> list[Outcome]:
    """Return the outcome of each test in the file. Any of them may test the function `name`."""
    outcomes = []

    def report(test: object, line: object, outcome: object, error: object) -> None:
        """Take one result. It comes from the student's process, so its types may be any."""
        source, number = shorten(str(test), 150), line if type(line) is int else 0
        place, passed, message = f"{source} (line {number})", None, ""
        if doubt := switch.take_doubt():
            message = f"{place} {doubt}"
        elif outcome == "skipped":
            message = f"{place} is skipped, or is expected to fail."
        elif stop := next((words for kind, words in WORDS.items() if kind == outcome), ""):
            passed, message = False, f"{place} {stop}."
        elif not (passed := outcome == "passed"):
            why = shorten(str(error), 200).rstrip(".") or "It expects what the lab does not ask"
            message = f"{place} fails on a right program. {why}."
        outcomes.append(Outcome(source, number, passed, message, switch.has_differed))

    switch.put_in_place(caller)
    command = f"pytest {caller.spec.name}.py"
    caller.one(Calls("pytest", command, [(report,)])).finishes()
    return outcomes
