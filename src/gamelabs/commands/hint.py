"""`gamelabs hint`."""

import difflib
from pathlib import Path

from gamelabs import course
from gamelabs.commands.check import Options, grade_labs
from gamelabs.diagnose.wording import explanation
from gamelabs.errors import UsageError
from gamelabs.records import next_error, next_step


def hint(name: str | None, path: Path | None) -> int:
    suites = course.suites()
    matches = [(s.name, e) for s in suites for e in s.exercises if e.name == name]
    personal = ""
    if not matches:
        if name and name not in course.lab_names():
            known = [exercise.name for suite in suites for exercise in suite.exercises]
            close = difflib.get_close_matches(name, known, 1)
            advice = f"Did you mean {close[0]}?" if close else f"They are: {', '.join(known)}."
            raise UsageError(f"There is no exercise called {name!r}. {advice}")
        labs = grade_labs([name] if name else [], path, Options())
        if refused := next_error(labs):
            print(f"{refused.file}: {explanation(refused.errors[0])}")
            return 0
        if (step := next_step(labs)) is None:
            print("Everything passes, so there is nothing to hint at.")
            return 0
        lab, result = step
        (suite,) = course.suites([lab.name])
        matches = [(lab.name, e) for e in suite.exercises if e.name == result.name]
        personal = result.hint if result.diagnosis else ""
    for lab_name, exercise in matches:
        if not exercise.hints:
            print(f"{exercise.name} has no hints. `gamelabs check {lab_name}` shows what to fix.")
            continue
        print(f"Hints for {exercise.name}, in {lab_name}. Try again after each one.")
        for number, text in enumerate(exercise.hints, 1):
            print(f"  {number}. {text}")
    if personal:
        print(f"About your code as it stands:\n  {personal}")
    return 0
