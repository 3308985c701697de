"""`gamelabs verify`: the proof that a course's suites grade as they should."""

import json
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from gamelabs.course import folders
from gamelabs.course.course import Course, course_at
from gamelabs.course.lab_files import read_work
from gamelabs.course.load import SETTINGS
from gamelabs.engine import grade_lab
from gamelabs.errors import GraderFault, UsageError
from gamelabs.grading.hidden import with_hidden
from gamelabs.grading.second_opinion import disagreement
from gamelabs.lab_spec import LabSpec
from gamelabs.pool import Pool, usual_size
from gamelabs.program.source import Source, imports_in
from gamelabs.publish.drift import drift, files_of
from gamelabs.publish.labelled import LabelledProgram, read_programs
from gamelabs.publish.unused_files import orphans, unlisted
from gamelabs.publish.wrong_versions import count_wrong_versions, version_problems
from gamelabs.pytest_adapter.assemble import declared_mistakes, on_seed
from gamelabs.results import HIDDEN, LabResult
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.launch import open_launcher
from gamelabs.sandbox.packages import distributions_of, packages_for
from gamelabs.text import counted, printable, some

SEEDS_TO_COLLECT = 20


@dataclass(frozen=True)
class Trial:
    """A labelled program to grade, or the solution itself on some seed."""

    lab: str
    solution: str
    program: LabelledProgram
    name: str  # For messages.
    seed: int = 0


def verify(course: Course, names: Sequence[str], seeds: int) -> int:
    course = course if course.is_chosen else course_at(_checkout().resolve())
    problems = [] if names else orphans(course)
    for notice in unlisted(course):
        print(printable(notice), file=sys.stderr)
    specs, faults = (course.labs(names), {}) if names else course.usable_labs()
    with Pool(partial(_open_worker, course), usual_size()) as pool:
        for spec in specs:
            problems += _verify_lab(course, spec, seeds, pool)
    for problem in problems:
        listed = textwrap.indent(problem, "    ").replace("    ", "  - ", 1)
        print(printable(course.with_own_paths(listed)))
    if faults:
        raise GraderFault("\n".join(map(str, faults.values())))
    return 1 if problems else 0


def _verify_lab(
    course: Course, spec: LabSpec, seeds: int, pool: Pool[Trial, list[str]]
) -> list[str]:
    programs, solution = read_programs(course.home, spec.name), solution_of(course, spec.name)
    found = _file_problems(course, spec)
    if solution is None:
        tried = f"only the stub, as there is no solutions/{spec.name}.py"
        if not _is_bundled(course, spec):
            found.append(f"solutions/{spec.name}.py is missing")
    else:
        found += [] if _is_bundled(course, spec) else _unproven(course, spec, programs)
        found += _lacking(course, spec, solution)
        for part in (with_versions := _with_versions(course, spec)):
            with open_launcher() as launcher:
                found += version_problems(part, solution, solved_modules(course, spec), launcher)
        path = Path("solutions", f"{spec.name}.py")
        trial, unchanged = partial(Trial, spec.name, solution), LabelledProgram(path, "", {})
        trials = [trial(unchanged, f"{path} on seed {seed}", seed) for seed in range(seeds)]
        trials += [trial(each, str(each.path.relative_to(course.home))) for each in programs]
        for mismatches in pool.map(trials):
            found += mismatches
        wrong = sum("loses" in program.labels for program in programs)
        tried = (
            f"the stub, the solution on {seeds} seed{'s' * (seeds > 1)}, "
            f"{len(programs) - wrong} right and {wrong} wrong programs"
        )
        if versions := sum(map(count_wrong_versions, with_versions)):
            tried += f", {counted(versions, 'wrong version')}"
    hidden = f" and {spec.hidden_points:g} hidden" if spec.hidden else ""
    worth = f"{counted(spec.max_score, 'point')}{hidden}"
    if manual := course.settings.of(spec.name).manual_points:
        worth += f", plus {manual:g} from a marker"
    print(f"{spec.name}: {'FAILED' if found else 'ok'} ({worth}; {tried})", flush=True)
    return found


