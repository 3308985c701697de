"""What Python can do on a computer, and not in a browser. None of it is the student's mistake."""

import functools
import importlib.util
import re
import sys

from gamelabs.remote.run_errors import headline
from gamelabs.results import Feedback
from gamelabs.wire.messages import RunError

DEPTH = "a deeper recursion than this browser has room for"
# A pattern for "Type: text", and what the code needs.
NEEDS = {
    r"RecursionError: Stack overflow": DEPTH,
    r"RuntimeError: can't start new thread": "threads, which Python in a browser does not have",
    r"ModuleNotFoundError: .*'_multiprocessing'": "processes, which a browser cannot start",
    r"ModuleNotFoundError: .*'tkinter'": "tkinter, which Python in a browser does not have",
}
NOT_A_MISTAKE = "That is a limit of the browser, and not a mistake"
ELSEWHERE = "Download your file, and try it on your own computer, as the student guide shows."
SLOWER = (
    "Python is slower in a browser. If your code does end when you call it at the prompt, "
    "it may pass when it is graded."
)


def need_behind(problem: RunError | None) -> str:
    """Return what the code needs, if it has failed only because a browser lacks that."""
    said = headline(problem) if problem and problem.kind == "error" else ""
    return next((need for pattern, need in NEEDS.items() if re.match(pattern, said)), "")


def limit_feedback(subject: str, need: str) -> Feedback:
    proviso = ", as long as the recursion has an end" if need == DEPTH else ""
    return Feedback(message=f"{subject} needs {need}. {NOT_A_MISTAKE}{proviso}. {ELSEWHERE}")


def let_caches_recurse() -> None:
    """Have `functools.cache` and `lru_cache` use the standard library's version in Python.

    Each call through the one in C takes some of the browser's own stack, which has room for only
    a few hundred. A call from Python to Python takes none.
    """
    spec = functools.__spec__
    assert spec and spec.loader
    in_python, in_c = importlib.util.module_from_spec(spec), sys.modules["_functools"]
    sys.modules["_functools"] = None  # type: ignore[assignment]
    try:
        spec.loader.exec_module(in_python)
    finally:
        sys.modules["_functools"] = in_c
    vars(functools)["_lru_cache_wrapper"] = in_python._lru_cache_wrapper
