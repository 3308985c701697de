"""`gamelabs verify`: the proof that a checkout's suites grade as they should."""

import multiprocessing
import os
import textwrap
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from gamelabs import course
from gamelabs.author.drift import drift
from gamelabs.author.programs import Program, read_programs
from gamelabs.course.assemble import mistakes
from gamelabs.course.work import read_work
from gamelabs.errors import UsageError
from gamelabs.judge.engine import grade_lab
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.launch import open_launcher
from gamelabs.source import Source
from gamelabs.suite import Suite
from gamelabs.text import printable

BATCH = 8  # Trials for each start of a launcher.

Trial = Program | int  # A program, or a seed for the solution.


def verify(names: Sequence[str], seeds: int) -> int:
    root = _checkout()
    problems = [] if names else _orphans(root)
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 8), spawn) as pool:
        for suite in course.suites(names, root):
            programs = read_programs(root, suite.name)
            found = _file_problems(root, suite) + _unproven(suite, programs)
            trials: list[Trial] = [*range(seeds), *programs]
            batches = [trials[start : start + BATCH] for start in range(0, len(trials), BATCH)]
            for batch in pool.map(partial(_try, root, suite.name), batches):
                found += batch
            wrong = sum("loses" in program.labels for program in programs)
            print(
                f"{suite.name}: {'FAILED' if found else 'ok'} ({suite.max_score:g} points; "
                f"the stub, the solution on {seeds} seed{'s' * (seeds > 1)}, "
                f"{len(programs) - wrong} right and {wrong} wrong programs)",
                flush=True,
            )
            problems += found
    for problem in problems:
        print(printable(textwrap.indent(problem, "    ").replace("    ", "  - ", 1)))
    return 1 if problems else 0


def _checkout() -> Path:
    for root in (Path.cwd(), *Path.cwd().parents, course.ROOT):
        if (root / "solutions").is_dir() and (root / "tests" / "suites").is_dir():
            return root
    raise UsageError("Run this in a checkout: the folder with labs/, solutions/ and tests/suites/.")


def _orphans(root: Path) -> list[str]:
    known = [*course.lab_names(root), "__init__"]
    paths = [*root.glob("labs/*.py"), *root.glob("solutions/*.py"), *root.glob("tests/programs/*/")]
    strays = [path for path in paths if path.stem not in known and path.suffix in ("", ".py")]
    return [f"{path.relative_to(root)} has no suite" for path in strays]


def stub_problems(root: Path, suite: Suite, launcher: Launcher) -> list[str]:
    """Whatever makes a stub unfit to hand out."""
    name, solution = f"labs/{suite.name}.py", root / "solutions" / f"{suite.name}.py"
    stub = read_work(root / name)
    result = grade_lab(suite, stub, name, launcher=launcher)
    if result.error:
        return [f"{name}: {result.error}"]
    found = [
        f"{name}: {exercise.name} is no untouched stub worth 0 (it scores {exercise.score:g})"
        for exercise in result.exercises
        if exercise.status != "not_started"
    ]
    found += [f"{name}, {note}" for note in result.notes]
    if solution.exists() and (difference := drift(suite, stub, read_work(solution))):
        found.append(f"the stub and the solution have drifted apart:\n{difference}")
    return found


def _file_problems(root: Path, suite: Suite) -> list[str]:
    with open_launcher() as launcher:
        found = stub_problems(root, suite, launcher)
        found += _memory_problems(root, suite, launcher)
    defined = Source(read_work(course.stub_path(suite.name, root))).definitions
    found += [f"labs/{suite.name}.py lacks the given {n}" for n in suite.given if n not in defined]
    return found + [f"{e.name} has no hints" for e in suite.exercises if e.declared and not e.hints]


def _memory_problems(root: Path, suite: Suite, launcher: Launcher) -> list[str]:
    """Tests run again for every student, so they must keep nothing from one to the next."""
    texts = [read_work(root / folder / f"{suite.name}.py") for folder in ("solutions", "labs")]
    scores = [grade_lab(suite, text, "lab.py", launcher=launcher).score for text in texts * 2]
    if scores[:2] == scores[2:]:
        return []
    return [f"the suite of {suite.name} scores a file differently once it has been run before"]


def _unproven(suite: Suite, programs: list[Program]) -> list[str]:
    shown = {program.labels.get("diagnosis") for program in programs}
    return [
        f"no program in tests/programs/{suite.name} shows the mistake {mistake.name!r}"
        for mistake in mistakes(suite)
        if mistake.name not in shown
    ]


def _try(root: Path, lab: str, trials: list[Trial]) -> list[str]:
    (suite,) = course.suites([lab], root)
    path = Path("solutions", f"{lab}.py")
    solution, found = read_work(root / path), []
    with open_launcher() as launcher:
        for trial in trials:
            program, seed = (
                (trial, 0) if isinstance(trial, Program) else (Program(path, "", {}), trial)
            )
            result = grade_lab(
                suite, program.submission(solution), path.name, seed=seed, launcher=launcher
            )
            name = program.path.relative_to(root) if program is trial else f"{path} on seed {seed}"
            found += [f"{name} {mismatch}" for mismatch in program.mismatches(result, suite)]
    return found