def _lacking(course: Course, spec: LabSpec, solution: str) -> Iterator[str]:
    """Yield a problem for each further solution that is missing, and each unlisted package."""
    modules = solved_modules(course, spec)
    yield from (f"solutions/{path} is missing" for path in spec.module_stubs if path not in modules)
    own = [path.removesuffix(".py") for path in spec.with_own({})]
    known = {spec.name, *own, *sys.stdlib_module_names, *packages_for(spec.setup).modules}
    imports = {
        name for text in (solution, *modules.values()) for name in imports_in(Source(text).tree)
    }
    for name in sorted(imports - known):
        for package in distributions_of(name)[:1]:
            line = f"packages = {json.dumps([*course.settings.of(spec.name).packages, package])}"
            place = f"under [labs.{spec.name}] in course.toml"
            yield f"The solution imports {name}, so put `{line}` {place}."


def _with_versions(course: Course, spec: LabSpec) -> list[LabSpec]:
    """Return those of a lab's suites that have a file of versions of their own."""
    parts = [spec] if spec.suite.versions_path.is_file() else []
    if spec.hidden and (course.home / "tests/hidden" / spec.suite.versions_path.name).is_file():
        parts.append(spec.hidden)
    return parts


def _is_bundled(course: Course, spec: LabSpec) -> bool:
    """Whether the course uses a lab that comes with gamelabs.

    Such a lab's solution and labelled programs are in gamelabs' repository, not in the course.
    """
    return course.file is not None and folders.suite_path(folders.ROOT, spec.name).is_file()


def solution_of(course: Course, lab: str) -> str | None:
    path = course.home / "solutions" / f"{lab}.py"
    return read_work(path) if path.exists() else None


def solved_modules(course: Course, spec: LabSpec) -> dict[str, str]:
    """Return the solutions of a lab's further stubs, by path."""
    found = {path: solution_of(course, path.removesuffix(".py")) for path in spec.module_stubs}
    return {path: text for path, text in found.items() if text is not None}


def _checkout() -> Path:
    for root in (Path.cwd(), *Path.cwd().parents, folders.ROOT):
        has_all = (root / "solutions").is_dir() and (root / "tests" / "suites").is_dir()
        if has_all and not (root / SETTINGS).exists():
            return root
    raise UsageError("Run this in a course's folder, or name one with --course.")


def _grade(spec: LabSpec, text: str, name: str, **options: Any) -> LabResult:
    def grade(part: LabSpec) -> LabResult:
        return grade_lab(part, text, name, **options)

    return with_hidden(grade(spec), spec, grade)


def stub_problems(course: Course, spec: LabSpec, launcher: Launcher) -> list[str]:
    """Return every reason why a stub is unfit to hand out."""
    name = f"labs/{spec.name}.py"
    result = _grade(spec, read_work(course.stub_path(spec.name)), name, launcher=launcher)
    is_to_mend = "NotImplementedError" not in spec.stub.text and solution_of(course, spec.name)
    if result.error and not (is_to_mend and result.score < result.max_score):
        return [f"{name}: {result.error}"]
    if result.error:  # To find it may be the exercise.
        print(printable(f"{name} is handed out with this: {result.error}"), file=sys.stderr)
        return []
    found = [*_unearned(spec, result), *(f"{name}, {note}" for note in result.notes)]
    for file in files_of(spec):
        solution = solution_of(course, file.name)
        if solution is not None and (difference := drift(file, solution)):
            found.append(f"the stub and the solution have drifted apart:\n{difference}")
    if result.score and not found:
        scores = f"scores {result.score:g} of {result.max_score:g} as it is handed out"
        print(f"{name} {scores}. Students get those points for no work.", file=sys.stderr)
    return found


def _unearned(spec: LabSpec, result: LabResult) -> Iterator[str]:
    """Yield a problem for the stub's points that are surely not meant. A starter may earn some."""
    stub, start = spec.stub, f"The stub labs/{spec.name}.py already passes"
    has_blanks = not stub.is_starter or any(e.status == "not_started" for e in result.exercises)
    for exercise in result.exercises:
        name = exercise.name.removesuffix(HIDDEN)
        names = [name] if name in stub.definitions else spec.definitions
        passed = some(check.name for check in exercise.checks if check.passed)
        gain = f"so students would get {counted(exercise.score, 'point')} for no work"
        if exercise.score and names and all(map(stub.untouched, names)):
            yield f"{start} {passed}, {gain}. Make that check stricter, or mark it `after` another."
        elif exercise.status == "passed" and name in stub.definitions and has_blanks:
            yield (
                f"{start} every check of {name}, {gain}. Take the answer out of it. If {name} is "
                'meant to be given, drop its checks, and start its docstring with "Given:".'
            )
        elif result.score == result.max_score:
            yield f"{start} every check. Add a check that it fails, or take the answer out of it."
            return


