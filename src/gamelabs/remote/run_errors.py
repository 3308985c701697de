"""What went wrong in student code, in a beginner's words."""

import re

from gamelabs import limits
from gamelabs.wire.messages import ErrorKind, RunError

MEGABYTES = limits.MEMORY_BYTES // 10**6
LANGUAGE_ERRORS = ("NameError", "AttributeError", "TypeError", "ImportError", "NotImplementedError")
OUTER_FUNCTIONS = re.compile(r"\b\w+\.<locals>\.")  # Python puts these before an inner one's name.

WORDS: dict[ErrorKind, str] = {
    "time": "ran past the time limit, probably in an endless loop",
    "output": "kept printing without end, and was stopped",
    "memory": f"kept taking memory (the limit is {MEGABYTES} MB), and was stopped",
    "slow": "is too slow: this check's calls ran past their time limit",
    "idle": "waited for something that never came, and was stopped",
    "os._exit": "ended the whole program with os._exit()",
    "crash": "crashed Python itself",
    "huge": f"built a value of over {limits.VALUE_UNITS:,} items",
    "endless": "led on and on, past the limit, and probably never ends",
    "input": "asked for input() that this exercise does not call for",
    "stopped": "was stopped by the check",
}


def what_happened(problem: RunError) -> str:
    """Return what the code did, as the rest of a sentence."""
    if problem.kind != "error":
        return WORDS[problem.kind]
    if problem.refusal:
        return f"raised {_class_name(problem)}, because it {problem.refusal}"
    if problem.is_a("SystemExit"):
        return "ended the whole program with sys.exit(), exit() or quit()"
    if problem.is_a("RecursionError"):
        if problem.depth < limits.FRAMES:  # It may well have had an end.
            return f"went over {problem.depth:,} calls deep, which is as far as Python goes"
        return f"went over {problem.depth:,} calls deep, in a recursion without end"
    place = " (on line {1} of {0})".format(*problem.elsewhere) if problem.elsewhere else ""
    return f"raised {headline(problem)}{place}"


def headline(problem: RunError) -> str:
    """Return an exception as the last line of a traceback shows it."""
    name = _class_name(problem)
    return f"{name}: {OUTER_FUNCTIONS.sub('', problem.text)}" if problem.text else name


def _class_name(problem: RunError) -> str:
    return next(iter(problem.types), "Exception")


def is_language_error(problem: RunError | None) -> bool:
    """Whether this exception shows a mistake in using Python, whatever the lab."""
    return problem is not None and any(map(problem.is_a, LANGUAGE_ERRORS))
