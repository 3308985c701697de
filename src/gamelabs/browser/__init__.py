"""The Python side of the workbench. It runs in Pyodide, where `worker.js` calls `answer`."""

import gc
import json
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from types import ModuleType
from typing import Any

from gamelabs.browser import examples, files, grading, programs, prompt
from gamelabs.browser.terminal import SendToPage
from gamelabs.course.course import installed_course
from gamelabs.interactive import among_data_files

# Each takes the lab's `LabSpec`, a `SendToPage`, and the rest of the page's request by name.
JOBS: dict[str, Callable[..., Any]] = {
    "check": grading.check,
    "stepCheck": grading.step_check,
    "chart": grading.chart,
    "run": programs.run,
    "play": programs.play,
    "enter": prompt.enter,
    "stepEntry": prompt.step_entry,
    "examples": examples.run_all,
    "decode": files.read_upload,
    "syntax": files.syntax_errors,
}


def answer(name: str, request: str, report: SendToPage) -> str:
    """Do a job for the page. `report` tells the page how it is going."""
    gc.collect()  # What earlier jobs left behind must not count against this one.
    try:
        with library_repaired():
            details = json.loads(request)
            spec = installed_course().lab(details.pop("lab"))
            with among_data_files(spec):
                return json.dumps({"result": JOBS[name](spec, report, **details)}, default=asdict)
    except Exception:
        return json.dumps({"failed": traceback.format_exc()})


@contextmanager
def library_repaired() -> Iterator[None]:
    """Put back the functions of every module, so that `random.choice = 3` spoils only one job."""
    modules = [vars(module) for module in sys.modules.values() if isinstance(module, ModuleType)]
    saved = [{name: each for name, each in names.items() if callable(each)} for names in modules]
    try:
        yield
    finally:
        for names, functions in zip(modules, saved, strict=True):
            names.update(functions)