def solution_problems(course: Course, spec: LabSpec, launcher: Launcher) -> list[str]:
    if (solution := solution_of(course, spec.name)) is None:
        return []
    name = f"solutions/{spec.name}.py"
    result = _grade(spec, solution, name, launcher=launcher, modules=solved_modules(course, spec))
    scores = f"{name} scores only {result.score:g} of {result.max_score:g}. Run `gamelabs verify`."
    return [scores] if result.score < result.max_score else []


def require_same_checks_on(seeds: Iterable[int], spec: LabSpec) -> None:
    """Raise `GraderFault` if a check comes or goes with the seed, which `grade` draws anew."""
    for seed, part in product(seeds, filter(None, (spec, spec.hidden))):
        on_seed(part, seed)


def _file_problems(course: Course, spec: LabSpec) -> list[str]:
    require_same_checks_on(range(SEEDS_TO_COLLECT), spec)
    with open_launcher() as launcher:
        found = stub_problems(course, spec, launcher) + _repeat_problems(course, spec, launcher)
        stub, name = spec.stub.text, f"labs/{spec.name}.py"
        found += _disagreements(course, spec, stub, name, launcher=launcher)
    defined = Source(read_work(course.stub_path(spec.name))).definitions
    found += [f"labs/{spec.name}.py lacks the given {n}" for n in spec.given if n not in defined]
    return found + [
        f"{e.name} has no hints" for e in spec.exercises if e.is_declared and not e.hints
    ]


def _repeat_problems(course: Course, spec: LabSpec, launcher: Launcher) -> list[str]:
    """Return a problem if the solution or the stub scores differently when graded again.

    A fresh import does not undo what a test has written to a file.
    """
    texts = [solution_of(course, spec.name) or "", read_work(course.stub_path(spec.name))]
    scores = [_grade(spec, text, "lab.py", launcher=launcher).score for text in texts * 2]
    if scores[:2] == scores[2:]:
        return []
    return [f"the suite of {spec.name} scores a file differently once it has been run before"]


def _unproven(course: Course, spec: LabSpec, programs: list[LabelledProgram]) -> list[str]:
    shown = {program.labels.get("diagnosis") for program in programs}
    return [
        f"no program in tests/programs/{spec.name} shows the mistake {mistake.name!r}"
        for mistake in declared_mistakes(spec)
        if mistake.name not in shown
    ]


@contextmanager
def _open_worker(course: Course, number: int) -> Iterator[Callable[[Trial], list[str]]]:
    with open_launcher() as launcher:
        yield partial(_try, course, launcher)


def _try(course: Course, launcher: Launcher, trial: Trial) -> list[str]:
    """Return where a result differs from the program's labels.

    Labels are about the checks that students have, unless the program is to lose nothing.
    """
    spec, program = course.lab(trial.lab), trial.program
    grade = grade_lab if "loses" in program.labels else _grade
    text = program.submission(trial.solution)
    options = {"seed": trial.seed, "launcher": launcher, "modules": solved_modules(course, spec)}
    result = grade(spec, text, f"{trial.lab}.py", **options)
    found = [f"{trial.name} {mismatch}" for mismatch in program.mismatches(result, spec)]
    return found + _disagreements(course, spec, text, trial.name, **options)


def _disagreements(
    course: Course, spec: LabSpec, text: str, name: str, **options: Any
) -> list[str]:
    """Return a problem for each of a lab's suites on which plain pytest gives other verdicts."""
    found = []
    for part in filter(None, (spec, spec.hidden)):
        if plain := course.for_second_opinion(part):
            result = grade_lab(part, text, name, quick=True, **options)
            if differs := disagreement(result, plain, text, **options):
                found.append(f"On {name}, {differs}. {part.suite.advice}")
    return found
