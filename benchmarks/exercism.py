"""Grade with test files that we did not write: `python benchmarks/exercism.py PATH [NAME...]`.

PATH is a copy of https://github.com/exercism/python. An exercise counts if its test file,
unchanged, gives its example solution full marks and an empty file none, in either way of
running tests. A NAME may be a pattern.
"""

import argparse
import json
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from gamelabs.course import folders
from gamelabs.course.lab_files import modules_beside, read_work
from gamelabs.course.load import open_course
from gamelabs.engine import grade_lab
from gamelabs.errors import GraderFault, UsageError
from gamelabs.lab_spec import LabSpec
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.launch import open_launcher

WAYS = {"By default": "", "Same process": "same_process = true\nseconds = 10"}


def set_up(exercise: Path, root: Path) -> tuple[str, Path]:
    """Lay an exercise out as a lab. Gives the lab's name and the example solution."""
    files = json.loads((exercise / ".meta" / "config.json").read_bytes())["files"]
    stub, tests = exercise / files["solution"][0], exercise / files["test"][0]
    places = {stub: folders.stub_path(root, stub.stem), tests: folders.suite_path(root, stub.stem)}
    for file in exercise.glob("*.py"):
        place = places.get(file, places[tests].with_name(file.name))
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, place)
    return stub.stem, exercise / files.get("example", files.get("exemplar"))[0]


def shortfalls(exercise: Path) -> list[str]:
    """For each of the `WAYS`, why an exercise does not count, or nothing if it does."""
    with tempfile.TemporaryDirectory() as scratch, open_launcher() as launcher:
        name, example = set_up(exercise, Path(scratch))
        reasons = []
        for settings in WAYS.values():
            Path(scratch, "course.toml").write_text(f"[labs.{name}]\n{settings}", "utf-8")
            try:
                with open_course(Path(scratch)) as course:
                    reasons.append(shortfall(course.lab(name), exercise, example, launcher))
            except (GraderFault, UsageError) as fault:
                reasons.append(str(fault))
    return reasons


def shortfall(spec: LabSpec, exercise: Path, example: Path, launcher: Launcher) -> str:
    lab = exercise / f"{spec.name}.py"
    right, empty = (
        grade_lab(spec, text, lab.name, launcher=launcher, modules=modules_beside(lab, text))
        for text in (read_work(example), "")
    )
    if right.score < right.max_score:
        first = next(each for each in right.exercises if each.status != "passed")
        return f"the example gets {right.score:g}/{right.max_score:g}. {first.message}"
    return f"an empty file gets {empty.score:g}/{empty.max_score:g}" if empty.score else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("names", nargs="*", default=["*"], help="such as 'practice/[a-m]*'")
    options = parser.parse_args()
    folder = options.path / "exercises"
    names = [f"{c.parts[-4]}/{c.parts[-3]}" for c in sorted(folder.glob("*/*/.meta/config.json"))]
    names = [name for name in names if any(fnmatch(name, wanted) for wanted in options.names)]
    if not names:
        parser.error(f"there are no such exercises in {folder}")
    with ProcessPoolExecutor() as pool:
        found = [*pool.map(shortfalls, [folder / name for name in names])]
    for position, way in enumerate(WAYS):
        reasons = [each[position] for each in found]
        print(f"{way}: {reasons.count('')} of {len(names)} exercises count.")
        for name, reason in zip(names, reasons, strict=True):
            if reason:
                print(f"  {name}: {reason[:400]}")
    print(f"In one way or the other: {sum('' in each for each in found)} of {len(names)}.")


if __name__ == "__main__":
    main()
